"""One report of a serious event is enough: each watched drug and concept has one alert.

It leans to recall: undated posts, assumed drugs and events without a concept all count. The alert follows
the inbox. It is open while a report waits that no one has dealt with, there or on the alert itself.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, exists, select

from ..cases.endings import is_ended, read_endings
from ..store.counted import Change, Counted
from ..store.engines import among
from ..store.erasure import DEMO
from ..store.tables import alert_posts, alerts, copies, posts
from .episodes import add_evidence, record, reopening, save_alert, update_alert, withdraw
from .evidence import Evidence, Report, read_reports
from .series import QUIET_DAYS

_Pair = tuple[str, str, str]
"""A dataset, a drug and a concept."""

_FEW_POSTS = 100  # a larger alert is added to, and not read again


@dataclass
class _Touched:
    """What some changes do to one alert."""

    concept: str | None = None
    reports: set[str] = field(default_factory=set)
    """The changed posts that belong in it."""
    linked: set[str] = field(default_factory=set)
    """Those that are in it."""
    altered: bool = False
    """Something that it had counted has changed or gone."""


def update_serious(
    connection: Connection, changes: Sequence[Change], watches: Callable[[str], bool], now: datetime
) -> None:
    """Bring the serious alerts in line with these posts, and with their items in the inbox."""
    touched: dict[_Pair, _Touched] = defaultdict(_Touched)
    unwatched = set()
    for change in changes:
        for pair, concept in _serious_pairs(change.after):
            if pair[0] == DEMO or not pair[1] or watches(pair[1]):
                touched[pair].concept = concept
                touched[pair].reports.add(change.key)
            else:
                unwatched.add(pair)
        if change.before != change.after or not change.in_counts:
            for pair, _ in _serious_pairs(change.before):
                touched[pair].altered = True
    fresh = {change.key for change in changes if not change.in_counts}
    links = select(alert_posts.c.post_key, *alerts.c["dataset", "drug", "concept_id", "kind"])
    links = links.join_from(alert_posts, alerts, alerts.c.id == alert_posts.c.alert_id)
    for key, dataset, drug, concept_id, kind in connection.execute(
        links.where(among(connection, alert_posts.c.post_key, (change.key for change in changes)))
    ):
        if kind == "serious":
            touched[dataset, drug, concept_id].linked.add(key)
            touched[dataset, drug, concept_id].altered |= key in fresh
    if not touched:
        return

    own = select(alerts).where(among(connection, alerts.c.drug, {drug for _, drug, _ in touched}))
    own = own.where(among(connection, alerts.c.concept_id, {concept for _, _, concept in touched}))
    standing = {(r.dataset, r.drug, r.concept_id): r for r in connection.execute(own) if r.kind == "serious"}
    keys = {key for each in touched.values() for key in each.reports}
    reports = {
        report.key: report for report in read_reports(connection, among(connection, posts.c.key, keys))
    }
    ended = read_endings(connection, keys).keys()
    for pair, each in sorted(touched.items()):
        old = standing.get(pair)
        added = [reports[key] for key in sorted(each.reports - each.linked)]
        news = [report for report in added if report.echo is None and report.key not in ended]
        values = {
            "kind": "serious",
            "dataset": pair[0],
            "drug": pair[1],
            "concept_id": pair[2],
            "changes": [],
        }
        values |= {"concept": each.concept} if each.concept or not old else {}  # type: ignore[dict-item]
        alert_id = _update(connection, old, each, added, news, values, pair in unwatched, now)
        if alert_id and not news:
            _follow_inbox(connection, alert_id, sorted(each.reports & ended), now)


def _serious_pairs(post: Counted | None) -> Iterable[tuple[_Pair, str | None]]:
    for told in post.told if post else ():
        if post and told.marked and told.is_reaction:
            yield (post.dataset, told.drug, told.concept_id or ""), told.concept


def _update(
    connection: Connection,
    old: Row[Any] | None,
    touched: _Touched,
    added: list[Report],
    news: list[Report],
    values: dict[str, Any],
    unwatched: bool,
    now: datetime,
) -> str | None:
    """Write the alert's evidence and figures, and return its id if it stands."""
    if old is None:
        return save_alert(connection, None, values, Evidence(added), now) if added else None
    if news:
        values |= _after_news(connection, old, news)
    left = touched.linked - touched.reports
    if not (touched.altered or left) and (old.posts > _FEW_POSTS or not added):
        _append(connection, old, added, values)
        return None if old.withdrawn else str(old.id)
    behind = posts.c.key.in_(select(alert_posts.c.post_key).where(alert_posts.c.alert_id == old.id))
    if reports := [report for report in read_reports(connection, behind) if report.key not in left] + added:
        return save_alert(connection, old, values, Evidence(reports), now)
    withdraw(connection, old, Evidence([]), "Its drug is not on the watchlist." if unwatched else None)
    return None


