from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta, timezone
from itertools import permutations
from random import Random

import pytest
from sqlalchemy import event, insert

from sidestream.config import Settings, UserError
from sidestream.services.signals.job import count_changes
from sidestream.services.store import StoreSink, open_store
from sidestream.services.store.documents import load_documents, rewrite_results
from sidestream.services.store.tables import (
    changed_posts,
    dead_letters,
    decisions,
    findings,
    gaps,
    post_drugs,
    posts,
    runs,
    tombstones,
)
from sidestream.streams.drug_filter import DrugFilter
from sidestream.streams.events import Deletion, Gap, Position
from sidestream.streams.intake import Intake
from sidestream.streams.messages import Batch
from sidestream.streams.pipeline import process
from sidestream.streams.sink import Unavailable
from tests.fakes import NOON, edit, fake_stages, ingest, post, rows, snapshot, stored_post


@pytest.fixture
def batch_of(store):
    intake = Intake(DrugFilter(store.settings.watchlist), store.keys)

    def make(*events):
        batch = Batch()
        for item in map(intake, events):
            batch.add(item)
        process(fake_stages(), batch.documents)
        return batch

    return make


def test_a_finding_for_each_reaction_and_drug(store):
    ingest(store, post(text="Zoloft and ibuprofen: dizzy, no nausea"))
    assert rows(store, findings, "drug", "concept", "status", "counted") == [
        ("ibuprofen", "Dizziness", "reported", True),
        ("sertraline", "Dizziness", "reported", True),
    ]
    assert [(m.concept, m.status, m.counted, m.drugs) for m in stored_post(store).reactions] == [
        ("Dizziness", "reported", True, ["ibuprofen", "sertraline"]),
        ("Nausea", "negated", False, ["ibuprofen", "sertraline"]),
    ]


def test_the_day_is_the_posts_own_in_utc(store):
    ingest(store, post(created_at=datetime(2020, 1, 1, 23, tzinfo=timezone(timedelta(hours=-5)))))
    ((day,),), ((created_at,),) = rows(store, findings, "day"), rows(store, posts, "created_at")
    assert (day, created_at.isoformat()) == (date(2020, 1, 2), "2020-01-02T04:00:00+00:00")


@pytest.mark.parametrize(
    ("fields", "in_trends"),
    [({}, False), ({"drug_confirmed": True}, True), ({"drug_confirmed": True, "created_at": None}, False)],
)
def test_trends_need_a_date_and_a_sure_drug(store, fields, in_trends):
    ingest(store, post(text="so dizzy", drug="Zoloft", **fields))
    assert rows(store, findings, "drug", "counted", "in_trends") == [("sertraline", True, in_trends)]
    assert rows(store, post_drugs, "assumed", "in_trends") == [(True, in_trends)]


def test_writing_twice_changes_nothing(store, batch_of):
    sink, batch = StoreSink(store, "test"), batch_of(post(1), post(2), post(2))
    assert sink.write(batch) == {"stored": 2, "duplicate": 1}
    before = snapshot(store)
    assert sink.write(batch) == {"duplicate": 3}
    assert snapshot(store) == before
    assert rows(store, runs, "stored", "duplicate") == [(2, 4)]


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize(
    ("changes", "left"),
    [
        ([(1, "Zoloft: dizzy"), (2, "Zoloft: nausea")], ["Nausea"]),
        ([(1, "Zoloft: dizzy"), (2, "never mind")], []),
        ([(1, "never mind"), (2, "Zoloft: nausea")], ["Nausea"]),
        ([(1, "Zoloft: dizzy"), (2, None)], []),
        ([(1, None), (2, "Zoloft: nausea")], ["Nausea"]),
    ],
)
def test_the_newest_revision_wins_in_any_order(store, batch_of, changes, left, together):
    sink = StoreSink(store, "test")
    for number, order in enumerate(permutations(range(3))):
        events = [post(number)] + [
            edit(minutes, text, number)
            if text
            else Deletion(source="bluesky", id=str(number), deleted_at=NOON + timedelta(minutes=minutes))
            for minutes, text in changes
        ]
        ordered = [events[index] for index in order]
        for group in [ordered] if together else [[one] for one in ordered]:
            assert sink.write(batch_of(*group)).total() == len(group)
    assert rows(store, findings, "concept") == [(concept,) for concept in left] * 6
    assert len(rows(store, posts)) == len(rows(store, post_drugs)) == 6 * len(left)


