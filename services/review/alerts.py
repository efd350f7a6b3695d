"""Reviewing an alert, and the dossier that escalating it gives."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from typing import Any, Literal

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Select, exists, func, insert, literal, select

from ...config import UserError
from ..errors import Conflict, NotFound
from ..figures.paging import BAD_CURSOR, Page
from ..figures.reports import read_measures
from ..listings.posts import StoredPost, read_posts
from ..signals import alerts as signals
from ..signals.alerts import Alert, Kind
from ..signals.disproportionality import Disproportionality
from ..signals.job import lock_job
from ..signals.series import to_date
from ..signals.trends import Trend, daily_people, latest_day, read_trend
from ..store import Store
from ..store.engines import chunks
from ..store.tables import alert_posts, alerts, dossier_posts, dossiers, model_sets, posts
from . import audit
from .changes import AlertDecision

State = Literal["open", "acknowledged", "escalated", "dismissed", "withdrawn", "all"]

_SMALL_CHART_DAYS = 28
_CHANGED = "this alert has changed"
_ACTIONS = {"open": "reopen", "acknowledged": "acknowledge", "dismissed": "dismiss", "escalated": "escalate"}


class AlertReport(Struct, kw_only=True):
    alert: Alert
    trend: Trend | None
    """Null for a serious report that has no concept."""
    measures: Disproportionality | None


class Evidence(Struct):
    role: Literal["counted", "same_author", "copy"]
    post: StoredPost
    ruled_out: bool = False
    """In a dossier: it is no longer behind the alert."""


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
    now: Alert
    """The alert as it stands today."""
    ruled_out: int
    """How many of its posts are still stored, and no longer behind the alert."""
    notices: list[str]
    """What a reader must know before trusting the figures."""


def list_alerts(
    connection: Connection,
    state: State = "open",
    kind: Kind | None = None,
    offset: int = 0,
    limit: int = 50,
    *,
    drug: str | None = None,
    concept_id: str | None = None,
    dataset: str | None = None,
    cursor: str | None = None,
) -> Page[Alert]:
    """Newest evidence first. `drug` is a generic name or a class."""
    wanted = {"kind": kind, "drug": drug, "concept_id": concept_id, "dataset": dataset}
    conditions = [alerts.c[name] == value for name, value in wanted.items() if value is not None]
    if state == "withdrawn":
        conditions.append(alerts.c.withdrawn)
    elif state != "all":
        conditions += [~alerts.c.withdrawn, alerts.c.review == state]
    if cursor:
        conditions.append(_after(cursor, alerts.c.last_at, alerts.c.id, newest_first=True))
    page = Page.of(
        signals.read_alerts(connection, *conditions, limit=limit + 1, offset=offset), offset, limit
    )
    if page.next:
        page.cursor = _cursor(page.items[-1].last_at, page.items[-1].id)
    return page


def find_alert(connection: Connection, alert_id: str) -> Alert:
    if alert := signals.read_alert(connection, alert_id):
        return alert
    raise NotFound("there is no such alert")


def read_report(connection: Connection, alert: Alert) -> AlertReport:
    trend = None
    if alert.concept_id:
        until = _last_day(connection, alert, 14)
        length = (until - alert.started_at.date()).days if alert.kind == "spike" and alert.started_at else 0
        days = max(60, 3 * length)  # a slow rise shows only beside the months before it
        trend = read_trend(
            connection, alert.drug, alert.concept_id, dataset=alert.dataset, days=days, until=until
        )
    measures = read_measures(connection, alert.drug, alert.concept_id, alert.dataset)
    return AlertReport(alert=alert, trend=trend, measures=measures)


def recent_counts(connection: Connection, alert: Alert) -> dict[date, int]:
    """People on each of an alert's last days, for a small chart. A serious alert counts its own reports."""
    if not alert.concept_id or not alert.last_at or not alert.started_at:
        return {}
    until = alert.last_at.date()
    if alert.kind == "spike":
        days = max(_SMALL_CHART_DAYS, 2 * (until - alert.started_at.date()).days)
        return daily_people(
            connection, alert.drug, alert.concept_id, dataset=alert.dataset, days=days, until=until
        )
    shown = [to_date(until.toordinal() - back) for back in reversed(range(_SMALL_CHART_DAYS))]
    link = alert_posts.c
    query = select(link.day, func.count(func.coalesce(posts.c.author, posts.c.key).distinct()))
    query = query.join_from(alert_posts, posts, posts.c.key == link.post_key).group_by(link.day)
    found = connection.execute(
        query.where(link.alert_id == alert.id, link.role != "copy", link.day >= shown[0])
    )
    people = dict(found.all())
    return {day: people.get(day, 0) for day in shown}


def read_evidence(
    connection: Connection, alert: Alert, offset: int = 0, limit: int = 20, *, cursor: str | None = None
) -> Page[Evidence]:
    """A spike's posts are oldest first. A serious alert's are newest first, as a new report reopens it."""
    query, newest_first = signals.evidence(alert.id), alert.kind == "serious"
    if newest_first:
        query = query.order_by(None).order_by(posts.c.created_at.desc().nulls_last(), posts.c.key)
    if cursor:
        query = query.where(_after(cursor, posts.c.created_at, posts.c.key, newest_first=newest_first))
    return _evidence(connection, query, offset, limit)


