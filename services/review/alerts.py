"""Reviewing an alert, and the dossier that escalating it gives."""

from datetime import UTC, date, datetime, timedelta
from typing import Any, Literal

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, Select, func, insert, literal, select

from ...config import UserError
from ..errors import Conflict, NotFound
from ..figures.reports import Page, read_measures
from ..listings.posts import StoredPost, read_posts
from ..signals import alerts as signals
from ..signals.alerts import Alert, Kind
from ..signals.disproportionality import Disproportionality
from ..signals.trends import Trend, daily_people, latest_day, read_trend
from ..store import Store
from ..store.tables import alert_posts, alerts, dossier_posts, dossiers, model_sets, posts
from . import audit
from .changes import AlertDecision

State = Literal["open", "acknowledged", "escalated", "dismissed", "withdrawn", "all"]

_ACTIONS = {"open": "reopen", "acknowledged": "acknowledge", "dismissed": "dismiss", "escalated": "escalate"}


class AlertReport(Struct, kw_only=True):
    alert: Alert
    trend: Trend | None
    """Null for a serious report that has no concept."""
    measures: Disproportionality | None


class Evidence(Struct):
    role: Literal["counted", "same_author", "copy"]
    post: StoredPost


class Reviewed(Struct):
    alert: Alert
    dossier_id: int | None


class Frozen(AlertReport, kw_only=True):
    """An alert as it was escalated. It is stored, so a new field anywhere in it needs a default."""

    versions: list[dict[str, str]]
    """Each set of models that read one of its posts."""
    posts: int


class Dossier(Struct, kw_only=True):
    id: int
    escalated: Frozen
    evidence: Page[Evidence]
    """The posts that were behind it then, as they are now."""
    erased: int
    """How many of them have been erased since."""
    decisions: list[audit.Entry]
    """On the alert, and on this page's posts."""


def list_alerts(
    connection: Connection, state: State = "open", kind: Kind | None = None, offset: int = 0, limit: int = 50
) -> Page[Alert]:
    conditions = [alerts.c.kind == kind] if kind else []
    if state == "withdrawn":
        conditions.append(alerts.c.withdrawn)
    elif state != "all":
        conditions += [~alerts.c.withdrawn, alerts.c.review == state]
    return Page.of(
        signals.read_alerts(connection, *conditions, limit=limit + 1, offset=offset), offset, limit
    )


def find_alert(connection: Connection, alert_id: str) -> Alert:
    if alert := signals.read_alert(connection, alert_id):
        return alert
    raise NotFound("there is no such alert")


def read_report(connection: Connection, alert: Alert) -> AlertReport:
    trend = None
    if alert.concept_id:
        until = _last_day(connection, alert, 14)
        trend = read_trend(
            connection, alert.drug, alert.concept_id, dataset=alert.dataset, days=60, until=until
        )
    measures = read_measures(connection, alert.drug, alert.concept_id, alert.dataset)
    return AlertReport(alert=alert, trend=trend, measures=measures)


def recent_counts(connection: Connection, alert: Alert) -> dict[date, int]:
    """Four weeks of an alert's series, for a small chart."""
    if not alert.concept_id or not alert.last_at:
        return {}
    until = alert.last_at.date()
    return daily_people(connection, alert.drug, alert.concept_id, dataset=alert.dataset, days=28, until=until)


def read_evidence(connection: Connection, alert: Alert, offset: int = 0, limit: int = 20) -> Page[Evidence]:
    """A spike's posts are oldest first. A serious alert's are newest first, as a new report reopens it."""
    query = signals.evidence(alert.id)
    if alert.kind == "serious":
        query = query.order_by(None).order_by(posts.c.created_at.desc().nulls_last(), posts.c.key)
    return _evidence(connection, query, offset, limit)