def test_only_a_tombstone_that_has_met_its_post_is_permanent(store):
    ingest(store, Deletion(source="bluesky", id="1"))
    assert rows(store, tombstones, "permanent") == [(False,)]
    assert ingest(store, post(1)) == {"erased": 1}
    assert rows(store, tombstones, "permanent") == [(True,)]


def test_a_withheld_post_leaves_findings_but_no_words_link_or_id(store):
    secret = {"withheld": True, "url": "https://x.example/7714", "condition": "grief"}
    ingest(
        store,
        post("id7714", "Zoloft 50 mg headache, no nausea", **secret),
        post("id7715", "Zoloft POISON", **secret),
    )
    seen = stored_post(store, "id7714")
    assert [(m.concept, m.text, m.cue) for m in seen.reactions] == [
        ("Headache", None, None),
        ("Nausea", None, None),
    ]
    assert (seen.condition, seen.found_details, seen.drugs) == (None, [], [])
    everything = str([snapshot(store), rows(store, dead_letters)])
    assert not any(
        word in everything for word in ("id771", "x.example", "headache", "POISON", "'ada'", "grief", "50 mg")
    )
    ingest(store, Deletion(source="bluesky", id="id7714"))
    assert rows(store, findings) == []


def test_copies_share_a_wording(store):
    texts = [
        "Zoloft gave me a headache",
        "@bo ZOLOFT gave me a headache!! https://t.co/x",
        "Zoloft: headache",
    ]
    ingest(store, *(post(number, text) for number, text in enumerate(texts)))
    wording = dict(rows(store, posts, "post_id", "wording"))
    assert wording["0"] == wording["1"] != wording["2"]


def test_a_post_that_changes_after_it_was_counted_is_queued_again(store):
    ingest(store, post(1), post(2, created_at=NOON + timedelta(days=1)))
    count_changes(store)
    ingest(store, Deletion(source="bluesky", id="1"))
    assert rows(store, changed_posts, "key") == [(store.keys.platform_post("bluesky", "1"),)]


def test_a_failed_commit_moves_no_cursor(store, batch_of):
    sink = StoreSink(store, "test")
    gap = Gap(source="bluesky", started_at=NOON, ended_at=NOON + timedelta(hours=1), reason="silence")
    batch = batch_of(post(), gap, Position(source="bluesky", at=NOON, cursor="41"))

    def fail(_):
        raise OSError

    event.listen(store.engine, "commit", fail)
    with pytest.raises(OSError):
        sink.write(batch)
    event.remove(store.engine, "commit", fail)
    store.engine.dispose()
    assert (sink.cursor("bluesky"), rows(store, posts), rows(store, gaps)) == (None, [], [])
    sink.write(batch)
    sink.write(batch_of(Position(source="bluesky", at=NOON)))
    assert (sink.cursor("bluesky"), len(rows(store, posts)), len(rows(store, gaps))) == ("41", 1, 1)


def test_a_refused_document_takes_no_other_with_it(store, batch_of):
    batch = batch_of(post(1), post(2), post(3))
    batch.documents[1].reactions[0].score = None
    assert StoreSink(store, "test").write(batch) == {"stored": 2, "dead_lettered": 1}
    assert rows(store, dead_letters, "origin", "post_id") == [("sink", "2")]


