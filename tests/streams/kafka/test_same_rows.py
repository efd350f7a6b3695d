"""Both runners, on both databases, with the bundled models."""

import json

import httpx
import pytest
from kafka import KafkaConsumer, TopicPartition

from sidestream.config import load_settings
from sidestream.services.running import EmbeddedRun
from sidestream.streams.kafka.admin import read_spans
from sidestream.streams.kafka.topics import STEPS, topic_names
from tests.servers import eventually, free_port
from tests.workers import FIRST_PART, SECOND_PART, everything, send

EVENTS = [*FIRST_PART, *SECOND_PART]


def read_topic(topic):
    settings = load_settings()
    spans = read_spans(settings, topic)
    consumer = KafkaConsumer(bootstrap_servers=settings.kafka, auto_offset_reset="earliest")
    consumer.assign([TopicPartition(topic, partition) for partition in spans])
    records = []

    def complete():
        records.extend(record for fetched in consumer.poll(500).values() for record in fetched)
        return len(records) == sum(span.end for span in spans.values())

    try:
        eventually(complete)
    finally:
        consumer.close()
    return records


@pytest.mark.parametrize("runner", ["embedded", "kafka"])
def test_every_runner_and_database_gives_the_same_rows(
    request, runner, empty_db_url, use_database, undisturbed
):
    store = use_database(empty_db_url)
    if runner == "embedded":
        EmbeddedRun(store, "test")(EVENTS)
    else:
        workers = request.getfixturevalue("workers")
        worker = workers.start()
        assert dict(+send(EVENTS)) == {"sent": 67, "filtered": 1, "skipped": 1, "dead_lettered": 2}
        workers.drain()
        assert worker.stop() == 0
        assert not worker.said("Zoloft")
    assert everything(store) == undisturbed


def test_a_worker_for_each_stage_gives_the_same_rows_and_publishes_them(database, workers, undisturbed):
    port = free_port()
    for step in STEPS[:-1]:
        workers.start("--stage", step, SIDESTREAM_DB="sqlite:////nowhere/needed.db")
    workers.start("--stage", "sink", "--metrics-port", port)
    send(EVENTS)
    workers.drain()
    assert everything(database) == undisturbed

    posts, *_, results = topic_names(load_settings())
    assert not any(b'"a7"' in record.value for record in read_topic(posts))  # an author's name
    records = read_topic(results)
    published = [json.loads(record.value) for record in records]
    assert {envelope["schema"] for envelope in published} == {1}
    assert [record.key.decode() for record in records] == [
        envelope["message"]["key"] for envelope in published
    ]
    documents = [envelope["message"] for envelope in published if envelope["message"]["type"] == "document"]
    # A hidden account's post is published only if its batch came before the news.
    hidden = {author for author, _ in undisturbed["hidden"]}
    stored = {row["key"] for row in undisturbed["posts"] if not (row["withheld"] or row["author"] in hidden)}
    removed = hidden | {key for key, *_ in undisturbed["tombstones"]}
    assert {d["key"] for d in documents if not removed & {d["key"], d["post"]["author"]}} == stored
    assert "25" not in {document["post"]["id"] for document in documents}  # deleted before it came
    assert any(document["reactions"] for document in documents)

    metrics = httpx.get(f"http://127.0.0.1:{port}/metrics", trust_env=False).text
    assert 'sidestream_posts_total{outcome="dead_lettered"} 2.0' in metrics
    assert "sidestream_kafka_lag_messages{topic=" in metrics
