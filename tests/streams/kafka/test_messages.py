"""The parts of a worker that need no broker."""

import os
import signal
import threading
from contextlib import closing
from datetime import timedelta
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidestream.config import Settings, UserError
from sidestream.models import Document
from sidestream.services.scaled.working import WorkerSink
from sidestream.services.store import tables
from sidestream.streams.events import Gap, Position
from sidestream.streams.kafka.admin import Span
from sidestream.streams.kafka.continuity import Continuity, Skipped
from sidestream.streams.kafka.isolation import StageProcess
from sidestream.streams.kafka.step import Step
from sidestream.streams.kafka.topics import route
from sidestream.streams.kafka.wire import MAX_MESSAGE_BYTES, Record, decode, encode
from sidestream.streams.messages import DeadLetter, Removal, Visibility
from sidestream.streams.pipeline import process
from sidestream.streams.sink import Unavailable
from tests.fakes import NOON, fake_stages, post, rows


def document(number=1, text="Zoloft gave me a headache", **fields):
    return Document(post=post(number, text, **{"author": "a" * 32, **fields}), key=f"{number:032x}")


def record(message, offset=0):
    return Record("posts", 0, offset, *encode(message), NOON.timestamp())


def records(*messages):
    return [record(message, offset) for offset, message in enumerate(messages)]


@pytest.mark.parametrize(
    "message",
    [
        document(text="naïve 🤢 \\u0000"),
        Removal(key="f" * 32, kind="author"),
        Visibility(author="f" * 32, hidden=True, at=NOON),
        DeadLetter(id="1", origin="file", reason="not JSON"),
        Position(source="x", at=NOON, cursor="{}"),
        Gap(source="x", started_at=NOON, ended_at=NOON, reason="HTTP 503"),
    ],
)
def test_a_message_survives_the_wire(message):
    assert decode(record(message)) == message


def test_a_newer_producers_extra_field_is_ignored():
    sent = record(document())
    assert decode(sent._replace(value=sent.value.replace(b'"key"', b'"novel":1,"key"'))) == document()


@given(st.data())
def test_any_damage_decodes_to_a_message(data):
    sent = record(document())
    cut = data.draw(st.integers(0, len(sent.value)))
    damaged = sent.value[:cut] + data.draw(st.binary(max_size=4)) + sent.value[cut + 1 :]
    message = decode(sent._replace(value=damaged))
    assert message.key if isinstance(message, Document) else message.post_key == document().key


def test_an_unreadable_message_can_be_erased_and_keeps_no_withheld_text():
    sent = record(document(withheld=True))
    letter = decode(sent._replace(value=sent.value.replace(b'"schema":1', b'"schema":9')))
    assert (letter.post_key, letter.author, letter.raw) == (document().key, "a" * 32, "")
    assert "schema 9" in letter.reason


def test_what_is_too_large_becomes_a_dead_letter_that_fits():
    sent = record(document(url="u" * MAX_MESSAGE_BYTES))
    letter = decode(sent)
    assert len(sent.value) <= MAX_MESSAGE_BYTES
    assert (letter.post_key, letter.retryable) == (document().key, False)
    assert "the limit is 4,194,304" in letter.reason


def test_a_document_that_the_release_sent_is_read():
    value = (
        b'{"schema":1,"message":{"type":"document","post":{"type":"post","id":"1","text":"Zoloft: rash"},'
        b'"key":"%s","dataset":"","drugs":[{"name":"sertraline","text":"Zoloft","start":0,"end":6,'
        b'"brand":"Zoloft"}],"assumed_drug":"x\\u0007y","reactions":[{"text":"rash","start":8,"end":12,'
        b'"status":"reported","cue":null,"score":0.9,"drugs":["sertraline"],"attribution":"named",'
        b'"concept_id":null,"concept":null,"confidence":0.0,"candidates":[],"serious":false,'
        b'"difficult":false,"hard_terms":[]}],"tags":["withdrawal"],"versions":{"spans":"1"}}}' % (b"a" * 32)
    )
    read = decode(record(document())._replace(value=value))
    assert (read.reactions[0].drugs, read.tags, read.assumed_drug) == (["sertraline"], ["withdrawal"], "x y")


