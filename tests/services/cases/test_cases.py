from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest
from msgspec import structs
from sqlalchemy import update

from sidestream.config import UserError
from sidestream.models.records import Detail
from sidestream.services import CaseDrug, CaseReaction, Conflict, Decision, Patient
from sidestream.services.cases.drafting import draft_case
from sidestream.services.cases.record import today
from sidestream.services.review import audit, decisions
from sidestream.services.review.changes import CaseDetails
from sidestream.services.store import tables
from sidestream.services.vocabulary.labels.status import replace_labels
from tests.fakes import edit, ingest, post

FULL = (
    "I am female, aged 34, on Zoloft 50 mg and also metformin. I had a seizure after two days and went to "
    "hospital, then stopped and recovered. The nausea was eased by ondansetron. I once took Prozac."
)


def received(desk, days_ago):
    with desk.store.write() as connection:
        connection.execute(update(tables.posts).values(stored_at=datetime.now(UTC) - timedelta(days_ago)))


def test_a_case_is_filled_in_from_the_models(desk):
    case = desk.case(FULL, url="https://example.org/1")
    assert (case.state, case.owner, case.day_zero, case.due) == (
        "draft",
        "kim",
        today(),
        today() + timedelta(15),
    )
    assert (case.patient.age, case.patient.sex, case.reporter.kind, case.validity.unmet) == (
        34,
        "female",
        "patient",
        [],
    )
    assert [(d.name, d.product, d.role, d.dose, d.action) for d in case.drugs] == [
        ("sertraline", "Zoloft", "suspect", "50 mg", "stopped"),
        ("metformin", "metformin", "concomitant", "", "unknown"),
        ("ondansetron", "ondansetron", "treatment", "", "unknown"),
        ("fluoxetine", "Prozac", "past", "", "unknown"),
    ]
    seizure, nausea = case.reactions
    assert (seizure.words, seizure.concept, seizure.onset, seizure.outcome) == (
        "seizure",
        "Convulsion",
        "after two days",
        "recovered",
    )
    assert "hospitalisation" in seizure.criteria
    assert (nausea.onset, nausea.outcome) == ("", "unknown")
    for words in ("female, aged 34 years", "Zoloft (sertraline); dose: 50 mg; action taken: stopped", FULL):
        assert words in case.narrative
    assert desk.open(case.sources[0].key, reviewer="lee") == case
    assert ([one.id for one in desk.find(drug="Zoloft")], desk.find(drug="metformin")) == ([case.id], [])
    assert desk.waiting() == []


@pytest.mark.parametrize(
    ("text", "events", "days"),
    [
        ("Wegovy put me in the hospital", [("hospital", "Hospitalisation", ["hospitalisation"])], 15),
        ("8 weeks pregnant and on Ozempic", [("pregnant", "Exposure during pregnancy", [])], 90),
        ("An overdose of Ozempic", [("overdose", "Overdose", [])], 90),
        ("Started Ozempic today", [], 90),
    ],
)
def test_a_post_with_no_reaction_makes_a_case(lite, text, events, days):
    case = lite.case(text, author=None, created_at=None)
    assert [(one.words, one.concept, one.criteria) for one in case.reactions] == events
    assert ([drug.name for drug in case.suspects], (case.due - case.day_zero).days) == (["semaglutide"], days)
    assert case.validity.unmet == ["reporter", "patient", *(["reaction"] * (not events))]


