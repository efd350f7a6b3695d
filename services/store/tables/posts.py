"""Posts and what was found in them.

`posts` holds the models' answer, which no decision changes. `post_drugs`, `findings` and `post_flags` are
made from it and the decisions. They repeat the post's day, origin and author, so that counts need no join.
No key comes from a sequence, so the same input gives the same rows whichever runner wrote them.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    Float,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    text,
)

from .base import PERSONAL, Json, Time, metadata

_REVIEWED = text("review <> 'unreviewed'")  # SQLite uses this index only for a query that says the same


def _counting_columns() -> list[Column[Any]]:
    return [
        Column("source", Text, nullable=False),  # empty for a post without one
        Column("dataset", Text, nullable=False),  # empty for live posts and unnamed archives
        Column("day", Date),  # of created_at, in UTC; an undated post is in no trend
        Column("author", Text),  # a pseudonym
    ]


posts = Table(
    "posts",
    metadata,
    Column("key", Text, primary_key=True),
    Column("post_id", Text, index=True, info=PERSONAL),
    *_counting_columns(),
    Column("thread", Text),  # a pseudonym
    Column("wording", Text, nullable=False),  # a digest that copies of a text share
    Column("created_at", Time),
    Column("revised_at", Time),
    Column("stored_at", Time, nullable=False),
    Column("expired", Boolean, nullable=False),  # retention has emptied the personal columns
    Column("withheld", Boolean, nullable=False),  # they were never filled
    Column("lang", Text),
    Column("assumed_drug", Text),
    Column("drug_confirmed", Boolean, nullable=False),
    Column("model_set", Text, nullable=False),
    # These four have the decisions applied.
    Column("tags", Json, nullable=False),
    Column("seriousness", Json, nullable=False),
    Column("possibly_serious", Boolean, nullable=False),
    Column("excluded", Integer, nullable=False),  # the mentions that are no report, and have no decision
    Column("answer", LargeBinary, nullable=False),  # with `words`, see answers.py
    Column("words", LargeBinary, info=PERSONAL),
    Column("url", Text, info=PERSONAL),
    Column("condition", Text, info=PERSONAL),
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
    Column("role", Text),  # as the models read it
    Column("suspect", Boolean, nullable=False),  # with the decisions applied
    Column("counted", Boolean, nullable=False),  # its author is not muted
    Column("in_trends", Boolean, nullable=False),  # counted, dated, and not an unconfirmed assumption
    *_counting_columns(),
    Index(None, "drug", "day"),
    sqlite_with_rowid=False,
)

# One row for each reaction and suspect drug. A mention that is no report has none until it is decided on.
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
    Column("confidence", Float, nullable=False),
    Column("place", BigInteger, nullable=False),  # see places.py
    *_counting_columns(),
    Index(None, "drug", "concept_id", "counted", "place"),  # a drug's and a pair's pages
    Index(None, "concept_id", "counted", "place"),  # a concept across drugs
    Index(None, "review", "counted", "serious", "place", sqlite_where=_REVIEWED, postgresql_where=_REVIEWED),
    Index(None, "counted", "serious", "place"),  # the review queue
    Index(None, "drug", "counted", "serious", "place"),  # and one drug's
)

# One row for each suspect drug and each thing that holds for a whole post, with or without a reaction.
post_flags = Table(
    "post_flags",
    metadata,
    Column("post_key", Text, primary_key=True),
    # A criterion, a situation, `serious` for any criterion, `possibly_serious` or `muted`
    Column("kind", Text, primary_key=True),
    Column("drug", Text, primary_key=True),  # empty for a post that has no suspect
    Column("brand", Text),
    Column("serious", Boolean, nullable=False),  # the post has a serious event with this drug
    Column("review", Text, nullable=False),  # unreviewed, reopened, confirmed (assessed) or muted
    Column("counted", Boolean, nullable=False),
    Column("in_trends", Boolean, nullable=False),
    Column("created_at", Time),
    Column("place", BigInteger, nullable=False),
    *_counting_columns(),
    Index(None, "kind", "place"),
    Index(None, "kind", "drug", "place"),
)

model_sets = Table(
    "model_sets",
    metadata,
    Column("id", Text, primary_key=True),  # a digest of the versions
    Column("versions", Json, nullable=False),
    Column("first_used_at", Time, nullable=False),
)

# The stored answers name concepts by id alone.
concept_names = Table(
    "concept_names",
    metadata,
    Column("model_set", Text, primary_key=True),
    Column("concept_id", Text, primary_key=True),
    Column("concept", Text, nullable=False),
    sqlite_with_rowid=False,
)

# The days that a source's gap has touched, to be judged again. Every change gives its day a new `mark`.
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
    Column("owner", Text),  # a digest of the post's author, which lets in another's post with the same id
    Column("permanent", Boolean, nullable=False),  # false while it has matched nothing, so it may expire
    Column("stored_at", Time, nullable=False),
    Index(None, "permanent", "stored_at"),
)

# The posts whose source and id an earlier post had already. See namesakes.py.
namesakes = Table(
    "namesakes",
    metadata,
    Column("post_key", Text, primary_key=True),
    Column("first_key", Text, nullable=False, index=True),
)

# What a platform last said of an account. A hidden one's posts have no rows but those in `posts`.
account_states = Table(
    "account_states",
    metadata,
    Column("author", Text, primary_key=True),
    Column("hidden", Boolean, nullable=False),
    Column("changed_at", Time, nullable=False),
    Column("stored_at", Time, nullable=False),
)
