"""Signs that a monitor is not seeing what it should: silent sources, gaps, and drugs that match nothing."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection, func, select

from ...config import Settings
from ...config.watchlist import load_watchlist
from ...streams.events import COLLECTOR_STOPPED
from ..errors import NotFound
from .engines import upsert
from .erasure import DEMO
from .reports import stream
from .tables import gaps, post_drugs, properties, sources

SILENCE = timedelta(minutes=10)

_NO_SOURCE = "kafka"  # its gaps are posts that expired unread
_RECENT_GAPS = 5
_STILL_TRYING = timedelta(minutes=20)  # a collector reports each failure, and never waits this long
_RETIRED = "retired:"  # starts the name of a property that says when
_REMEDIES = {
    "live feeds": "Use an instance whose live feeds are open, or the token of an account that may read them.",
    "no posts": "Check the source's address, token and rules. If they are right, the service is quiet.",
    r"\b40[13]\b": "The source refuses the credentials: renew them.",
    r"\b402\b|budget|monthly": "The account's allowance is spent: raise it, or wait for the next month.",
    r"\b4(20|29)\b": "The source is limiting requests: stop any second collector on this account, and wait.",
    r"\b5\d\d\b": "The service is failing on its side. The collector keeps trying.",
    "": "Check the network, any proxy, and the source's address in the settings. The collector keeps trying.",
}


class SourceHealth(Struct):
    source: str
    last_event_at: datetime | None
    """None if it has never connected."""
    alive: bool
    gaps: int
    silent_since: datetime | None = None
    cause: str | None = None
    remedy: str | None = None
    """A sentence, like `cause`. The last three are None while it is alive."""


def read_sources(connection: Connection, now: datetime | None = None) -> list[SourceHealth]:
    """Every live source that has been tried, whether or not it has ever connected, unless it is retired."""
    now = now or datetime.now(UTC)
    heard = dict(connection.execute(select(sources.c.source, sources.c.last_event_at)).all())
    counts = dict(connection.execute(select(gaps.c.source, func.count()).group_by(gaps.c.source)).all())
    found = []
    for name in sorted({*heard, *counts} - {_NO_SOURCE}):
        at = heard.get(name)
        if _is_retired(connection, name, at):
            continue
        health = SourceHealth(name, at, at is not None and now - at < SILENCE, counts.get(name, 0))
        if not health.alive:
            tried_at = select(func.min(gaps.c.started_at)).where(gaps.c.source == name)
            health.silent_since = at or connection.scalar(tried_at)
            health.cause, health.remedy = _diagnose(connection, name, at, now)
        found.append(health)
    return found


def retire_source(connection: Connection, source: str, now: datetime | None = None) -> None:
    """Expect nothing more of a source, until a collector tries it again. Its posts, cursor and gaps stay."""
    known = [each.source for each in read_sources(connection)]
    if source not in known:
        raise NotFound(f"no live source is called {source!r}; there is {', '.join(known) or 'none'}")
    row = {"name": _RETIRED + source, "value": (now or datetime.now(UTC)).isoformat()}
    upsert(connection, properties, [row], ["value"])


def recent_gaps(connection: Connection) -> list[dict[str, Any]]:
    return list(stream(connection, select(gaps).order_by(gaps.c.ended_at.desc()).limit(_RECENT_GAPS)))


def unmatched_drugs(connection: Connection, settings: Settings) -> list[str]:
    """The watched drugs that no stored post names, alone or in a combination. They may need an alias."""
    watchlist = load_watchlist(settings.watchlist)
    if not watchlist.drugs:
        return []
    from ...models.drugs import DrugFinder

    finder = DrugFinder(watchlist)
    stored = connection.scalars(select(post_drugs.c.drug).where(post_drugs.c.dataset != DEMO).distinct())
    matched = {name for drug in stored for name in (drug, *drug.split("/"), *finder.classes_of(drug))}
    return sorted({finder.resolve(name) or name for name in watchlist.names} - matched)


def _is_retired(connection: Connection, source: str, heard_at: datetime | None) -> bool:
    when = connection.scalar(select(properties.c.value).where(properties.c.name == _RETIRED + source))
    if when is None:
        return False
    tried_at = connection.scalar(select(func.max(gaps.c.ended_at)).where(gaps.c.source == source))
    return all(at <= datetime.fromisoformat(when) for at in (heard_at, tried_at) if at)


def _diagnose(
    connection: Connection, source: str, heard_at: datetime | None, now: datetime
) -> tuple[str, str]:
    newest = select(gaps).where(gaps.c.source == source).order_by(gaps.c.ended_at.desc()).limit(1)
    gap = connection.execute(newest).first()
    start = (
        f"Start it again: `sidestream run {source}`, or `collect` and a `worker` with Kafka."
        f" If it is no longer wanted: `sidestream retire {source}`."
    )
    if gap is None or (heard_at and gap.ended_at <= heard_at):
        return "The collector is not running, or its posts do not reach the database.", start
    remedy = next(remedy for words, remedy in _REMEDIES.items() if re.search(words, gap.reason))
    reason = gap.reason.removesuffix(COLLECTOR_STOPPED)
    cause = f"{'It has gone silent' if heard_at else 'It has never given a post'}: {reason.rstrip('.')}."
    if reason != gap.reason or now - gap.ended_at > _STILL_TRYING:
        return (
            f"{cause} The collector has since stopped.",
            f"{remedy.removesuffix(' The collector keeps trying.')} {start}",
        )
    return cause, remedy
