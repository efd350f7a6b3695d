"""The state of the pipeline itself."""

from sqlalchemy import BigInteger, Boolean, Column, Table, Text

from ....streams.messages import OUTCOMES
from .base import Time, metadata

properties = Table(
    "properties",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("command", Text, nullable=False),
    Column("dataset", Text, nullable=False),
    Column("started_at", Time, nullable=False),
    Column("last_batch_at", Time, nullable=False, index=True),
    Column("ended", Text),  # finished, interrupted or failed; NULL while running, or if killed
    *(Column(outcome, BigInteger, nullable=False) for outcome in OUTCOMES),
)

sources = Table(
    "sources",
    metadata,
    Column("source", Text, primary_key=True),
    Column("cursor", Text),
    Column("last_event_at", Time, nullable=False),
)

gaps = Table(
    "gaps",
    metadata,
    Column("source", Text, primary_key=True),
    Column("started_at", Time, primary_key=True),
    Column("ended_at", Time, nullable=False),
    Column("reason", Text, nullable=False),
)

dead_letters = Table(
    "dead_letters",
    metadata,
    Column("id", Text, primary_key=True),
    Column("origin", Text, nullable=False),
    Column("line", BigInteger),
    Column("reason", Text, nullable=False),
    Column("retryable", Boolean, nullable=False),
    Column("dataset", Text, nullable=False),
    Column("post_key", Text, index=True),
    Column("post_id", Text),
    Column("author", Text, index=True),
    Column("stored_at", Time, nullable=False, index=True),
    Column("raw", Text, nullable=False),
)
