"""Decisions lie over the models' answer: on whole posts, taken back, and in any order."""

from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import delete, insert

from sidestream.config import Settings, UserError
from sidestream.services.errors import Conflict
from sidestream.services.reprocessing import reprocess
from sidestream.services.review import audit, decisions
from sidestream.services.review.changes import Assessment
from sidestream.services.store import open_store, tables
from sidestream.services.store.documents import load_documents, refresh_rows
from sidestream.services.store.erasure import delete_posts
from tests.fakes import edit, fake_stages, ingest, post, rows, snapshot

from .conftest import Desk

TEXT = "Zoloft: headache, no nausea, a seizure, up all night, pregnant, eased by ibuprofen"
WORDS = st.sampled_from(["headache", "nausea", "seizure", "a seizure", "up all night"])
CHANGES = st.sampled_from(
    [
        {},
        {"concept": "Migraine"},
        {"concept": "Convulsion", "replace": True},
        {"drugs": ["Ozempic"]},
        {"serious": True},
        {"serious": False},
        {"verdict": "rejected", "reason": "negated"},
    ]
)
ASSESSMENTS = st.sampled_from([{"seriousness": []}, {"seriousness": ["disability"]}, {"situations": []}])
STEPS = st.lists(st.tuples(WORDS, CHANGES) | st.tuples(st.none(), ASSESSMENTS), min_size=1, max_size=5)


@pytest.fixture
def lite():
    with open_store(Settings()) as store:
        yield Desk(store)


def flags(store):
    return set(rows(store, tables.post_flags, "kind", "drug"))


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(STEPS)
def test_rows_depend_only_on_the_post_and_its_final_decisions(lite, steps):
    store = lite.store
    ingest(store, post(1, TEXT))
    key, untouched, made = lite.post().key, snapshot(store), 0
    for words, changes in steps:
        before = lite.post().version
        try:
            after = lite.decide(words, **changes) if words else lite.assess(**changes)
        except UserError:
            continue
        made += after.version != before
        assert after.seriousness or not any(m.serious and m.counted for m in after.reactions)
    reached = snapshot(store)
    assert reached["posts"][0]["answer"] == untouched["posts"][0]["answer"]

    final = {table: rows(store, table) for table in (tables.decisions, tables.assessments)}
    for _ in range(made):
        lite.undo()
    assert snapshot(store) == untouched
    with store.write() as connection:  # the last decisions alone, on a post that has had no other
        for table, standing in final.items():
            for row in standing:
                connection.execute(insert(table), row)
        refresh_rows(connection, [key])
    assert snapshot(store) == reached
    with store.write() as connection:
        delete_posts(connection, [key])
        connection.execute(delete(tables.audit))


def test_a_negated_mention_that_is_confirmed_and_then_rejected_is_negated(store, desk):
    ingest(store, post(1, "Zoloft, no nausea"))
    desk.decide("nausea")
    (mention,) = desk.decide("nausea", verdict="rejected", reason="negated").reactions
    assert (mention.status, mention.cue, mention.rule) == ("negated", "no", "denial")
    before = snapshot(store)
    reprocess(store, "kim", stages=fake_stages, everything=True)
    assert snapshot(store) == before


def test_a_post_shows_what_the_models_read(store, desk):
    ingest(store, post(1, "Zoloft 50 mg put me in hospital, eased by ibuprofen, pregnant", condition="grief"))
    seen = desk.post()
    assert (seen.seriousness, seen.tags, seen.condition) == (["hospitalisation"], ["pregnancy"], "grief")
    assert [(drug.name, drug.role) for drug in seen.drugs] == [
        ("sertraline", "suspect"),
        ("ibuprofen", "treatment"),
    ]
    assert [(detail.kind, detail.text) for detail in seen.found_details] == [("dose", "50 mg")]
    assert flags(store) == {(kind, "sertraline") for kind in ("serious", "hospitalisation", "pregnancy")}


