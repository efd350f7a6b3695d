"""Schema 0005: counting by post, and deliveries. The next detection makes the counts afresh."""

from datetime import UTC, datetime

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
    for table, column in (("drug_totals", "assumed"), ("drug_totals", "shared"), ("pair_totals", "shared")):
        op.add_column(table, sa.Column(column, sa.Integer(), nullable=False, server_default="0"))
    _reorder_daily_counts()
    _extend_alerts()
    _move_deliveries()


def _reorder_daily_counts() -> None:
    key, amounts = ["dataset", "day", "concept_id", "drug", "source"], ["posts", "people", "serious"]
    columns = ", ".join([*key, *amounts])
    op.execute(f"CREATE TEMPORARY TABLE old_counts AS SELECT {columns} FROM daily_counts")
    op.drop_table("daily_counts")
    op.create_table(
        "daily_counts",
        *(sa.Column(name, sa.Date() if name == "day" else sa.Text(), nullable=False) for name in key),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in amounts),
        sa.PrimaryKeyConstraint(*key, name="pk_daily_counts"),
        sqlite_with_rowid=False,
    )
    op.execute(f"INSERT INTO daily_counts ({columns}) SELECT {columns} FROM old_counts")
    op.execute("DROP TABLE old_counts")


def _extend_alerts() -> None:
    op.add_column("alerts", sa.Column("first_day", sa.Date()))
    op.add_column("alerts", sa.Column("last_day", sa.Date()))
    op.add_column("alerts", sa.Column("reviewed_people", sa.Integer()))
    op.add_column("alerts", sa.Column("withdrawn_because", sa.Text()))
    op.add_column("alert_posts", sa.Column("seen", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.drop_index("ix_alert_posts_dataset_day", "alert_posts")
    op.execute(
        "UPDATE alerts SET first_day = date(started_at), last_day = date(last_at) WHERE kind = 'spike'"
    )
    op.execute("UPDATE alerts SET reviewed_people = observed WHERE review <> 'open'")
    op.execute(
        "UPDATE alert_posts SET seen = true WHERE alert_id IN (SELECT id FROM alerts WHERE review <> 'open')"
    )


def _move_deliveries() -> None:
    deliveries = op.create_table(
        "deliveries",
        sa.Column("recipient", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("queued_at", _TIME, nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("next_attempt_at", _TIME, nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("sent_at", _TIME),
        sa.PrimaryKeyConstraint("recipient", "subject", name="pk_deliveries"),
    )
    op.create_index("ix_deliveries_state_next_attempt_at", "deliveries", ["state", "next_attempt_at"])
    now = datetime.now(UTC)
    tried = op.get_bind().exec_driver_sql(
        "SELECT id, episode, notified_episode, failed_attempts FROM alerts"
        " WHERE notified_episode >= episode OR failed_attempts > 0"
    )
    shared = {"recipient": "webhook_url", "queued_at": now, "next_attempt_at": now}
    rows = [
        {
            **shared,
            "subject": f"alert:{alert_id}-{episode}",
            "state": "sent" if notified >= episode else "waiting",
            "attempts": attempts,
        }
        for alert_id, episode, notified, attempts in tried
    ]
    op.bulk_insert(deliveries, rows)
    for column in ("notified_episode", "failed_attempts", "next_attempt_at"):
        op.execute(f"ALTER TABLE alerts DROP COLUMN {column}")
