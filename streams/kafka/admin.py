"""Creating the topics, and reading how far the workers have got. Each call connects afresh, and blocks."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from kafka import TopicPartition, errors
from kafka.admin import ConfigResource, OffsetSpec
from kafka.structs import OffsetAndMetadata
from msgspec import Struct

from ...config import Settings, UserError
from .connection import admin_client
from .topics import SEGMENTS, group_of, retention, topic_names
from .wire import MAX_MESSAGE_BYTES

MAX_REQUEST_BYTES = MAX_MESSAGE_BYTES + 2**16

_COORDINATOR_WAIT_S = 30
_NO_COORDINATOR = (
    errors.CoordinatorLoadInProgressError,
    errors.CoordinatorNotAvailableError,
    errors.NotCoordinatorError,
)


class Span(Struct):
    """A partition's offsets: the oldest that it keeps, the next to be stored, and the next to be written."""

    start: int
    committed: int
    end: int


class Backlog(Struct, kw_only=True):
    """What waits in one topic."""

    topic: str
    workers: int
    lag: int
    at_risk: int
    """Unread messages that have used up half of the retention."""
    expired: int
    """Messages that were deleted unread, and that no worker has yet recorded as a gap."""

    def problems(self) -> list[str]:
        found = [
            (self.expired, f"{self.expired:,} messages expired unread from {self.topic}"),
            (
                self.at_risk,
                f"{self.at_risk:,} unread messages in {self.topic} are past half of its retention",
            ),
            (self.lag and not self.workers, f"no worker is reading {self.topic}"),
        ]
        return [problem for present, problem in found if present]


def ensure_topics(settings: Settings) -> None:
    """Create the missing topics. The others get the retention too, if it was set rather than defaulted."""
    retention_ms = int(retention(settings).total_seconds() * 1000)
    expiry = {"retention.ms": str(retention_ms), "segment.ms": str(max(1, retention_ms // SEGMENTS))}
    configs = {
        **expiry,
        "cleanup.policy": "delete",
        "message.timestamp.type": "LogAppendTime",  # a producer's wrong clock must not expire posts
        "max.message.bytes": str(MAX_REQUEST_BYTES),
    }
    with admin_client(settings) as admin:
        names = set(topic_names(settings))
        present = names.intersection(admin.list_topics())
        if missing := names - present:
            shape = {"num_partitions": settings.kafka_partitions, "configs": configs}
            for topic in admin.create_topics(dict.fromkeys(missing, shape), raise_errors=False)["topics"]:
                failure = errors.for_code(topic["error_code"])
                if failure not in (errors.NoError, errors.TopicAlreadyExistsError):
                    raise failure()
            admin.wait_for_topics(list(missing))
        if present and "kafka_retention_days" in settings.model_fields_set:
            resources = [ConfigResource("TOPIC", name, dict(expiry)) for name in present]
            for name, outcome in admin.alter_configs(resources, raise_on_unknown=False)["topic"].items():
                if outcome != "OK":
                    raise UserError(f"cannot set the retention of {name}: {outcome}")


def read_spans(settings: Settings, topic: str) -> dict[int, Span]:
    with admin_client(settings) as admin:
        return {partition.partition: span for partition, span in _spans(admin, topic).items()}


def read_backlogs(
    settings: Settings, topics: list[str] | None = None, clock: Callable[[], float] = time.time
) -> list[Backlog]:
    """By default, of every topic that workers read and that exists."""
    with admin_client(settings) as admin:
        present = admin.list_topics()
        return [
            _backlog(admin, topic, clock())
            for topic in topics or topic_names(settings)[:-1]
            if topic in present
        ]


def rewind(settings: Settings) -> int:
    """Have the workers read again every post that Kafka still keeps, and return how many messages that is."""
    topic = topic_names(settings)[0]
    with admin_client(settings) as admin:
        spans = _spans(admin, topic)
        starts = {partition: OffsetAndMetadata(span.start, "", -1) for partition, span in spans.items()}
        if any(
            error is not errors.NoError
            for error in admin.alter_group_offsets(group_of(topic), starts).values()
        ):
            raise UserError(f"cannot rewind {topic}; stop its workers first")
    return sum(span.end - span.start for span in spans.values())


def _spans(admin: Any, topic: str) -> dict[TopicPartition, Span]:
    (description,) = admin.describe_topics([topic])
    partitions = [TopicPartition(topic, entry["partition_index"]) for entry in description["partitions"]]
    # In this order, a post that is read or expires meanwhile is never taken for one that expired unread.
    starts = _offsets(admin, partitions, OffsetSpec.EARLIEST)
    commits = _commits(admin, group_of(topic))
    ends = _offsets(admin, partitions, OffsetSpec.LATEST)
    return {p: Span(starts[p], max(0, commits[p].offset) if p in commits else 0, ends[p]) for p in partitions}


def _commits(admin: Any, group: str) -> Any:
    # A new broker elects the groups' coordinator only when it is first asked for one.
    deadline = time.monotonic() + _COORDINATOR_WAIT_S
    while time.monotonic() < deadline:
        with suppress(*_NO_COORDINATOR):
            return admin.list_group_offsets(group)[group]
        time.sleep(0.25)
    raise errors.CoordinatorNotAvailableError()


def _backlog(admin: Any, topic: str, now: float) -> Backlog:
    spans = _spans(admin, topic)
    resource = ConfigResource("TOPIC", topic, ["retention.ms"])
    configs = admin.describe_configs([resource], config_filter="all")["topic"][topic]
    retention_ms = int(configs["retention.ms"]["value"])
    halfway_ms = max(0, int(now * 1000) - retention_ms // 2) if retention_ms >= 0 else 0
    first_young = _offsets(admin, list(spans), halfway_ms)
    group = admin.describe_groups([group_of(topic)])[group_of(topic)]
    backlog = Backlog(topic=topic, workers=len(group["members"]), lag=0, at_risk=0, expired=0)
    for partition, span in spans.items():
        unread = max(span.start, span.committed)
        backlog.lag += max(0, span.end - unread)
        backlog.at_risk += max(
            0, (first_young[partition] if first_young[partition] >= 0 else span.end) - unread
        )
        backlog.expired += unread - span.committed
    return backlog


def _offsets(admin: Any, partitions: list[TopicPartition], when: int) -> dict[TopicPartition, int]:
    """Each partition's first offset at or after a time in milliseconds, or -1."""
    found = admin.list_partition_offsets(dict.fromkeys(partitions, when))
    return {partition: answer.offset for partition, answer in found.items()}
