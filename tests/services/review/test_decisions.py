from concurrent.futures import ThreadPoolExecutor

import pytest

from sidestream.config import UserError
from sidestream.services.errors import Conflict
from sidestream.services.reprocessing import reprocess
from sidestream.services.review import audit, decisions
from sidestream.services.review.changes import CaseDetails, Muting
from sidestream.services.signals.job import detect
from sidestream.services.store.erasure import expire_posts
from sidestream.services.store.tables import drug_totals, findings, pair_totals
from sidestream.services.summaries import summarise
from tests.fakes import FakeNormaliser, FakeSpans, edit, fake_stages, ingest, post, rows


def counts(store):
    detect(store)
    return {
        (drug, concept): n
        for drug, concept, n in rows(store, pair_totals, "drug", "concept", "people")
        if drug and concept in NAMES
    }


NAMES = {"Headache", "Migraine", "Dizziness", "Nausea", "Insomnia", "Convulsion"}


def trail(store):
    with store.read() as connection:
        return audit.read_trail(connection)[::-1]


def test_each_kind_of_decision_corrects_the_counts_and_is_audited(store, desk):
    ingest(store, post(1, "🙂 Zoloft: headache, dizzy, no nausea, and up all night"))
    assert counts(store) == {("sertraline", "Headache"): 1, ("sertraline", "Dizziness"): 1}
    desk.decide("headache", concept="migraine")
    desk.decide("dizzy", verdict="rejected", reason="indication", note="before the drug")
    desk.decide("nausea")
    desk.decide("nausea", drugs=["Ozempic"], reviewer="lee")
    desk.decide("up all night", concept="Insomnia")
    assert counts(store) == {
        ("sertraline", "Migraine"): 1,
        ("semaglutide", "Nausea"): 1,
        ("sertraline", "Insomnia"): 1,
    }
    assert ("semaglutide", 1) in rows(store, drug_totals, "drug", "people")
    recode, reject, _, relink, add = entries = trail(store)
    assert [entry.action for entry in entries] == ["recode", "reject", "confirm", "change_drug", "add"]
    assert (recode.before["concept"], recode.after["concept"]) == ("Headache", "Migraine")
    assert (reject.phrase, reject.after["reason"], reject.note) == ("dizzy", "indication", "before the drug")
    assert (relink.actor, relink.before["drugs"], relink.after["drugs"]) == (
        "lee",
        ["sertraline"],
        ["semaglutide"],
    )
    assert (add.before, add.phrase) == (None, "up all night")


def test_a_rejection_can_be_reversed(store, desk):
    ingest(store, post())
    desk.decide("headache", verdict="rejected", reason="duplicate")
    assert counts(store) == {}
    assert desk.decide("headache").reactions[0].reason is None
    assert counts(store) == {("sertraline", "Headache"): 1}


def test_seriousness_follows_the_concept(store, desk):
    ingest(store, post())
    assert desk.decide("headache", concept="Convulsion").reactions[0].serious
    assert not desk.decide("headache", concept="Migraine").reactions[0].serious
    assert desk.decide("headache", serious=True).reactions[0].serious
    assert desk.decide("headache", concept="Headache").reactions[0].serious


def test_of_two_reviewers_at_once_one_is_told(store, desk):
    ingest(store, post())
    seen = desk.post()

    def attempt(concept):
        try:
            return desk.decide("headache", seen=seen, concept=concept).reactions[0].concept
        except Conflict:
            return None

    with ThreadPoolExecutor(2) as pool:
        (winner,) = filter(None, pool.map(attempt, ["Migraine", "Nausea"]))
    assert (desk.post().reactions[0].concept, len(trail(store))) == (winner, 1)


def test_an_edited_post_comes_back_and_refuses_a_decision_on_its_old_text(store, desk):
    ingest(store, post())
    seen = desk.decide("headache", verdict="rejected", reason="negated")
    ingest(store, edit(5, "Zoloft gave me a headache, really"))
    assert [(m.review, m.counted, m.reviewer) for m in desk.post().reactions] == [("reopened", True, None)]
    with pytest.raises(Conflict):
        desk.decide("headache", seen=seen)
    assert desk.decide("headache").reactions[0].review == "confirmed"


