"""The inbox's endings, the cases and the screening log.

No table of a case has a `post_key` column: a case is a record, and outlives its posts.
"""

from sqlalchemy import Boolean, Column, Date, Index, Integer, Table, Text

from .base import OUTLIVES_POST, PERSONAL, Json, Time, metadata

# The inbox itself is a query. An item leaves it while one of these holds.
inbox_endings = Table(
    "inbox_endings",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("post_key", Text, nullable=False, index=True),
    Column("dataset", Text, nullable=False),
    Column("revised_at", Time),  # of the post as it was read; an edit brings the item back
    Column("serious", Boolean, nullable=False),  # and so does turning serious
    Column("ending", Text, nullable=False),  # case, not_a_case or duplicate
    Column("reason", Text),
    Column("case_id", Text),
    Column("note", Text, info=PERSONAL),
    Column("reviewer", Text, nullable=False),
    Column("ended_at", Time, nullable=False, index=True),
    Column("waited_s", Integer, nullable=False),
    info=OUTLIVES_POST,
)

# `contents` is the record. The columns before it repeat what lists show and sort by.
cases = Table(
    "cases",
    metadata,
    Column("id", Text, primary_key=True),
    Column("dataset", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("owner", Text),
    Column("day_zero", Date, nullable=False),
    Column("due", Date, nullable=False),
    Column("serious", Boolean, nullable=False),
    Column("valid", Boolean, nullable=False),
    Column("ready", Boolean, nullable=False),
    Column("drugs", Json, nullable=False),
    Column("reactions", Json, nullable=False),
    Column("version", Integer, nullable=False),
    Column("contents", Json, nullable=False),
    Index(None, "state", "due"),
)

# A case's own copy of each post, or revision of one, that it rests on.
case_sources = Table(
    "case_sources",
    metadata,
    Column("case_id", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("dataset", Text, nullable=False),
    Column("key", Text, nullable=False, index=True),
    Column("post_id", Text, index=True),
    Column("source", Text, nullable=False),
    Column("author", Text, index=True),
    Column("url", Text),
    Column("created_at", Time),
    Column("revised_at", Time),
    Column("received_on", Date, nullable=False, index=True),
    Column("version", Integer, nullable=False),  # of the case, once this was added
    Column("text", Text),
)

# Each change with its values. The audit trail names the same changes, without any words of the case.
case_events = Table(
    "case_events",
    metadata,
    Column("case_id", Text, primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("dataset", Text, nullable=False),
    Column("at", Time, nullable=False),
    Column("actor", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("changes", Json, nullable=False),
    Column("note", Text),
)

case_exports = Table(
    "case_exports",
    metadata,
    Column("case_id", Text, primary_key=True),
    Column("batch", Text, primary_key=True),
    Column("dataset", Text, nullable=False),
    Column("at", Time, nullable=False, index=True),
    Column("actor", Text, nullable=False),
    Column("format", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("draft", Boolean, nullable=False),
    Column("due", Date),  # if this export stopped the clock
)

sample_checks = Table(
    "sample_checks",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("post_key", Text, nullable=False, index=True),
    Column("dataset", Text, nullable=False),
    Column("kind", Text, nullable=False),  # excluded or empty
    Column("found", Text, nullable=False),  # nothing, reaction, situation or serious
    Column("reviewer", Text, nullable=False),
    Column("checked_at", Time, nullable=False, index=True),
    info=OUTLIVES_POST,
)

sign_offs = Table(
    "sign_offs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("dataset", Text, nullable=False),
    Column("since", Date, nullable=False),
    Column("until", Date, nullable=False),
    Column("reviewer", Text, nullable=False),
    Column("signed_at", Time, nullable=False),
    Column("note", Text),
    Column("figures", Json, nullable=False),  # as they were signed
)
