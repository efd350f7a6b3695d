"""The catalogue of metrics. Every process serves these, and no label ever holds a post's text."""

import time
from collections.abc import Mapping
from typing import NamedTuple

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

from .messages import OUTCOMES, Batch, Totals

disable_created_metrics()  # type: ignore[no-untyped-call]

POSTS = Counter("sidestream_posts_total", "Inputs, by how they ended.", ["outcome"])
REACTIONS = Counter(
    "sidestream_reactions_total",
    "Reported reactions, `coded` or `abstained`. A rising share of abstentions is a sign of drift.",
    ["result"],
)
STAGE_SECONDS = Histogram("sidestream_stage_seconds", "Time that a stage took for one batch.", ["stage"])
DELAY_SECONDS = Histogram(
    "sidestream_delay_seconds",
    "Time from a batch's first post arriving to the batch being durable.",
    buckets=(0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300, 1800),
)
LAST_BATCH = Gauge("sidestream_last_batch_timestamp_seconds", "When a batch was last made durable.")
OUTAGES = Counter("sidestream_outage_retries_total", "Attempts that found the database or broker away.")
SOURCE_LAST_EVENT = Gauge(
    "sidestream_source_last_event_timestamp_seconds",
    "A live source's last post or, before the first, when it began to fail.",
    ["source"],
)
SOURCE_GAPS = Counter("sidestream_source_gaps_total", "Failed attempts to read a source.", ["source"])
KAFKA_LAG = Gauge(
    "sidestream_kafka_lag_messages", "Messages that a topic's workers have yet to do.", ["topic"]
)
KAFKA_AT_RISK = Gauge(
    "sidestream_kafka_at_risk_messages", "Unread messages that are past half of the retention.", ["topic"]
)
DETECTION_SECONDS = Histogram("sidestream_detection_seconds", "Time that a pass of spike detection took.")
DETECTION_FAILURES = Counter("sidestream_detection_failures_total", "Passes of spike detection that failed.")
WEBHOOKS = Counter("sidestream_webhooks_total", "Calls of the webhook, `sent` or `failed`.", ["result"])


class Scraped(NamedTuple):
    """A gauge that is read from the database at each scrape."""

    name: str
    description: str
    labels: tuple[str, ...] = ()


ALERTS_READABLE = Scraped("sidestream_database_up", "Whether the alerts could be read at this scrape.")
OPEN_ALERTS = Scraped("sidestream_open_alerts", "Alerts that await review.", ("kind",))
ALERT_EVIDENCE = Scraped(
    "sidestream_open_alert_evidence_timestamp_seconds",
    "The time of an open alert's newest report, for the newest 100 alerts of each kind.",
    ("kind", "drug", "concept", "episode", "link"),
)

UNDELIVERED = Scraped(
    "sidestream_undelivered_messages", "Messages that have failed, and are still being tried."
)

_heard: set[str] = set()

# `increase()` misses a series' first jump, so each starts at zero.
for _outcome in OUTCOMES:
    POSTS.labels(_outcome)
for _result in ("coded", "abstained"):
    REACTIONS.labels(_result)
for _result in ("sent", "failed"):
    WEBHOOKS.labels(_result)


def record_stages(seconds: Mapping[str, float]) -> None:
    for stage, elapsed in seconds.items():
        STAGE_SECONDS.labels(stage).observe(elapsed)


def record_batch(batch: Batch, totals: Totals) -> None:
    """Count a batch that has just become durable."""
    for outcome, count in totals.items():
        POSTS.labels(outcome).inc(count)
    coded = [
        reaction.concept_id is not None
        for document in batch.documents
        for reaction in document.reactions
        if reaction.status == "reported"
    ]
    REACTIONS.labels("coded").inc(sum(coded))
    REACTIONS.labels("abstained").inc(len(coded) - sum(coded))
    for position in batch.positions:
        _heard.add(position.source)
        SOURCE_LAST_EVENT.labels(position.source).set(position.at.timestamp())
    for gap in batch.gaps:
        if gap.source not in _heard and gap.source != "kafka":  # or one that never connects has no series
            _heard.add(gap.source)
            SOURCE_LAST_EVENT.labels(gap.source).set(gap.started_at.timestamp())
        SOURCE_GAPS.labels(gap.source).inc()
    LAST_BATCH.set(time.time())