def decide_alert(store: Store, alert_id: str, decision: AlertDecision, reviewer: str) -> Reviewed:
    """Raises Conflict if another decision or a new serious report has come since `decision.revision`."""
    if decision.review == "dismissed" and not decision.reason:
        raise UserError("a dismissal needs a reason")
    with store.write() as connection:
        before = find_alert(connection, alert_id)
        reason = decision.reason or None
        if not signals.review_alert(
            connection,
            alert_id,
            decision.review,
            revision=decision.revision,
            reviewer=reviewer,
            reason=reason,
        ):
            raise Conflict("this alert has changed since you loaded it; reload it, then decide")
        alert = find_alert(connection, alert_id)
        dossier_id = _freeze(connection, alert) if decision.review == "escalated" else None
        audit.record(
            connection,
            reviewer,
            _ACTIONS[decision.review],
            dataset=alert.dataset,
            alert_id=alert_id,
            before={"alert": alert.title, "review": before.review},
            after={"alert": alert.title, "review": alert.review},
            note=reason,
        )
    return Reviewed(alert, dossier_id)


def list_dossiers(connection: Connection, alert_id: str) -> list[int]:
    return list(
        connection.scalars(
            select(dossiers.c.id).where(dossiers.c.alert_id == alert_id).order_by(dossiers.c.id)
        )
    )


def read_dossier(connection: Connection, dossier_id: int, offset: int = 0, limit: int = 100) -> Dossier:
    contents = connection.scalar(select(dossiers.c.contents).where(dossiers.c.id == dossier_id))
    if contents is None:
        raise NotFound("there is no such dossier")
    frozen = msgspec.convert(contents, Frozen)
    own = dossier_posts.c.dossier_id == dossier_id
    query = select(dossier_posts.c.post_key, dossier_posts.c.role).where(own)
    query = query.join(posts, posts.c.key == dossier_posts.c.post_key)
    evidence = _evidence(
        connection, query.order_by(posts.c.created_at.nulls_last(), posts.c.key), offset, limit
    )
    entries = audit.read_trail(connection, alert_id=frozen.alert.id)
    entries += audit.read_trail(connection, post_keys=[item.post.key for item in evidence.items])
    return Dossier(
        id=dossier_id,
        escalated=frozen,
        evidence=evidence,
        erased=frozen.posts - connection.execute(select(func.count()).where(own)).scalar_one(),
        decisions=sorted(entries, key=lambda entry: entry.id),
    )


def _freeze(connection: Connection, alert: Alert) -> int:
    behind = alert_posts.c.alert_id == alert.id
    used = select(posts.c.model_set).join(alert_posts, alert_posts.c.post_key == posts.c.key).where(behind)
    versions = (
        select(model_sets.c.versions).where(model_sets.c.id.in_(used)).order_by(model_sets.c.first_used_at)
    )
    frozen = Frozen(
        **msgspec.structs.asdict(read_report(connection, alert)),
        versions=list(connection.scalars(versions)),
        posts=connection.execute(select(func.count()).where(behind)).scalar_one(),
    )
    new = insert(dossiers).values(alert_id=alert.id, dataset=alert.dataset, contents=frozen)
    dossier_id: int = connection.execute(new.returning(dossiers.c.id)).scalar_one()
    evidence = select(literal(dossier_id), alert_posts.c.post_key, alert_posts.c.role).where(behind)
    connection.execute(insert(dossier_posts).from_select(["dossier_id", "post_key", "role"], evidence))
    return dossier_id


def _evidence(connection: Connection, query: Select[Any], offset: int, limit: int) -> Page[Evidence]:
    roles = {row.post_key: row.role for row in connection.execute(query.offset(offset).limit(limit + 1))}
    return Page.of(
        [Evidence(roles[post.key], post) for post in read_posts(connection, list(roles))], offset, limit
    )


def _last_day(connection: Connection, alert: Alert, days_after: int) -> date:
    latest = latest_day(connection, alert.drug, alert.dataset) or datetime.now(UTC).date()
    if alert.last_at is None:
        return latest
    last = alert.last_at.date()
    return last + timedelta(min(days_after, max(0, (latest - last).days)))