def test_decisions_and_entered_details_carry_over(lite):
    lite.receive("Zoloft: headache and nausea", "Zoloft: dizzy")
    for number, outcome in (("1", "Not recovered"), ("2", "banana")):
        seen = lite.item(number).post
        details = CaseDetails(version=seen.version, dose="25 mg", onset="day 3", outcome=outcome)
        decisions.enter_details(lite.store, seen.key, details, "kim")
    seen = lite.item("1").post
    rejection = Decision(version=seen.version, start=8, end=16, verdict="rejected", reason="indication")
    decisions.decide(lite.store, lite.names, seen.key, rejection, "kim")
    first, second = lite.open("1", reviewer="kim"), lite.open("2", reviewer="kim")
    assert [(r.concept, r.onset, r.outcome) for r in first.reactions] == [
        ("Nausea", "day 3", "not_recovered")
    ]
    assert (first.drugs[0].dose, first.patient.history, first.comments) == ("25 mg", "headache", "")
    assert (second.reactions[0].outcome, second.comments) == (
        "unknown",
        "Outcome, as entered on the post: banana",
    )


def test_only_what_the_post_gives_as_an_illness_becomes_history(lite):
    text = "I have a headache. Zoloft is for my nausea, and I was never one to be dizzy"
    lite.receive(text, condition="Other")
    seen = lite.item("1").post
    for mention in seen.reactions:
        mention.status = "indication"
    case = draft_case(seen, today(), {})
    assert (len(seen.reactions), case.patient.history) == (3, "headache; nausea")
    assert case.drugs[0].indication == "nausea"


def test_the_narrative_quotes_a_post_as_its_writer_saw_it(lite):
    assert "Zoloft: nausea & can't eat" in lite.case("Zoloft: nausea &amp; can&#39;t eat").narrative
    assert "nausea & I typed &amp;" in lite.case("Zoloft: nausea & I typed &amp;", "2").narrative


def test_who_the_writer_is(lite):
    expected = {
        "Zoloft gave me a headache": "patient",
        "My 80 year old dad took Zoloft and had a seizure. I am upset": "relative",
        "One of my patients had nausea on Zoloft": "professional",
        "My son started Zoloft and I saw a seizure": "unknown",
        "Zoloft, then nausea": "unknown",
    }
    lite.receive(*expected)
    assert [lite.open(str(n), reviewer="kim").reporter.kind for n in range(1, 6)] == list(expected.values())


def test_an_age_is_read_with_its_unit(lite):
    lite.receive("Zoloft and nausea")
    stored = lite.item("1").post
    ages = {
        "34F here": (34, "years"),
        "6 months old": (6, "months"),
        "60s, and": (None, "years"),
        "25.": (25, "years"),
    }
    for stored.text, expected in ages.items():
        number = stored.text[:2].strip()
        stored.found_details = [Detail("age", 0, len(number), number, number)]
        patient = draft_case(stored, today(), {}).patient
        assert (patient.age, patient.age_unit) == expected


def test_every_change_is_kept_with_its_values_and_the_audit_trail_has_no_words(desk):
    case = desk.case("Zoloft gave me a headache")
    reaction = replace(case.reactions[0], concept="migraine", outcome="fatal")
    case = desk.edit(
        case,
        reactions=[reaction],
        drugs=[*case.drugs, CaseDrug(name="Advil", role="concomitant")],
        reviewer="lee",
        note="on reading it again",
    )
    assert (case.reactions[0].concept, case.criteria, (case.due - case.day_zero).days) == (
        "Migraine",
        ["death"],
        15,
    )
    assert (case.drugs[1].name, case.drugs[1].product) == ("ibuprofen", "Advil")
    assert "coded as Migraine" in case.narrative
    latest, _ = desk.history(case)
    assert (latest.actor, latest.note) == ("lee", "on reading it again")
    assert ("Migraine: outcome", "unknown", "fatal") in [
        (one.field, one.before, one.after) for one in latest.changes
    ]
    with desk.store.read() as connection:
        trail = audit.read_trail(connection)
    assert [(entry.actor, entry.action, entry.note) for entry in trail] == [
        ("lee", "edit_case", None),
        ("kim", "open_case", None),
    ]
    assert desk.edit(case, drugs=case.drugs, narrative=case.narrative, reviewer="lee") == case


