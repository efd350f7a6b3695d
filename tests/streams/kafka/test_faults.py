"""Faults with the real servers. Each must end with exactly the rows of an undisturbed run."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from kafka import KafkaProducer, TopicPartition
from kafka.admin import ConfigResource
from prometheus_client import REGISTRY

from sidestream.config import load_settings
from sidestream.models import Document
from sidestream.services.store import tables
from sidestream.services.store.engines import lock_posts
from sidestream.streams.kafka.admin import read_backlogs, read_spans
from sidestream.streams.kafka.connection import admin_client
from sidestream.streams.kafka.topics import topic_names
from sidestream.streams.kafka.wire import encode
from tests.fakes import post, rows
from tests.workers import FIRST_PART, SECOND_PART, everything, ordinary_posts, send


@pytest.fixture
def worker(database, workers):
    """A worker that has stored and committed the first part."""
    started = workers.start()
    send(FIRST_PART)
    workers.drain()
    return started


@pytest.fixture
def mid_batch(database, postgres, workers):
    """Send events, and hold a worker inside the transaction of its first batch until the block ends."""

    @contextmanager
    def hold(events):
        with database.write() as connection:
            lock_posts(connection, None)
            send(events)
            # Only the sink's transaction takes this lock in shared mode.
            workers.until(
                lambda: postgres.execute("SELECT 1 FROM pg_locks WHERE NOT granted AND mode = 'ShareLock'")
            )
            yield

    return hold


def test_sigkill_mid_batch(worker, workers, mid_batch, database, undisturbed):
    with mid_batch(SECOND_PART):
        workers.start()
        worker.kill()
    workers.drain()
    assert everything(database) == undisturbed


def test_sigkill_in_a_groups_very_first_batch(workers, mid_batch, database, undisturbed):
    worker = workers.start()
    workers.until_in_group(1)  # starting up needs the lock that is about to be held
    with mid_batch([*FIRST_PART, *SECOND_PART]):
        workers.start()
        worker.kill()
    workers.drain()
    assert everything(database) == undisturbed


def test_sigterm_mid_batch(worker, workers, mid_batch, database, undisturbed):
    with mid_batch(SECOND_PART):
        before = read_backlogs(load_settings())[0].lag
        worker.process.terminate()
    assert worker.process.wait(120) == 0
    after = read_backlogs(load_settings())[0]
    assert after.lag < before  # it finished its batch and committed it
    assert rows(database, tables.runs, "ended") == [("finished",)]
    workers.start()
    workers.drain()
    assert everything(database) == undisturbed


def test_a_second_worker_joins_mid_batch_and_leaves(worker, workers, mid_batch, database, undisturbed):
    with mid_batch(SECOND_PART[:20]):
        second = workers.start()
        workers.until_in_group(2)
    workers.drain()
    send(SECOND_PART[20:40])
    workers.drain()
    assert len(rows(database, tables.runs)) >= 2  # both have written
    send(SECOND_PART[40:])
    assert second.stop() == 0
    workers.drain()
    assert everything(database) == undisturbed
    assert not (worker.said("ended with TypeError") or second.said("ended with TypeError"))


def test_postgres_restarts_mid_batch(worker, workers, postgres, database, undisturbed):
    holder = database.engine.connect()
    lock_posts(holder, None)
    send(SECOND_PART[:20])
    workers.until(lambda: postgres.execute("SELECT 1 FROM pg_locks WHERE NOT granted AND mode = 'ShareLock'"))
    postgres.stop()
    try:
        holder.invalidate()
        send(SECOND_PART[20:])  # Kafka takes posts meanwhile
        workers.until(lambda: worker.said("trying again in 1 s"))
    finally:
        postgres.start()
    workers.drain()
    assert everything(database) == undisturbed


def test_kafka_is_killed_mid_batch_and_restarts(worker, workers, mid_batch, kafka, database, undisturbed):
    def retries():
        return REGISTRY.get_sample_value("sidestream_outage_retries_total")

    with ThreadPoolExecutor() as threads:
        try:
            with mid_batch(SECOND_PART[:20]):
                kafka.stop(signal.SIGKILL)
            before = retries()
            sending = threads.submit(send, SECOND_PART[20:])
            workers.until(lambda: retries() > before)
        finally:
            kafka.start()
        sending.result()
    workers.drain()
    assert everything(database) == undisturbed


def test_poison_messages_and_everything_delivered_twice(worker, workers, kafka, database, undisturbed):
    sound = encode(Document(post=post(900), key="0" * 32))[1]
    poison = [
        None,
        b"\xff\x00 not JSON",
        b"[" * 100_000,
        b'{"schema": 2, "message": {}}',
        b'{"schema": 1, "message": {"type": "document"}}',
        sound.replace(b"0" * 32, b""),
        sound.replace(b'"900"', b'"900\\u0000"'),  # PostgreSQL refuses it
        sound.replace(b'"ada"', b'"\\u0000"'),  # and its ordinary dead letter too
        b"x" * 3_000_000,
    ]
    producer = KafkaProducer(bootstrap_servers=kafka.address, compression_type="gzip", max_request_size=2**22)
    for value in poison * 2:
        producer.send(topic_names(load_settings())[0], value, b"key").get(120)
    producer.close()
    send([*SECOND_PART, *FIRST_PART, *SECOND_PART])
    workers.drain()

    found = everything(database)
    letters = [letter for letter in found["dead_letters"] if letter not in undisturbed["dead_letters"]]
    assert len(letters) == len(poison)
    assert all(letter["reason"] and len(letter["raw"]) <= 64_000 for letter in letters)
    found["dead_letters"] = [letter for letter in found["dead_letters"] if letter not in letters]
    assert found == undisturbed


def test_every_codec_that_a_broker_can_impose(worker, workers, database, undisturbed):
    settings = load_settings()
    for number, codec in enumerate(("lz4", "snappy", "zstd", "uncompressed")):
        with admin_client(settings) as admin:
            admin.alter_configs(
                [ConfigResource("TOPIC", topic_names(settings)[0], {"compression.type": codec})]
            )
        send(SECOND_PART[13 * number : 13 * (number + 1)])
        workers.drain()
    assert everything(database) == undisturbed


def test_posts_that_expire_unread_are_warned_of_and_leave_a_gap(database, workers, cli):
    settings = load_settings()
    topic = topic_names(settings)[0]
    worker = workers.start()
    send([*ordinary_posts(range(10)), SECOND_PART[-1]])
    workers.drain()
    worker.stop()
    send(ordinary_posts(range(10, 30)))
    ends = {
        TopicPartition(topic, partition): span.end for partition, span in read_spans(settings, topic).items()
    }
    with admin_client(settings) as admin:
        admin.delete_records(ends)  # as the retention does
    send(ordinary_posts(range(30, 50)))
    assert f"20 messages expired unread from {topic}" in cli("status").err

    workers.start()
    workers.drain()
    assert sorted(int(id) for (id,) in rows(database, tables.posts, "post_id")) == [
        *range(10),
        *range(30, 50),
    ]
    assert {source for (source,) in rows(database, tables.gaps, "source")} == {"kafka", "bluesky"}
    assert cli("status", "--json").records[0]["kafka"]["problems"] == []
