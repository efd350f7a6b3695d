from datetime import date, timedelta

import pytest
from sqlalchemy import update

from sidestream.config import Settings, UserError
from sidestream.services.store import open_store
from sidestream.services.store.tables import findings
from sidestream.services.summaries import glossary_coverage, summarise, wording
from sidestream.services.vocabulary.labels.status import replace_labels
from tests.fakes import NOON, ingest, post


def crowd(people, text, name="", **fields):
    return [post(f"{name}{text}{n}", text, **{"author": f"{name}{n}", **fields}) for n in range(people)]


def counts(summary):
    return [(effect.concept, effect.people) for effect in summary.effects]


def test_counts_people_who_reported_most_first(store):
    again = [post(f"again{n}", f"Zoloft headache, day {n}", author="0") for n in range(9)]
    ingest(store, *crowd(5, "Zoloft headache"), *again, *crowd(6, "Zoloft, so dizzy"))
    ingest(
        store, *crowd(8, "Zoloft, no nausea"), *crowd(8, "Zoloft feels weird"), *crowd(9, "Prozac headache")
    )
    summary = summarise(store, "ZOLOFT")
    assert (summary.drug, summary.people) == ("sertraline", 8)
    assert counts(summary) == [("Dizziness", 6), ("Headache", 5)]


def test_a_rejected_finding_is_not_counted(store):
    ingest(store, *crowd(5, "Zoloft headache"))
    with store.write() as connection:
        connection.execute(update(findings).values(review="rejected", counted=False))
    assert wording.NONE_LISTED in summarise(store, "sertraline").introduction


def test_counts_under_five_are_hidden(store):
    ingest(store, *crowd(4, "Zoloft headache"))
    summary = summarise(store, "sertraline")
    assert (summary.people, summary.since, summary.effects) == (None, None, [])
    assert "4" not in str(summary.sections())


def test_copies_with_no_author_are_one_person(store):
    varied = [post(n, f"Zoloft, dizzy{' so very' * n}", author=None) for n in range(5)]
    ingest(store, *crowd(7, "Zoloft headache", author=None), *varied)
    summary = summarise(store, "sertraline")
    assert counts(summary) == [("Dizziness", 5)]
    assert wording.NAMELESS in summary.notes


def test_a_period_includes_both_of_its_days(store):
    ingest(
        store, *crowd(5, "Zoloft headache"), *crowd(6, "Zoloft headache", "b", created_at=NOON + timedelta(1))
    )
    ingest(store, *crowd(7, "Zoloft headache", "c", created_at=None), dataset="old")
    first, second = date(2026, 3, 1), date(2026, 3, 2)
    scopes = [{}, {"until": first}, {"since": second}, {"since": first, "until": second}, {"dataset": "old"}]
    assert [summarise(store, "sertraline", **scope).effects[0].people for scope in scopes] == [
        18,
        5,
        6,
        11,
        7,
    ]
    with pytest.raises(UserError, match="swap"):
        summarise(store, "sertraline", since=second, until=first)


def test_only_serious_events_get_the_advice(store):
    ingest(store, *crowd(5, "Zoloft seizure and headache"))
    with store.write() as connection:  # one person's headache led to hospital
        author = connection.execute(findings.select()).first().author
        connection.execute(update(findings).where(findings.c.author == author).values(serious=True))
    effects = summarise(store, "sertraline").effects
    assert [(one.concept, wording.SERIOUS in one.sentences) for one in effects] == [
        ("Convulsion", True),
        ("Headache", False),
    ]


def test_the_label_is_given_only_where_it_is_known(store):
    ingest(store, *crowd(5, "Zoloft and Prozac: headache, dizzy"))
    with store.write() as connection:
        replace_labels(connection, "ours", date(2026, 1, 1), [("sertraline", "C0018681")])
    known, unknown = summarise(store, "sertraline"), summarise(store, "fluoxetine")
    assert [effect.on_label for effect in known.effects + unknown.effects] == [False, True, None, None]
    assert [effect.sentences[-1] for effect in known.effects] == [wording.LABEL[False], wording.LABEL[True]]
    assert (wording.OLD_LABEL in known.notes, wording.NO_LABEL in unknown.notes) == (True, True)


def test_no_glossary_entry_is_said_not_invented(tmp_path):
    (tmp_path / "ours.tsv").write_text("Dizziness\tfeeling dizzy\tYour head spins.\n")
    with open_store(Settings(glossary=tmp_path / "ours.tsv")) as store:
        ingest(store, *crowd(5, "Zoloft and Prozac: headache, dizzy"))
        dizziness, headache = summarise(store, "sertraline").effects
        coverage = glossary_coverage(store)
    assert dizziness.heading == "Feeling dizzy (Dizziness)"
    assert (headache.heading, headache.plain, headache.sentences[0]) == ("Headache", None, wording.NO_ENTRY)
    assert (coverage.mentions, coverage.covered, coverage.missing) == (10, 5, {"Headache": 5})


def test_the_command_warns_and_quotes_no_post(cli):
    with open_store(Settings()) as store:
        ingest(store, *crowd(5, "Zoloft gave my aunt Mildred a seizure"))
    text = " ".join(cli("summary", "zoloft").out.split())
    assert all(
        sentence in text for sentence in (*wording.CAUTIONS, wording.SERIOUS, "(Convulsion)", "5 people")
    )
    result = cli("summary", "zoloft", "--since", "2026-03-01", "--json")
    assert result.records[0]["effects"][0]["people"] == 5
    assert "Mildred" not in text + result.out
    assert cli("summary", "warfarin", "--json").records[0]["effects"] == []
    assert "100.0%" in cli("evaluate", "glossary").out
    for arguments, problem in (
        (["sertralene"], "did you mean sertraline"),
        (["zoloft", "--until", "May"], "not a day"),
    ):
        result = cli("summary", *arguments)
        assert (result.code, problem in result.err) == (2, True)


def test_a_text_copied_by_many_accounts_is_one_person(store):
    flood = crowd(20, "Zoloft gave me a headache, copy this so that everybody knows", name="bot")
    ingest(store, *flood, *crowd(5, "Zoloft headache"))
    assert counts(summarise(store, "sertraline")) == [("Headache", 6)]


def test_near_copies_are_one_person_and_another_effect_or_day_is_not(store):
    letter = "I took Zoloft for two weeks and it gave me {}, be careful everyone #tag{}"
    flood = [post(n, letter.format("a headache", n), author=f"bot{n}") for n in range(12)]
    other = post("other", letter.format("nausea", 0), author="other")
    later = post("later", letter.format("a headache", 99), author="later", created_at=NOON + timedelta(30))
    ingest(store, *flood, other, later, *crowd(4, "Zoloft headache"), *crowd(4, "Zoloft nausea"))
    assert counts(summarise(store, "sertraline")) == [("Headache", 6), ("Nausea", 5)]


def test_a_mistyped_dataset_is_not_taken_for_too_few_posts(store):
    ingest(store, *crowd(5, "Zoloft headache"), dataset="forum")
    with pytest.raises(UserError, match="dataset called 'froum'"):
        summarise(store, "sertraline", dataset="froum")
