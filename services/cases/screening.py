"""The screening log: what was read and reviewed in a period, by the day on which the work was done."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from hashlib import blake2b
from math import ceil
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, select

from ...config import Settings, UserError
from ...streams.events import Gap
from ...streams.messages import OUTCOMES
from ..errors import Conflict
from ..listings.posts import read_post
from ..review import audit
from ..store import Store
from ..store.engines import lock_posts
from ..store.erasure import DEMO, has_demo_posts
from ..store.tables import case_exports, gaps, inbox_endings, posts, runs, sample_checks, sign_offs, sources
from .changes import FOUND, SampleCheck, Signing
from .inbox import Tier, count_items
from .record import today

Period = tuple[datetime, datetime]


class SourceLog(Struct):
    source: str
    dataset: str
    posts: int
    first_post: date | None
    last_post: date | None
    last_heard: datetime | None
    """For a live source."""


class Reviewed(Struct):
    """The inbox items that were ended, and how many hours they had waited."""

    items: int
    case: int
    not_a_case: int
    duplicate: int
    median_hours: float | None
    p90_hours: float | None
    longest_hours: float | None


class Checks(Struct):
    kind: str
    reviewer: str
    checked: int
    found: dict[str, int]


class SignOff(Struct):
    since: date
    until: date
    reviewer: str
    signed_at: datetime
    note: str | None
    figures: dict[str, int]
    """As they were signed."""


class ScreeningLog(Struct, kw_only=True):
    since: date
    until: date
    screened: int
    """The posts about a watched drug that were stored in the period, but for those erased since."""
    sources: list[SourceLog]
    gaps: list[Gap]
    runs: dict[str, int]
    """How the inputs ended, over the whole of every run that touches the period."""
    reviewed: Reviewed
    reviewed_serious: Reviewed
    reviewers: dict[str, Reviewed]
    reasons: dict[str, int]
    waiting: dict[Tier, int]
    """The items of the period that wait now."""
    handed_on: int
    handed_on_late: int
    checks: list[Checks]
    sign_offs: list[SignOff]
    """Of every period that overlaps it."""
    figures: dict[str, int] = {}
    """What a sign-off keeps."""
    version: str = ""


def period_of(since: date | None, until: date | None) -> tuple[date, date]:
    """By default the 30 days that end today, or on `until`."""
    until = until or today()
    return since or date.fromordinal(max(1, until.toordinal() - 29)), until


def read_log(connection: Connection, settings: Settings, since: date, until: date) -> ScreeningLog:
    if since > until:
        raise UserError(f"the period starts on {since}, after its end on {until}; swap the two days")
    start, end = period = datetime.combine(since, time.min, UTC), datetime.combine(until, time.max, UTC)
    received = posts.c.expired.in_([False, True]) & posts.c.stored_at.between(
        *period
    )  # as the index has them
    origins = _sources(connection, received)
    outages = (
        select(gaps).where(gaps.c.ended_at >= start, gaps.c.started_at <= end).order_by(gaps.c.started_at)
    )
    totals = select(*(func.sum(runs.c[name]) for name in OUTCOMES))
    sums = connection.execute(totals.where(runs.c.last_batch_at >= start, runs.c.started_at <= end)).one()

    ending = inbox_endings.c
    query = select(*ending["reviewer", "ending", "reason", "serious", "waited_s"])
    ended = connection.execute(query.where(ending.ended_at.between(*period))).all()
    stops = select(case_exports.c.at, case_exports.c.due).where(case_exports.c.due.is_not(None))
    exported = connection.execute(stops.where(case_exports.c.at.between(*period))).all()
    signed = select(*sign_offs.c[SignOff.__struct_fields__]).order_by(sign_offs.c.id)
    signed = signed.where(sign_offs.c.since <= until, sign_offs.c.until >= since)
    log = ScreeningLog(
        since=since,
        until=until,
        screened=sum(source.posts for source in origins),
        sources=origins,
        gaps=[Gap(**row) for row in connection.execute(outages).mappings()],
        runs={name: int(total or 0) for name, total in zip(OUTCOMES, sums, strict=True)},
        reviewed=_reviewed(ended),
        reviewed_serious=_reviewed([row for row in ended if row.serious]),
        reviewers={
            name: _reviewed([row for row in ended if row.reviewer == name])
            for name in sorted({row.reviewer for row in ended})
        },
        reasons=dict(Counter(row.reason for row in ended if row.reason).most_common()),
        waiting=count_items(connection, settings, most=None, among=select(posts.c.key).where(received)),
        handed_on=len(exported),
        handed_on_late=sum(row.at.date() > row.due for row in exported),
        checks=_checks(connection, period),
        sign_offs=[SignOff(*row) for row in connection.execute(signed)],
    )
    log.figures = {
        "screened": log.screened,
        "gaps": len(log.gaps),
        "reviewed": log.reviewed.items,
        "waiting": sum(log.waiting.values()),
        "checked": sum(checks.checked for checks in log.checks),
        "missed": sum(checks.checked - checks.found["nothing"] for checks in log.checks),
    }
    log.version = blake2b(msgspec.json.encode([since, until, log.figures]), digest_size=8).hexdigest()
    return log


def sign_off(store: Store, signing: Signing, reviewer: str) -> ScreeningLog:
    """Raises Conflict if the figures are no longer those of `signing.version`."""
    if signing.until > today():
        raise UserError(f"the period ends on {signing.until}, which is still to come; sign it off then")
    with store.read() as connection:
        log = read_log(connection, store.settings, signing.since, signing.until)
    if signing.version not in (None, log.version):
        raise Conflict("the log has changed since you loaded it; read it again, then sign")
    signed = SignOff(log.since, log.until, reviewer, datetime.now(UTC), signing.note or None, log.figures)
    with store.write() as connection:
        dataset = DEMO if has_demo_posts(connection) else ""
        connection.execute(insert(sign_offs).values(dataset=dataset, **msgspec.structs.asdict(signed)))
        after = {"since": str(log.since), "until": str(log.until)}
        audit.record(connection, reviewer, "sign_off", dataset=dataset, after=after, note=signing.note)
    log.sign_offs.append(signed)
    return log


def record_check(store: Store, check: SampleCheck, reviewer: str) -> None:
    """A second answer on the same day corrects the first."""
    now = datetime.now(UTC)
    with store.write() as connection:
        lock_posts(connection, [check.post])
        post = read_post(connection, check.post)
        same = {"post_key": post.key, "kind": check.kind, "reviewer": reviewer}
        earlier = sample_checks.c.checked_at >= datetime.combine(now, time.min, UTC)
        connection.execute(delete(sample_checks).filter_by(**same).where(earlier))
        connection.execute(
            insert(sample_checks).values(**same, dataset=post.dataset, found=check.found, checked_at=now)
        )
        after = {"found": check.found}
        audit.record(
            connection, reviewer, "sample_check", dataset=post.dataset, post_key=post.key, after=after
        )


def read_checks(connection: Connection, keys: list[str], reviewer: str) -> dict[str, str]:
    """What this reviewer last found in each of the posts that they have checked."""
    check = sample_checks.c
    query = select(check.post_key, check.found).where(check.post_key.in_(keys), check.reviewer == reviewer)
    return {row.post_key: row.found for row in connection.execute(query.order_by(check.id))}


def _sources(connection: Connection, received: ColumnElement[bool]) -> list[SourceLog]:
    """A live source is listed even if nothing came from it."""
    query = select(
        posts.c.source, posts.c.dataset, func.count(), func.min(posts.c.day), func.max(posts.c.day)
    )
    query = query.where(received).group_by(posts.c.source, posts.c.dataset)
    found = {(row[0], row[1]): SourceLog(*row, None) for row in connection.execute(query)}
    for live in connection.execute(select(sources)):
        silent = SourceLog(live.source, "", 0, None, None, None)
        found.setdefault((live.source, ""), silent).last_heard = live.last_event_at
    return [found[origin] for origin in sorted(found)]


def _reviewed(ended: Sequence[Row[Any]]) -> Reviewed:
    kinds = Counter(row.ending for row in ended)
    waits = sorted(row.waited_s for row in ended)
    hours = [
        round(waits[ceil(share * len(waits)) - 1] / 3600, 2) if waits else None for share in (0.5, 0.9, 1)
    ]
    return Reviewed(len(waits), kinds["case"], kinds["not_a_case"], kinds["duplicate"], *hours)


def _checks(connection: Connection, period: Period) -> list[Checks]:
    groups = sample_checks.c.kind, sample_checks.c.reviewer, sample_checks.c.found
    query = select(*groups, func.count()).where(sample_checks.c.checked_at.between(*period)).group_by(*groups)
    found: dict[tuple[str, str], dict[str, int]] = defaultdict(lambda: dict.fromkeys(FOUND, 0))
    for kind, reviewer, what, count in connection.execute(query):
        found[kind, reviewer][what] = count
    return [Checks(*who, sum(counts.values()), counts) for who, counts in sorted(found.items())]
