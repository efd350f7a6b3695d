"""The people who use the page, and the record of what they did."""

from sqlalchemy import Column, Integer, Table, Text

from .base import FINDING, OUTLIVES_POST, PERSONAL, Json, Time, metadata

users = Table(
    "users",
    metadata,
    Column("name", Text, primary_key=True),
    Column("role", Text, nullable=False),  # viewer or reviewer
    Column("password", Text),  # a salted hash; NULL for a user who has only a token
    Column("created_at", Time, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("user_name", Text, nullable=False),
    Column("expires_at", Time),  # a browser's session ends; an API token does not
)

# Rows are only ever added. Erasing a post empties their copies of it, and keeps who did what, and when.
audit = Table(
    "audit",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Time, nullable=False),
    Column("actor", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("dataset", Text, nullable=False),
    Column("post_key", Text, index=True),
    Column("alert_id", Text, index=True),
    Column("before", Json, info=FINDING),
    Column("after", Json, info=FINDING),
    Column("phrase", Text, info=PERSONAL),
    Column("note", Text, info=PERSONAL),
    info=OUTLIVES_POST,
)

case_details = Table(
    "case_details",
    metadata,
    Column("post_key", Text, primary_key=True),
    Column("dose", Text, info=PERSONAL),
    Column("onset", Text, info=PERSONAL),
    Column("outcome", Text, info=PERSONAL),
)

muted_authors = Table(
    "muted_authors",
    metadata,
    Column("author", Text, primary_key=True),
    Column("dataset", Text, nullable=False),  # of the post that led to it; the author is muted in all
)

# An alert's figures at the moment it was escalated. It copies no post.
dossiers = Table(
    "dossiers",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("alert_id", Text, nullable=False, index=True),
    Column("dataset", Text, nullable=False),
    Column("contents", Json, nullable=False),
)

dossier_posts = Table(
    "dossier_posts",
    metadata,
    Column("dossier_id", Integer, primary_key=True),
    Column("post_key", Text, primary_key=True, index=True),
    Column("role", Text, nullable=False),
)
