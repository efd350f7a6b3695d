"""Schema 0005: counting by post, and deliveries. The next detection makes the counts afresh."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "changed_posts",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("dataset", sa.Text(), nullable=False),
        sa.Column("place", sa.BigInteger(), nullable=False),
        sa.Column("author", sa.Text()),
        sa.Column("before", sa.Text()),
        sa.Column("in_counts", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_changed_posts"),
    )
    op.create_table(
        "copies",
        sa.Column("post_key", sa.Text(), nullable=False),
        sa.Column("original", sa.Text(), nullable=False),
        sa.Column("echo", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("post_key", name="pk_copies"),
    )
    op.create_index("ix_copies_original", "copies", ["original"])
