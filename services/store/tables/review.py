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
    Column("llt_code", Text),  # the MedDRA term that the reviewer chose, if not the concept's own
    Column("serious", Boolean, nullable=False),
    Column("drugs", Json, nullable=False),
    Column("reason", Text, info=PERSONAL),
    Column("reviewer", Text, nullable=False),
    Column("decided_at", Time, nullable=False),
    Column("reopened", Boolean, nullable=False, default=False),  # the post was edited, so it no longer holds
)

# The standing decision on a whole post. Where a column is NULL, the models' answer holds.
assessments = Table(
    "assessments",
    metadata,
    Column("post_key", Text, primary_key=True),
    Column("seriousness", Json),
    Column("reactions_serious", Boolean),  # for the reports that have no decision of their own
    Column("situations", Json),
    Column("reviewer", Text, nullable=False),
    Column("decided_at", Time, nullable=False),
    Column("reopened", Boolean, nullable=False, default=False),
)

# A post's decisions as they stood before each change, so that it can be taken back.
undo_steps = Table(
    "undo_steps",
    metadata,
    Column("post_key", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("reviewer", Text, nullable=False),
    Column("before", Json, info=PERSONAL),
)
