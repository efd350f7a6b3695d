"""Counts, alerts and deliveries. The detection job derives the counts and the alerts from the posts.

An empty `drug` means all drugs together. A `concept_id` that starts with `group:` is a group of concepts, and
one that starts with `situation:` a special situation. `people` are distinct, as `figures/counts.py` defines
them; a day's leave out unconfirmed assumptions. Undated posts are counted under the day 0001-01-01.
"""

from sqlalchemy import BigInteger, Boolean, Column, Date, Float, Index, Integer, Table, Text, false

from .base import Json, Time, metadata

# See counted.py. Its key is no `post_key`, because an erased post must still be taken out of the counts.
changed_posts = Table(
    "changed_posts",
    metadata,
    Column("key", Text, primary_key=True),
    Column("dataset", Text, nullable=False),
    Column("place", BigInteger, nullable=False),
    Column("author", Text),  # in `before`
    Column("before", Text),  # what it added to the counts, as JSON
    Column("in_counts", Boolean, nullable=False),
)

# The reports that repeat another post's text.
copies = Table(
    "copies",
    metadata,
    Column("post_key", Text, primary_key=True),
    Column("original", Text, nullable=False, index=True),
    Column("echo", Boolean, nullable=False),  # a few words that another person may have written by chance
)

daily_volumes = Table(
    "daily_volumes",
    metadata,
    Column("dataset", Text, primary_key=True),
    Column("day", Date, primary_key=True),
    Column("source", Text, primary_key=True),
    Column("drug", Text, primary_key=True),
    Column("posts", Integer, nullable=False),
    Column("people", Integer, nullable=False),  # copies are included: they are part of the day's attention
    Index(None, "drug", "dataset", "day", "people"),
    sqlite_with_rowid=False,
)

# It has no index by series, which would double its size: name the days, and each is one step into the key.
daily_counts = Table(
    "daily_counts",
    metadata,
    Column("dataset", Text, primary_key=True),
    Column("day", Date, primary_key=True),
    Column("concept_id", Text, primary_key=True),
    Column("drug", Text, primary_key=True),
    Column("source", Text, primary_key=True),
    Column("posts", Integer, nullable=False),
    Column("people", Integer, nullable=False),
    Column("serious", Integer, nullable=False),  # posts
    sqlite_with_rowid=False,
)

daily_models = Table(
    "daily_models",
    metadata,
    Column("dataset", Text, primary_key=True),
    Column("day", Date, primary_key=True),
    Column("source", Text, primary_key=True),
    Column("model_set", Text, primary_key=True),
)

drug_totals = Table(
    "drug_totals",
    metadata,
    Column("drug", Text, primary_key=True),
    Column("dataset", Text, primary_key=True),
    Column("posts", Integer, nullable=False),
    Column("people", Integer, nullable=False),
    Column("assumed", Integer, nullable=False, server_default="0"),  # posts that do not name it
    Column("shared", Integer, nullable=False, server_default="0"),  # people whom an earlier-named dataset has
)

pair_totals = Table(
    "pair_totals",
    metadata,
    Column("drug", Text, primary_key=True),
    Column("concept_id", Text, primary_key=True),
    Column("dataset", Text, primary_key=True),
    Column("concept", Text, nullable=False),
    Column("posts", Integer, nullable=False),
    Column("people", Integer, nullable=False),
    Column("serious", Integer, nullable=False),
    Column("shared", Integer, nullable=False, server_default="0"),
    Index(None, "concept_id"),
    sqlite_with_rowid=False,
)

# Days that have been recounted, and not yet judged.
unjudged_days = Table(
    "unjudged_days",
    metadata,
    Column("dataset", Text, primary_key=True),
    Column("day", Date, primary_key=True),
)

# Each run of days found to be too high, as judged on its last day. Neighbouring rises are one episode.
rises = Table(
    "rises",
    metadata,
    Column("dataset", Text, primary_key=True),
    Column("drug", Text, primary_key=True),
    Column("concept_id", Text, primary_key=True),
    Column("last_day", Date, primary_key=True),
    Column("first_day", Date, nullable=False),
    Column("sources", Json, nullable=False),
    Column("expected", Float, nullable=False),
    Column("strength", Float, nullable=False),
    Index(None, "dataset", "last_day"),
)

alerts = Table(
    "alerts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),  # spike or serious
    Column("dataset", Text, nullable=False),
    Column("drug", Text, nullable=False),
    Column("concept_id", Text, nullable=False),  # empty for a serious report that has no concept
    Column("concept", Text),
    Column("started_at", Time),  # of the first report; NULL if none is dated
    Column("last_at", Time),
    Column("detected_on", Date),  # the first day on which a spike was strong enough
    Column("observed", Integer, nullable=False),
    Column("expected", Float),
    Column("strength", Float),  # -log10 of the chance of so many reports without a rise
    Column("posts", Integer, nullable=False),
    Column("most_posts", Integer, nullable=False),  # above `posts` once evidence is erased or rejected
    Column("sources", Json, nullable=False),
    Column("one_thread", Boolean, nullable=False),
    Column("changes", Json, nullable=False),  # the models that changed in its baseline or its days
    Column("withdrawn", Boolean, nullable=False),
    Column("raised_at", Time, nullable=False),  # by the clock
    Column("review", Text, nullable=False, default="open"),  # or acknowledged, dismissed, escalated
    Column("reviewer", Text),
    Column("reason", Text),
    Column("reviewed_at", Time),
    Column("revision", Integer, nullable=False, default=0),  # rises with whatever a reviewer must see first
    Column("episode", Integer, nullable=False, default=1),  # one more each time that it comes back
    Column("first_day", Date),  # a spike's days, which outlast its evidence
    Column("last_day", Date),
    Column("reviewed_people", Integer),  # `observed` when a person last decided
    Column("withdrawn_because", Text),
    Index(None, "drug", "concept_id"),
    Index(None, "withdrawn", "review", "last_at"),
)

alert_posts = Table(
    "alert_posts",
    metadata,
    Column("alert_id", Text, primary_key=True),
    Column("post_key", Text, primary_key=True, index=True),
    Column("dataset", Text, nullable=False),
    Column("day", Date, nullable=False),
    Column("role", Text, nullable=False),  # counted, same_author or copy
    Column("seen", Boolean, nullable=False, server_default=false()),  # a review of the alert has covered it
)

# One message that a recipient is owed, or has had. It holds no post's words.
deliveries = Table(
    "deliveries",
    metadata,
    Column("recipient", Text, primary_key=True),
    Column("subject", Text, primary_key=True),  # what it tells of, such as one episode of an alert
    Column("state", Text, nullable=False),  # waiting, sent, or failed for good
    Column("queued_at", Time, nullable=False),
    Column("attempts", Integer, nullable=False, default=0),  # that failed
    Column("next_attempt_at", Time, nullable=False),
    Column("error", Text),
    Column("sent_at", Time),
    Index(None, "state", "next_attempt_at"),
)
