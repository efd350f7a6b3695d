import os
import signal
import threading
from datetime import timedelta

import pytest
from prometheus_client import REGISTRY

from sidestream.config import Settings, UserError
from sidestream.services.running import EmbeddedRun
from sidestream.services.store import open_store
from sidestream.services.store.tables import dead_letters, posts, runs
from sidestream.streams import Annotator
from sidestream.streams.batching import paced
from sidestream.streams.events import BadRecord, Deletion, Position
from sidestream.streams.sink import Unavailable
from tests.fakes import NOON, fake_stages, ingest, post, rows, snapshot


@pytest.fixture
def small():
    with open_store(Settings(batch_size=4, workers=1)) as store:
        yield store


def mixture():
    return [
        *(post(number) for number in range(70)),
        post(3),
        post(70, "a lovely day"),
        post(71, repost=True),
        post(72, "Zoloft POISON"),
        BadRecord(origin="a.jsonl", line=9, reason="the line is not valid JSON", raw="{"),
        Deletion(source="bluesky", id="5"),
    ]


def test_totals_add_up_and_match_the_metrics(small):
    def counted(outcome):
        return REGISTRY.get_sample_value("sidestream_posts_total", {"outcome": outcome})

    expected = {"stored": 70, "duplicate": 1, "filtered": 1, "skipped": 1, "dead_lettered": 2, "erased": 1}
    before = {outcome: counted(outcome) for outcome in expected}
    assert ingest(small, *mixture()) == expected
    assert {outcome: counted(outcome) - before[outcome] for outcome in expected} == expected
    assert rows(small, runs, *expected, "ended") == [(*expected.values(), "finished")]


def test_worker_processes_give_the_same_rows(small):
    totals = ingest(small, *mixture())
    settings = Settings(db="sqlite:///pooled.db", key_file="sidestream.db.key", batch_size=4, workers=2)
    with open_store(settings) as pooled:
        assert ingest(pooled, *mixture()) == totals
        assert snapshot(pooled) == snapshot(small)


def test_a_dead_worker_process_is_an_error_not_a_hang():
    with open_store(Settings(batch_size=1, workers=2)) as store, pytest.raises(UserError, match="died"):
        ingest(store, *(post(number, "Zoloft FATAL") for number in range(20)))


def test_a_stage_failure_takes_only_its_post_and_quotes_none(small):
    assert ingest(small, post(1), post(2, "Zoloft POISON"), post(3)) == {"stored": 2, "dead_lettered": 1}
    assert rows(small, dead_letters, "post_id", "reason") == [("2", "the spans stage failed with ValueError")]


def test_a_second_replay_loads_no_model(small):
    ingest(small, post(1), post(2))
    assert ingest(small, post(1), post(2), stages=lambda: pytest.fail("loaded")) == {"duplicate": 2}


def test_ctrl_c_and_a_rerun_lose_and_double_nothing(small):
    def interrupted():
        for number in range(20):
            if number == 10:
                os.kill(os.getpid(), signal.SIGINT)
            yield post(number)

    assert EmbeddedRun(small, "test", stages=fake_stages)(interrupted()) == {"stored": 10}
    assert rows(small, runs, "ended") == [("interrupted",)]
    assert ingest(small, *map(post, range(20))) == {"stored": 10, "duplicate": 10}


@pytest.mark.parametrize("live", [False, True])
def test_a_sources_error_comes_after_what_it_gave_is_stored(small, live):
    def failing():
        yield post(1)
        raise UserError("bad credentials")

    with pytest.raises(UserError, match="credentials"):
        EmbeddedRun(small, "test", stages=fake_stages)(failing(), live=live)
    assert (len(rows(small, posts)), rows(small, runs, "ended")) == (1, [("failed",)])


def test_a_live_post_is_stored_while_its_source_is_silent(small):
    written = threading.Event()

    def quiet():
        yield post(1)
        assert written.wait(30)

    run = EmbeddedRun(small, "test", stages=fake_stages, hooks=[lambda batch, final: written.set()])
    assert run(quiet(), live=True) == {"stored": 1}


def test_a_position_flushes_and_hooks_see_durable_rows(small):
    seen = []

    def hook(batch, final):
        seen.append((len(rows(small, posts)), run.sink.cursor("bluesky"), final))

    run = EmbeddedRun(small, "test", stages=fake_stages, hooks=[hook])
    run([post(1), Position(source="bluesky", at=NOON, cursor="a"), post(2)])
    assert seen == [(1, "a", False), (2, "a", False), (2, "a", True)]


def test_a_live_run_waits_out_an_outage(small, monkeypatch):
    run = EmbeddedRun(small, "test", stages=fake_stages)
    write, outages = run.sink.write, [Unavailable("away")]

    def away_once(batch):
        if outages:
            raise outages.pop()
        return write(batch)

    monkeypatch.setattr(run.sink, "write", away_once)
    assert run([post(1)], live=True) == {"stored": 1}
    assert not outages


def test_pacing_keeps_the_spacing():
    waits = []
    events = [post(created_at=NOON + timedelta(seconds=s)) for s in (0, 60, 30, 180)] + [
        post(created_at=None)
    ]
    assert list(paced(events, 60, clock=lambda: sum(waits), sleep=waits.append)) == events
    assert waits == [0, 1, 0, 2]


def test_the_annotator_answers_every_post_in_order():
    german = post("x", "seit ich Ozempic nehme, ist mir immer übel", lang="de")
    texts = ["Zoloft: dizzy", "RT @bo: Zoloft", "just a headache", "POISON", german]
    found = list(Annotator(Settings(batch_size=2), stages=fake_stages).annotate_all(texts))
    assert [(one.id, len(one.reactions), one.skipped or None) for one in found] == [
        ("1", 1, None),
        ("2", 0, "repost"),
        ("3", 1, None),
        ("4", 0, "the spans stage failed with ValueError"),
        ("x", 0, "other language"),
    ]
