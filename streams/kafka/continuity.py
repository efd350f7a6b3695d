"""Checks that a worker is given every offset, so that a commit never passes a post which was not read."""

import logging
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime, timedelta

from ..events import Gap
from .admin import Span
from .wire import Record

log = logging.getLogger(__name__)

EXPIRED = "kafka"
"""The source of a gap that expiry made. It stands for every source."""


class Skipped(Exception):
    """The consumer jumped over messages that Kafka still keeps. It must start again from its commits."""


class Continuity:
    """Faust drops what it has queued in a rebalance, and commits past a hole that it leaves near the start.

    `spans` asks the broker for the topic's offsets, and is called only where the numbers jump.
    """

    def __init__(self, spans: Callable[[], Mapping[int, Span]], segment: timedelta) -> None:
        self._spans = spans
        self._segment = segment
        self._next: dict[int, int] = {}

    def check(self, records: Sequence[Record]) -> list[Gap]:
        """Return a gap for each run of messages that expired unread. Raises Skipped, or what `spans` does."""
        following = dict(self._next)
        spans: Mapping[int, Span] = {}
        gaps = []
        for record in records:
            expected = following.get(record.partition, 0)
            if record.offset > expected:
                spans = spans or self._spans()
                span = spans[record.partition]
                expected = max(expected, span.committed)  # other workers have read up to there
                if record.offset > max(expected, span.start):
                    raise Skipped(f"offsets {expected} to {record.offset - 1} of {record.topic} were skipped")
                if record.offset > expected:
                    gaps.append(self._gap(record, record.offset - expected))
            following[record.partition] = max(expected, record.offset + 1)
        self._next = following
        return gaps

    def _gap(self, survivor: Record, lost: int) -> Gap:
        reason = f"{lost:,} messages expired unread from {survivor.topic}[{survivor.partition}]"
        log.warning("%s; add workers, or raise kafka_retention_days", reason)
        ended_at = datetime.fromtimestamp(survivor.timestamp, UTC)
        return Gap(source=EXPIRED, started_at=ended_at - self._segment, ended_at=ended_at, reason=reason)