def test_the_first_real_post_clears_the_demo_which_cannot_return(store):
    ingest(store, post(1), post(2), post(3, "Zoloft POISON"), dataset="demo")
    assert ingest(store, post(1)) == {"stored": 1}
    assert rows(store, findings, "dataset") == rows(store, runs, "dataset") == [("",)]
    assert rows(store, dead_letters) == []
    with pytest.raises(UserError, match="real posts"):
        ingest(store, post(9), dataset="demo")


def test_a_decision_survives_reprocessing_and_reopens_on_an_edit(store):
    ingest(store, post(text="Zoloft: dizzy and weird"))
    ((key,),) = rows(store, posts, "key")
    decision = {
        "post_key": key,
        "drugs": ["sertraline"],
        "serious": False,
        "reviewer": "r",
        "decided_at": NOON,
    }
    with store.write() as connection:
        connection.execute(insert(decisions), {**decision, "start": 8, "end": 13, "verdict": "rejected"})
        recoded = {"start": 18, "end": 23, "verdict": "confirmed", "concept_id": "C1", "concept": "Odd"}
        connection.execute(insert(decisions), {**decision, **recoded})
        documents = process(fake_stages(), load_documents(connection, [key])).results
        rewrite_results(connection, documents, NOON)
    assert rows(store, findings, "concept", "review", "counted") == [
        (None, "rejected", False),
        ("Odd", "confirmed", True),
    ]
    ingest(store, edit(1, "Zoloft: dizzy"))
    assert rows(store, findings, "concept", "review", "counted") == [("Dizziness", "reopened", True)]


def test_a_document_reads_back_as_it_was_written(store, batch_of):
    text = "Zoloft 50 mg, eased by ibuprofen 😵 dizzy, no nausea, pregnant, in hospital, stopped"
    batch = batch_of(post(text=text, url="u", thread="t", lang="en", condition="grief"))
    assert batch.documents[0].details
    StoreSink(store, "test").write(batch)
    with store.read() as connection:
        assert load_documents(connection, ["absent", batch.documents[0].key]) == batch.documents


def test_concurrent_writers_neither_deadlock_nor_revive_a_post(store, batch_of):
    events = [post(n, author=f"a{n % 10}", created_at=NOON + timedelta(days=n % 7)) for n in range(60)]
    events += [Deletion(source="bluesky", id=str(n)) for n in range(0, 60, 3)]
    events += [Deletion(source="bluesky", author="a1")]
    orders = [Random(seed).sample(events, len(events)) for seed in range(4)]
    plans = [[batch_of(*order[n : n + 9]) for n in range(0, len(order), 9)] for order in orders]

    def write(plan):
        return sum(map(StoreSink(store, "test").write, plan), Counter())

    with ThreadPoolExecutor(4) as threads:
        assert [totals.total() for totals in threads.map(write, plans)] == [len(events)] * 4
    expected = [n for n in range(60) if n % 3 and n % 10 != 1]
    assert sorted(int(post_id) for (post_id,) in rows(store, posts, "post_id")) == expected
    assert len(rows(store, findings)) == len(expected)


def test_an_outage_is_not_a_bad_record(postgres, postgres_url, cli):
    cli("db", "upgrade", "--db", postgres_url)
    with open_store(Settings(db=postgres_url)) as store:
        ingest(store, post(1))
        postgres.stop()
        try:
            with pytest.raises(Unavailable, match="cannot use postgresql://"):
                ingest(store, post(2))
        finally:
            postgres.start()
        assert ingest(store, post(2)) == {"stored": 1}
        assert rows(store, dead_letters) == []


@pytest.mark.parametrize("failing", ["Zoloft POISON", "Zoloft " * 9000], ids=["in a stage", "too long"])
def test_an_older_removal_spares_a_newer_revisions_dead_letter(store, failing):
    for number, order in enumerate(permutations(range(4))):
        deletion = Deletion(source="bluesky", id=str(number), deleted_at=NOON + timedelta(minutes=2))
        events = [post(number), edit(1, "never mind", number), deletion, edit(3, failing, number)]
        for place in order:
            ingest(store, events[place])
    assert (len(rows(store, dead_letters)), rows(store, posts)) == (24, [])
