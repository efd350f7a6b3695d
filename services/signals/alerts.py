"""Reading alerts and their evidence, and recording a review."""

from datetime import UTC, date, datetime, timedelta
from typing import Any, Literal, get_args

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Select, func, select, update

from ..store.engines import chunks
from ..store.erasure import DEMO
from ..store.tables import alert_posts, alerts, posts
from ..vocabulary.labels.status import LabelStatus, read_labels

Kind = Literal["spike", "serious"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Review = Literal["open", "acknowledged", "dismissed", "escalated"]

FRESH = timedelta(hours=72)
"""Older evidence notifies nobody."""

IS_OPEN: ColumnElement[bool] = ~alerts.c.withdrawn & (alerts.c.review == "open")
MAY_NOTIFY = IS_OPEN & (alerts.c.dataset != DEMO) & alerts.c.last_at.is_not(None)


class Alert(Struct, kw_only=True):
    """One episode of a spike, or the serious reports of one drug and concept."""

    id: str
    kind: Kind
    drug: str | None
    """A generic name or a class. None for a rise across all drugs, or a serious report that blames none."""
    concept_id: str | None
    """A spike's may also start with `group:` or `situation:`."""
    concept: str | None
    started_at: datetime | None
    last_at: datetime | None
    detected_on: date | None
    observed: int
    """Different people, without copies."""
    expected: float | None
    strength: float | None
    """-log10 of the chance of so many reports without a rise."""
    state: Review | Literal["withdrawn"]
    review: Review
    """Kept while the alert is withdrawn, in case it holds again."""
    label: LabelStatus
    label_source: str | None
    label_date: date | None
    posts: int
    posts_removed: int
    """How far erasures, rejections and re-judging have shrunk the evidence."""
    posts_withheld: int
    """Posts of which no evidence was kept, because their source's terms forbid it."""
    one_thread: bool
    changes: list[str]
    dataset: str
    sources: list[str]
    raised_at: datetime
    episode: int
    revision: int
    reviewer: str | None
    reason: str | None
    reviewed_at: datetime | None
    withdrawn_because: str | None = None

    @property
    def title(self) -> str:
        return title_of(self.kind, self.drug, self.concept)

    def link(self, public_url: str) -> str:
        return f"{public_url.rstrip('/')}/alerts/{self.id}"


def title_of(kind: Kind, drug: str | None, concept: str | None) -> str:
    drug = drug or ("all drugs" if kind == "spike" else "no suspect drug")
    return f"{concept or 'Uncoded reaction'} with {drug}"


def read_alerts(
    connection: Connection,
    *conditions: ColumnElement[bool],
    limit: int | None = None,
    offset: int = 0,
    spikes_first: bool = False,
) -> list[Alert]:
    """The alerts that meet conditions on the `alerts` table, such as IS_OPEN, newest evidence first."""
    query = select(alerts).where(*conditions).order_by(*[alerts.c.kind != "spike"] * spikes_first)
    query = query.order_by(alerts.c.last_at.desc().nulls_last(), alerts.c.id)
    rows = connection.execute(query.limit(limit).offset(offset)).mappings().all()
    labels = read_labels(connection, ((row["drug"], row["concept_id"]) for row in rows))
    withheld = _count_withheld(connection, [row["id"] for row in rows])
    found = []
    for row in rows:
        label = labels[row["drug"], row["concept_id"]]
        fields = {name: row[name] for name in Alert.__struct_fields__ if name in row}
        fields.update(
            drug=row["drug"] or None,
            concept_id=row["concept_id"] or None,
            state="withdrawn" if row["withdrawn"] else row["review"],
            posts_removed=row["most_posts"] - row["posts"],
            posts_withheld=withheld.get(row["id"], 0),
        )
        found.append(Alert(**fields, label=label.status, label_source=label.source, label_date=label.dated))
    return found


def _count_withheld(connection: Connection, alert_ids: list[str]) -> dict[str, int]:
    query = (
        select(alert_posts.c.alert_id, func.count())
        .join_from(alert_posts, posts, posts.c.key == alert_posts.c.post_key)
        .where(posts.c.withheld)
        .group_by(alert_posts.c.alert_id)
    )
    return {
        alert_id: count
        for chunk in chunks(alert_ids)
        for alert_id, count in connection.execute(query.where(alert_posts.c.alert_id.in_(chunk)))
    }


def read_alert(connection: Connection, alert_id: str) -> Alert | None:
    return next(iter(read_alerts(connection, alerts.c.id == alert_id)), None)


def count_open(connection: Connection, *conditions: ColumnElement[bool]) -> dict[Kind, int]:
    query = select(alerts.c.kind, func.count()).where(IS_OPEN, *conditions).group_by(alerts.c.kind)
    return dict.fromkeys(KINDS, 0) | {row[0]: row[1] for row in connection.execute(query)}


def evidence(alert_id: str) -> Select[Any]:
    """The posts behind an alert, oldest first: `post_key`, `post_id`, `created_at`, `source`, `url`, `role`.

    The role is `counted`, `same_author` or `copy`. `load_documents` gives the posts themselves.
    """
    return (
        select(alert_posts.c.post_key, *posts.c["post_id", "created_at", "source", "url"], alert_posts.c.role)
        .join_from(alert_posts, posts, posts.c.key == alert_posts.c.post_key)
        .where(alert_posts.c.alert_id == alert_id)
        .order_by(posts.c.created_at.nulls_last(), posts.c.key)
    )


def review_alert(
    connection: Connection,
    alert_id: str,
    review: Review,
    *,
    revision: int,
    reviewer: str,
    reason: str | None = None,
) -> bool:
    """Record a decision on the revision that the reviewer saw. False means that it has changed since."""
    decided = (
        update(alerts)
        .where(alerts.c.id == alert_id, alerts.c.revision == revision)
        .values(review=review, reviewer=reviewer, reason=reason, reviewed_at=datetime.now(UTC))
        .values(revision=revision + 1, reviewed_people=alerts.c.observed)
    )
    if not connection.execute(decided).rowcount:
        return False
    connection.execute(
        update(alert_posts).where(alert_posts.c.alert_id == alert_id).values(seen=review != "open")
    )
    return True