def decide_alert(store: Store, alert_id: str, decision: AlertDecision, reviewer: str) -> Reviewed:
    """Raises Conflict if it is withdrawn, or if a decision or more people have come since `revision`."""
    if decision.review == "dismissed" and not decision.reason:
        raise UserError("a dismissal needs a reason")
    with store.write() as connection:
        lock_job(connection)
        before = find_alert(connection, alert_id)
        if before.state == "withdrawn":
            raise Conflict(f"{_CHANGED}: it was withdrawn, so there is nothing to decide")
        reason = decision.reason or None
        if not signals.review_alert(
            connection,
            alert_id,
            decision.review,
            revision=decision.revision,
            reviewer=reviewer,
            reason=reason,
        ):
            now = f"it is now {before.review}, with {_people(before.observed)}"
            raise Conflict(f"{_CHANGED} since you loaded it: {now}; look at it again, then decide")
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


def read_dossier(
    connection: Connection, dossier_id: int, offset: int = 0, limit: int | None = 100
) -> Dossier:
    """No `limit` gives every post."""
    contents = connection.scalar(select(dossiers.c.contents).where(dossiers.c.id == dossier_id))
    if contents is None:
        raise NotFound("there is no such dossier")
    frozen = msgspec.convert(contents, Frozen)
    own = dossier_posts.c.dossier_id == dossier_id
    query = select(dossier_posts.c.post_key, dossier_posts.c.role).where(own)
    query = query.join(posts, posts.c.key == dossier_posts.c.post_key)
    query = query.order_by(posts.c.created_at.nulls_last(), posts.c.key)
    evidence = _evidence(connection, query, offset, limit or frozen.posts)
    still = exists().where(
        alert_posts.c.alert_id == frozen.alert.id, alert_posts.c.post_key == dossier_posts.c.post_key
    )
    ruled_out = set(connection.scalars(select(dossier_posts.c.post_key).where(own, ~still)))
    for item in evidence.items:
        item.ruled_out = item.post.key in ruled_out
    entries = audit.read_trail(connection, alert_id=frozen.alert.id)
    for items in chunks(evidence.items):
        entries += audit.read_trail(connection, post_keys=[item.post.key for item in items])
    now = find_alert(connection, frozen.alert.id)
    erased = frozen.posts - connection.execute(select(func.count()).where(own)).scalar_one()
    return Dossier(
        id=dossier_id,
        escalated=frozen,
        evidence=evidence,
        erased=erased,
        decisions=sorted({entry.id: entry for entry in entries}.values(), key=lambda entry: entry.id),
        now=now,
        ruled_out=len(ruled_out),
        notices=list(_notices(frozen, now, erased, len(ruled_out))),
    )


def _notices(frozen: Frozen, now: Alert, erased: int, ruled_out: int) -> Iterator[str]:
    if now.state == "withdrawn":
        yield f"This alert has been withdrawn since it was escalated. {now.withdrawn_because or ''}".strip()
    for count, fate in ((erased, "erased"), (ruled_out, "ruled out")):
        if count:
            some = f"{count} of its {frozen.posts} post{'s' * (frozen.posts != 1)}"
            since = f"Since escalation, {some} {'has' if count == 1 else 'have'} been {fate}."
            yield f"Evidence was {fate}. {since} The figures still include them."
    if now.observed != frozen.alert.observed:
        people = _people(now.observed)
        yield f"The alert now counts {people}, where it counted {frozen.alert.observed} at escalation."


def _people(count: int) -> str:
    return f"{count} {'person' if count == 1 else 'people'}"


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
    page = Page.of(
        [Evidence(roles[post.key], post) for post in read_posts(connection, list(roles))], offset, limit
    )
    if page.next:
        page.cursor = _cursor(page.items[-1].post.created_at, page.items[-1].post.key)
    return page


def _cursor(moment: datetime | None, key: str) -> str:
    return f"{moment.replace(tzinfo=None).isoformat() if moment else ''}_{key}"


def _after(
    cursor: str, time: ColumnElement[datetime], key: ColumnElement[str], *, newest_first: bool
) -> ColumnElement[bool]:
    """The rows that follow a cursor's own, which may be gone. The undated come last."""
    stamp, found, last_key = cursor.partition("_")
    try:
        moment = datetime.fromisoformat(stamp).replace(tzinfo=UTC) if stamp else None
    except ValueError:
        found = ""
    if not found or not last_key.isprintable():
        raise UserError(BAD_CURSOR)
    if moment is None:
        return time.is_(None) & (key > last_key)
    further = time < moment if newest_first else time > moment
    return further | time.is_(None) | ((time == moment) & (key > last_key))


def _last_day(connection: Connection, alert: Alert, days_after: int) -> date:
    latest = latest_day(connection, alert.drug, alert.dataset) or datetime.now(UTC).date()
    if alert.last_at is None:
        return latest
    last = alert.last_at.date()
    return last + timedelta(min(days_after, max(0, (latest - last).days)))
