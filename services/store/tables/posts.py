"""Posts and what was found in them.

`post_drugs` and `findings` repeat the post's time, origin and digests, so that counts need no join.
No key comes from a sequence, so the same input gives the same rows whichever runner wrote them.
"""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Date, Float, Index, Integer, Table, Text

from .base import PERSONAL, Json, Time, metadata


def _counting_columns() -> list[Column[Any]]:
    return [
        Column("source", Text, nullable=False),  # empty for a post without one
        Column("dataset", Text, nullable=False),  # empty for live posts and unnamed archives
        Column("day", Date),  # of created_at, in UTC; an undated post is in no trend
        Column("author", Text),  # a pseudonym
        Column("thread", Text),  # a pseudonym
        Column("wording", Text, nullable=False),  # a digest that copies of a text share
    ]


posts = Table(
    "posts",
    metadata,
    Column("key", Text, primary_key=True),
    Column("post_id", Text, index=True, info=PERSONAL),
    *_counting_columns(),
    Column("created_at", Time),
    Column("revised_at", Time),
    Column("stored_at", Time, nullable=False),
    Column("expired", Boolean, nullable=False),  # retention has emptied the personal columns
    Column("withheld", Boolean, nullable=False),  # they were never filled
    Column("lang", Text),
    Column("assumed_drug", Text),
    Column("drug_confirmed", Boolean, nullable=False),
    Column("tags", Json, nullable=False),
    Column("model_set", Text, nullable=False),
    Column("url", Text, info=PERSONAL),
    Column("mentions", Json, info=PERSONAL),  # each drug as written, with its offsets
    Column("text", Text, info=PERSONAL),
    Index(None, "author"),
    Index(None, "dataset", "source", "day"),
    Index(None, "expired", "stored_at"),
)

# One row for each post and drug, with or without a reaction: the volume that counts are judged against.
post_drugs = Table(
    "post_drugs",
    metadata,
    Column("post_key", Text, primary_key=True),
    Column("drug", Text, primary_key=True),
    Column("brand", Text),
    Column("assumed", Boolean, nullable=False),
    Column("in_trends", Boolean, nullable=False),  # dated, and not an assumption that nobody confirmed
    *_counting_columns(),
    Index(None, "drug", "day"),
    Index(None, "dataset", "source", "day"),
    sqlite_with_rowid=False,
)

# One row for each reaction, of any status, and suspect drug. Reviewers' decisions are already applied.
findings = Table(
    "findings",
    metadata,
    Column("post_key", Text, primary_key=True),
    Column("start", Integer, primary_key=True),
    Column("end", Integer, primary_key=True),
    Column("drug", Text, primary_key=True),  # empty for a reaction that has no suspect
    Column("brand", Text),
    Column("attribution", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("review", Text, nullable=False),  # unreviewed, reopened, confirmed, rejected or muted
    Column("counted", Boolean, nullable=False),  # reported, and neither rejected nor muted
    Column("in_trends", Boolean, nullable=False),  # counted, dated, and not an unconfirmed assumption
    Column("concept_id", Text),
    Column("concept", Text),
    Column("serious", Boolean, nullable=False),
    Column("difficult", Boolean, nullable=False),
    Column("score", Float, nullable=False),
    Column("confidence", Float, nullable=False),
    Column("created_at", Time),
    *_counting_columns(),
    Column("text", Text, info=PERSONAL),
    Column("cue", Text, info=PERSONAL),
    Column("hard_terms", Json, info=PERSONAL),
    Column("candidates", Json, nullable=False),
    Index(None, "drug", "concept_id", "counted", "created_at"),  # a drug's and a pair's pages
    Index(None, "concept_id", "counted", "created_at"),  # a concept across drugs
    Index(None, "counted", "review", "serious", "created_at", "post_key"),  # what has been reviewed
    Index(None, "counted", "serious", "created_at", "post_key"),  # the review queue
    Index(None, "drug", "counted", "serious", "created_at", "post_key"),  # and one drug's
    Index(None, "dataset", "source", "day"),  # recounting a changed day
)

model_sets = Table(
    "model_sets",
    metadata,
    Column("id", Text, primary_key=True),  # a digest of the versions
    Column("versions", Json, nullable=False),
    Column("first_used_at", Time, nullable=False),
)

# The days whose counts are stale. Every change gives its day a new `mark`.
changed_days = Table(
    "changed_days",
    metadata,
    Column("dataset", Text, primary_key=True),
    Column("source", Text, primary_key=True),
    Column("day", Date, primary_key=True),
    Column("mark", BigInteger, nullable=False),
)

tombstones = Table(
    "tombstones",
    metadata,
    Column("key", Text, primary_key=True),  # a post's key or an author's pseudonym
    Column("kind", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("revised_at", Time, nullable=False),  # revisions up to this time are kept out
    Column("permanent", Boolean, nullable=False),  # false while it has matched nothing, so it may expire
    Column("stored_at", Time, nullable=False),
    Index(None, "permanent", "stored_at"),
)