def test_routes():
    whole, tail = route(Settings()), route(Settings(), ["sink", "difficulty"])
    assert (whole.reads, len(whole.stages), whole.writes) == ("sidestream.posts", 3, "sidestream.results")
    assert (tail.reads, tail.stages, tail.stores) == ("sidestream.coded", ("difficulty",), True)
    with pytest.raises(UserError, match="must follow one another"):
        route(Settings(), ["spans", "sink"])


def continuity(start=0, committed=0):
    return Continuity(lambda: {0: Span(start, committed, 100)}, timedelta(hours=1))


def at(*offsets):
    return [record(document(), offset) for offset in offsets]


@pytest.mark.parametrize("offsets", [(1, 2), (0, 2), (0, 1, 0, 3)])
def test_a_skipped_offset_is_caught(offsets):
    with pytest.raises(Skipped):
        continuity().check(at(*offsets))


def test_repeats_and_other_workers_progress_are_not_skips():
    assert continuity(committed=7).check(at(0, 1, 0, 2, 7, 8)) == []


def test_an_expiry_is_one_gap():
    checker = continuity(start=9, committed=4)
    (gap,) = checker.check(at(9, 10))
    assert (gap.ended_at, gap.reason) == (NOON, "5 messages expired unread from posts[0]")
    assert checker.check(at(11)) == []


def step(store, publish, stop=None):
    return Step(
        partial(process, fake_stages()), WorkerSink(store), publish, continuity(), stop or threading.Event()
    )


def test_a_post_that_breaks_a_stage_is_set_aside_alone(store):
    published = []
    step(store, published.append)(records(document(1), document(2, "POISON"), document(3)))
    assert rows(store, tables.posts, "post_id") == [("1",), ("3",)]
    assert rows(store, tables.dead_letters, "post_id", "retryable") == [("2", True)]
    assert [sent.post.id for sent in published[0].documents] == ["1", "3"]


def test_a_hidden_accounts_post_is_not_passed_on(store):
    published, theirs, other = [], document(1), document(2, author="b" * 32)
    step(store, published.append)(records(Visibility(author="a" * 32, hidden=True, at=NOON), theirs, other))
    assert len(rows(store, tables.posts)) == 2
    assert [sent.post.id for sent in published[0].documents] == ["2"]


def test_posts_that_share_an_id_are_passed_on_under_their_own_keys(store):
    published, march = [], document(1, source="forum")
    april = document(1, "Zoloft seizure", source="forum", author="b" * 32)
    step(store, published.append)(records(march, april))
    assert sorted((sent.key,) for sent in published[0].documents) == rows(store, tables.posts, "key")
    assert len(published[0].documents) == 2


def test_a_post_stored_just_before_a_crash_is_still_published(store):
    def away(batch):
        raise Unavailable("away")

    stopping = threading.Event()
    stopping.set()
    with pytest.raises(Unavailable):
        step(store, away, stopping)(records(document()))
    published = []
    step(store, published.append)(records(document()))
    assert published[0].documents[0].reactions[0].concept == "Headache"
    assert rows(store, tables.dead_letters) == []


def test_a_broken_schema_stops_the_worker_and_blames_no_post(store):
    with store.write() as connection:
        connection.exec_driver_sql("DROP TABLE findings")
    with pytest.raises(UserError, match="failed with"):
        step(store, print)(records(document()))
    assert rows(store, tables.dead_letters) == []


@pytest.mark.parametrize("dataset", ["demo", "a\0b", "d" * 5000], ids=["demo", "NUL", "long"])
def test_a_dataset_that_replay_would_refuse_is_a_dead_letter(store, dataset):
    stranger = document(2)
    stranger.dataset = dataset
    step(store, print)(records(document(1), stranger, document(3)))
    assert rows(store, tables.posts, "post_id") == [("1",), ("3",)]
    assert "dataset" in rows(store, tables.dead_letters, "reason")[0][0]


def lethal(documents):
    if any("LETHAL" in each.post.text for each in documents):
        os.kill(os.getpid(), signal.SIGKILL)
    return documents


def test_a_post_that_kills_the_models_process_is_set_aside_alone(monkeypatch, request):
    monkeypatch.syspath_prepend(request.config.rootpath)
    with closing(StageProcess(partial(dict, spans=lethal))) as read:
        first, failure, last = read([document(1), document(2, "LETHAL"), document(3)]).results
        assert (first, last, failure.document.post.id) == (document(1), document(3), "2")
        assert "SIGKILL" in failure.reason
        assert read([document(4)]).results == [document(4)]