def test_a_bad_decision_is_explained_and_changes_nothing(store, desk):
    ingest(store, post(1, "Zoloft gave me a headache and nausea"))
    for words, changes, message in [
        ("headache", {"verdict": "rejected"}, "needs a reason"),
        ("headache", {"concept": "Migrane"}, "did you mean 'Migraine'"),
        ("headache", {"drugs": ["sertralinne"]}, "did you mean 'sertraline'"),
        ("gave", {}, "needs a concept"),
        ("gave", {"verdict": "rejected", "reason": "negated"}, "no reaction from 7 to 11"),
        ("headache and nausea", {"concept": "Migraine"}, "several reactions"),
        (" ", {"concept": "Migraine"}, "no words"),
    ]:
        with pytest.raises(UserError, match=message):
            desk.decide(words, **changes)
    assert (trail(store), set(rows(store, findings, "review"))) == ([], {("unreviewed",)})


def test_a_muted_author_is_out_of_past_and_future_counts_until_unmuted(store, desk):
    ingest(store, post(1), post(2, "Zoloft: nausea"), post(3, "so dizzy on Zoloft", author="bo"))
    muted = decisions.mute(store, desk.post().key, Muting(version=desk.post().version), "kim")
    ingest(store, post(4, "Zoloft and a seizure"))
    assert counts(store) == {("sertraline", "Dizziness"): 1}
    assert ("sertraline", 1) in rows(store, drug_totals, "drug", "people")
    decisions.mute(store, muted.key, Muting(version=muted.version, muted=False), "kim")
    assert {concept for _, concept in counts(store)} == {"Headache", "Nausea", "Dizziness", "Convulsion"}
    assert [(entry.action, entry.after["posts"]) for entry in trail(store)] == [("mute", 2), ("unmute", 3)]


def test_a_muted_author_is_not_among_a_summarys_people(store, desk):
    ingest(store, *(post(number, author=f"person {number}") for number in range(6)))
    decisions.mute(store, desk.post().key, Muting(version=desk.post().version), "kim")
    summary = summarise(store, "sertraline")
    assert (summary.people, summary.effects[0].people) == (5, 5)


def test_details_are_audited_and_guarded_like_decisions(store, desk):
    ingest(store, post())
    seen = desk.post()
    saved = decisions.enter_details(store, seen.key, CaseDetails(version=seen.version, dose=" 50 mg "), "kim")
    assert (saved.details.dose, trail(store)[0].note) == ("50 mg", "dose: (none) → 50 mg")
    with pytest.raises(Conflict):
        decisions.enter_details(store, seen.key, CaseDetails(version=seen.version, onset="a day"), "lee")


class NewerSpans(FakeSpans):
    """It misses "dizzy", takes a word more with "headache", and no longer believes "no"."""

    def __call__(self, documents):
        self.versions = {"spans": "newer"}
        for document in super().__call__(documents):
            document.reactions = [one for one in document.reactions if one.text != "dizzy"]
            for reaction in document.reactions:
                reaction.status = "reported"
                reaction.start -= 2 * (reaction.text == "headache")
        return documents


def newer_stages():
    return {"spans": NewerSpans(), "normaliser": FakeNormaliser()}


def test_reprocessing_takes_the_newer_results_and_keeps_the_decisions(store, desk):
    ingest(store, post(1, "Zoloft: a headache, dizzy, no nausea"), post(2, "Zoloft seizure", author="bo"))
    desk.decide("headache", verdict="rejected", reason="indication")
    desk.decide("dizzy")
    with store.write() as connection:
        expire_posts(connection, [desk.post(2).key])
    result = reprocess(store, "kim", stages=newer_stages)
    assert (result.posts, result.without_text, result.failed) == (1, 1, 0)
    assert [(m.text, m.review, m.counted) for m in desk.post().reactions] == [
        ("headache", "rejected", False),
        ("dizzy", "confirmed", True),
        ("nausea", "unreviewed", True),
    ]
    assert desk.post().versions["spans"] == "newer"
    assert {concept for _, concept in counts(store)} == {"Dizziness", "Nausea", "Convulsion"}
    assert reprocess(store, "kim", stages=newer_stages).posts == 0
    assert reprocess(store, "kim", stages=newer_stages, everything=True).posts == 1


def test_a_decided_report_follows_its_drug_field_to_a_generic_name(store, desk):
    ingest(store, post(1, "it gave me a headache and made me dizzy", drug="Brand Nine"))
    desk.decide("headache")
    store.settings.watchlist.write_text('[[drug]]\nname = "sertraline"\naliases = ["brand nine"]')
    reprocess(store, "kim", stages=fake_stages, everything=True)
    assert rows(store, findings, "review", "drug") == [
        ("confirmed", "sertraline"),
        ("unreviewed", "sertraline"),
    ]