def test_an_assessment_and_the_reactions_agree(store, desk):
    ingest(store, post(1, "Zoloft is scary: headache, dizzy, no nausea, pregnant"))

    def serious(seen):
        return seen.seriousness, [m.text for m in seen.reactions if m.serious]

    stale = desk.decide("headache")
    assert stale.possibly_serious
    assert serious(desk.assess(seriousness=["disability"])) == (["disability"], ["headache", "dizzy"])
    assert serious(desk.decide("dizzy", serious=False)) == (["disability"], ["headache"])
    assert serious(desk.assess(seriousness=[])) == ([], [])
    assert flags(store) == {("pregnancy", "sertraline")}
    assert serious(desk.decide("dizzy", concept="Convulsion")) == (["medically_important"], ["dizzy"])
    assessed = desk.assess(situations=["interaction"])
    assert (assessed.tags, assessed.assessed.seriousness, assessed.assessed.reviewer) == (
        ["interaction"],
        [],
        "kim",
    )
    with pytest.raises(Conflict):
        decisions.assess(store, stale.key, Assessment(version=stale.version, situations=[]), "lee")
    reprocess(store, "kim", stages=fake_stages, everything=True)
    assert desk.post() == assessed
    ingest(store, edit(1, "Zoloft put me in hospital"))
    assert (desk.post().assessed, desk.post().seriousness, desk.post().undoable_by) == (
        None,
        ["hospitalisation"],
        None,
    )
    assert set(rows(store, tables.post_flags, "review")) == {("reopened",)}


def test_the_criteria_follow_their_reaction(store, desk):
    ingest(store, post(1, "Zoloft headache put me in hospital"))
    assert desk.decide("headache", drugs=["Ozempic"]).suspects == ["semaglutide"]
    assert flags(store) == {("serious", "semaglutide"), ("hospitalisation", "semaglutide")}
    assert desk.decide("headache", verdict="rejected", reason="not_personal").seriousness == []
    assert flags(store) == set()
    assert desk.decide("put me", concept="Fall").seriousness == ["hospitalisation"]


def test_only_ones_own_last_change_is_undone(store, desk):
    ingest(store, post())
    desk.decide("headache", concept="Migraine")
    assert desk.decide("headache", verdict="rejected", reason="negated", reviewer="lee").undoable_by == "lee"
    with pytest.raises(UserError, match="is lee's"):
        desk.undo()
    assert [(m.concept, m.reviewer) for m in desk.undo(reviewer="lee").reactions] == [("Migraine", "kim")]
    (mention,) = desk.undo(reviewer="lee", start=17, end=25).reactions
    assert (mention.concept, mention.review) == ("Headache", "unreviewed")
    with store.read() as connection:
        entry = audit.read_trail(connection)[0]
        assert load_documents(connection, [desk.post().key])[0].reactions[0].concept == "Headache"
    assert (entry.action, entry.before["concept"], entry.concept) == ("undo", "Migraine", "Headache")


def test_nothing_is_stored_that_the_reviewer_did_not_mean(store, desk):
    ingest(store, post(1, "Zoloft: a headache all night, dizzy, eased by ibuprofen"))
    desk.decide("headache")
    with pytest.raises(UserError, match="confirmed as Headache"):
        desk.decide("headache all night", concept="Insomnia")
    added = desk.decide("all night", concept="Insomnia").reactions
    assert [(m.concept, m.drugs) for m in added[:2]] == [
        ("Headache", ["sertraline"]),
        ("Insomnia", ["sertraline"]),
    ]
    rejected = desk.decide("dizzy", verdict="rejected", reason="indication")
    assert desk.decide("dizzy", drugs=["Zoloft"]) == rejected


def test_the_trail_names_drug_and_concept_and_is_filtered_by_them(store, desk):
    ingest(store, post(1), post(2, "Ozempic nausea"))
    desk.decide("headache", concept="Migraine")
    desk.decide("nausea", 2, reviewer="lee")
    desk.assess(2, situations=["pregnancy"])

    def found(**filters):
        with store.read() as connection:
            return [(e.action, e.drug, e.concept) for e in audit.read_trail(connection, **filters)]

    assess, confirm, recode = found()
    assert (assess, recode) == (("assess", "semaglutide", None), ("recode", "sertraline", "Migraine"))
    assert found(drug="semaglutide") == [assess, confirm]
    assert found(concept="C0018681") == found(concept="Migraine") == found(action="recode") == [recode]
    assert (found(actor="lee"), found(until=date(2020, 1, 1))) == ([confirm], [])