def test_an_edited_narrative_stays_until_it_is_emptied(lite):
    case = lite.edit(lite.case("Zoloft gave me a headache"), narrative="In my words.", reviewer="kim")
    case = lite.edit(case, patient=Patient(age=70), reviewer="kim")
    assert case.narrative == "In my words."
    assert "aged 70 years" in lite.edit(case, narrative="", reviewer="kim").narrative


@pytest.mark.parametrize(
    "parts",
    [
        {"reactions": [CaseReaction(words="x", outcome="banana")]},
        {"reactions": [CaseReaction(concept="banana")]},
        {"reactions": [CaseReaction()]},
        {"reactions": [CaseReaction(words="x" * 251)]},
        {"reactions": [CaseReaction(words="x", started="2999")]},
        {"drugs": [CaseDrug(name="x", started="2020-13")]},
        {"drugs": [CaseDrug(name="x", started="2020-03-05", stopped="2020-02")]},
        {"drugs": [CaseDrug(name=" ")]},
        {"patient": Patient(age=-1)},
        {"day_zero": date(2999, 1, 1)},
        {"colour": "red"},
    ],
)
def test_a_bad_value_is_refused_and_changes_nothing(lite, parts):
    case = lite.case("Zoloft gave me a headache")
    with pytest.raises(UserError):
        lite.edit(case, reviewer="kim", **parts)
    assert lite.get(case.id) == case


def test_of_colleagues_at_the_same_moment_one_wins(desk):
    desk.receive("Zoloft gave me a headache")

    def attempt(act):
        try:
            return act()
        except Conflict:
            return None

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(attempt, [lambda: desk.open("1", reviewer="kim")] * 4))
        (only,) = desk.find()
        case = desk.get(only.id)
        edits = [
            lambda age=age: desk.edit(case, patient=Patient(age=age), reviewer="kim") for age in range(4)
        ]
        (winner,) = filter(None, pool.map(attempt, edits))
    assert desk.get(case.id) == winner


def test_completing_needs_validity_or_a_note_and_an_edit_takes_it_back(lite):
    case = lite.case("Zoloft gave me a headache")
    with pytest.raises(UserError, match="identifiable patient"):
        lite.complete(case, reviewer="kim")
    case = lite.complete(case, reviewer="kim", note="asked twice")
    case = lite.edit(case, owner="lee", reviewer="kim")
    assert case.state == "complete"
    case = lite.edit(case, reactions=[], reviewer="kim")
    assert (case.state, case.version) == ("draft", 1)
    with pytest.raises(UserError, match="a reaction"):
        lite.complete(case, reviewer="kim", note="anyway")


def test_the_clock_runs_from_receipt_and_again_from_a_follow_up(desk):
    desk.receive("Zoloft gave me a seizure, aged 34", "Zoloft gave me a headache")
    received(desk, 20)
    late, mild = desk.open("1", reviewer="kim"), desk.open("2", reviewer="kim")
    assert [(one.id, (one.due - today()).days) for one in desk.find(overdue=True)] == [(late.id, -5)]
    desk.complete(late, reviewer="kim")
    desk.export("late.html", "cioms", reviewer="kim")
    assert desk.find(overdue=True) == []

    ingest(
        desk.store,
        post("3", "Zoloft again: dizzy", author="writer 1"),
        edit(9, "Zoloft gave me a headache, then hospital", id="2", author="writer 2"),
    )
    assert [(match.case_id, match.why) for match in desk.item("3").matches] == [(late.id, "same_author")]
    assert desk.get(mild.id).sources[0].fate == "edited"
    for case in (desk.follow_up(desk.get(late.id), "3", reviewer="kim"), desk.open("2", reviewer="kim")):
        assert (case.version, case.state, case.due) == (2, "draft", today() + timedelta(15))
        assert [(s.version, (today() - s.received_on).days) for s in case.sources] == [(1, 20), (2, 0)]
    assert [one.concept for one in desk.get(late.id).reactions] == ["Convulsion", "Dizziness"]
    assert desk.waiting() == []
    with pytest.raises(UserError, match="is in case"):
        desk.follow_up(desk.get(late.id), "2", reviewer="kim")