def _after_news(connection: Connection, old: Row[Any], news: list[Report]) -> dict[str, Any]:
    """What a report that nobody has seen changes. A copy of an old one is no news."""
    if old.review != "open" or old.withdrawn:
        record(connection, old, "reopen", "open", "A new post reports it.", news[0].key)
        return reopening(old)
    quiet = timedelta(QUIET_DAYS)
    after_a_lull = any(r.created_at and old.last_at and r.created_at - old.last_at > quiet for r in news)
    return reopening(old) if after_a_lull else {"revision": old.revision + 1}


def _append(connection: Connection, old: Row[Any], added: list[Report], values: dict[str, Any]) -> None:
    if not added:
        return
    link = alert_posts.c
    counted = exists().where(link.alert_id == old.id, link.post_key == posts.c.key, link.role != "copy")
    theirs = among(connection, posts.c.author, {report.author for report in added if report.author})
    evidence = Evidence(added, set(connection.scalars(select(posts.c.author).where(theirs, counted))))
    more = evidence.figures()
    times = list(filter(None, (old.started_at, old.last_at, more["started_at"], more["last_at"])))
    figures = {
        "started_at": min(times, default=None),
        "last_at": max(times, default=None),
        "observed": old.observed + more["observed"],
        "posts": old.posts + more["posts"],
        "most_posts": max(old.most_posts, old.posts + more["posts"]),
        "sources": sorted({*old.sources, *more["sources"]}),
    }
    update_alert(connection, old.id, values | figures)
    add_evidence(connection, old.id, old.dataset, evidence)


def _follow_inbox(connection: Connection, alert_id: str, ended: list[str], now: datetime) -> None:
    """Close the alert once no report waits, and open it again if one does."""
    link = alert_posts.c
    unseen = select(link.post_key).where(
        link.alert_id == alert_id, ~link.seen, ~exists().where(copies.c.post_key == link.post_key)
    )
    waiting = connection.scalar(unseen.where(~is_ended(link.post_key)).limit(1))
    alert = connection.execute(select(alerts).where(alerts.c.id == alert_id)).one()
    if waiting and alert.review != "open":
        record(connection, alert, "reopen", "open", "One of its posts is back in the inbox.", waiting)
        update_alert(connection, alert_id, reopening(alert))
    elif not waiting and alert.review == "open":
        endings = read_endings(connection, [*ended, *connection.scalars(unseen)]).values()
        if not endings:
            return
        review = "acknowledged" if any(ending.ending != "not_a_case" for ending in endings) else "dismissed"
        why = "Its posts have been dealt with in the inbox."
        record(connection, alert, "close", review, why)
        reviewer = max(endings, key=lambda ending: ending.ended_at).reviewer
        closed = {"review": review, "reviewer": reviewer, "reason": why, "reviewed_at": now}
        update_alert(connection, alert_id, closed | {"revision": alert.revision + 1})
