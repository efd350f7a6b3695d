"""What people have decided."""

from sqlalchemy import Boolean, Column, Integer, Table, Text

from .base import PERSONAL, Json, Time, metadata

# The standing decision on a span. It states the whole result, so it holds whatever a later model finds:
# it replaces the reactions that overlap it, or adds one where there is none.
decisions = Table(
    "decisions",
    metadata,
    Column("post_key", Text, primary_key=True),
    Column("start", Integer, primary_key=True),
    Column("end", Integer, primary_key=True),
    Column("verdict", Text, nullable=False),  # confirmed or rejected
    Column("concept_id", Text),
    Column("concept", Text),
    Column("serious", Boolean, nullable=False),
    Column("drugs", Json, nullable=False),
    Column("reason", Text, info=PERSONAL),
    Column("reviewer", Text, nullable=False),
    Column("decided_at", Time, nullable=False),
    Column("reopened", Boolean, nullable=False, default=False),  # the post was edited, so it no longer holds
)