def test_a_follow_up_keeps_the_reviewers_corrections(lite):
    case = lite.case("Zoloft 50 mg gave me a headache and nausea")
    drugs = [replace(case.drugs[0], dose="25 mg")]
    lite.edit(case, drugs=drugs, reactions=case.reactions[:1], narrative="Mine.", reviewer="kim")
    ingest(lite.store, edit(9, "Zoloft 50 mg gave me a headache and nausea. Edit: dizzy too, aged 34"))
    case = lite.open("1", reviewer="kim")
    assert (case.drugs[0].dose, case.patient.age) == ("25 mg", 34)
    assert [one.concept for one in case.reactions] == ["Headache", "Dizziness"]
    assert case.narrative.startswith("Mine.\n\nFurther information")


def test_a_follow_up_to_the_wrong_case_can_be_taken_back_and_leaves_no_words(desk):
    case = desk.finished()
    desk.export("out.html", "cioms", reviewer="kim")
    case = desk.get(case.id)
    ingest(desk.store, post("2", "Lamictal gave me a seizure", author="bo"))
    assert desk.follow_up(case, "2", reviewer="kim").serious
    desk.reopen(desk.item("2"), reviewer="kim")
    undone = desk.get(case.id)
    assert (undone, desk.waiting()) == (structs.replace(case, revision=case.revision + 2), ["2"])
    assert [one.action for one in desk.history(case)][:2] == ["undo", "follow_up"]
    assert "seizure" not in repr(desk.history(case))

    desk.edit(desk.follow_up(undone, "2", reviewer="kim"), comments="Checked.", reviewer="lee")
    with pytest.raises(UserError, match="worked on"):
        desk.reopen(desk.item("2"), reviewer="kim")


def test_duplicates_are_offered_and_can_be_linked_or_merged(desk):
    story = "Three weeks into Zoloft and the headache has not let up for a single day"
    first = desk.case(story, "1", author="ada")
    copy = desk.case(f"{story}!! aged 34", "2", author="bo")
    later = desk.case("Zoloft and nausea now", "3", author="ada")
    desk.case("Lamictal gave me a seizure on the bus to work this morning", "4", author="cy")
    assert [(m.case_id, m.why) for m in desk.duplicates(first)] == [
        (copy.id, "near_copy"),
        (later.id, "same_author"),
    ]
    first = desk.link(first, later.id, reviewer="kim")
    assert desk.get(later.id).linked == [first.id]
    first = desk.merge(first, copy.id, reviewer="kim")
    assert (first.patient.age, len(first.reactions), len(first.sources), desk.duplicates(first)) == (
        34,
        1,
        2,
        [],
    )
    assert (desk.get(copy.id).state, desk.open("2", reviewer="kim").id) == ("merged", first.id)
    with pytest.raises(UserError, match="is merged"):
        desk.merge(first, copy.id, reviewer="kim")
    assert desk.link(first, later.id, reviewer="kim", linked=False).linked == []


def test_it_keeps_the_label_status_at_receipt_and_its_meddra_version(lite):
    def label(*concepts):
        with lite.store.write() as connection:
            replace_labels(connection, "Ours", date(2026, 1, 1), [("sertraline", one) for one in concepts])

    label("C0027497")
    lite.load_meddra("27.1")
    case = lite.case("Zoloft gave me a headache")
    label("C0027497", "C0018681")
    lite.load_meddra("28.0")
    case = lite.edit(case, patient=Patient(age=3), reviewer="kim")
    assert [(r.labels[0].status, r.meddra.version) for r in case.reactions] == [("unlabelled", "27.1")]
    case = lite.edit(case, reactions=[*case.reactions, CaseReaction(concept="Nausea")], reviewer="kim")
    assert [(r.labels[0].status, r.meddra.version) for r in case.reactions] == [
        ("unlabelled", "28.0"),
        ("labelled", "28.0"),
    ]
