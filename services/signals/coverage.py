"""What the counts rest on: warm-up, collector gaps, and changes of model or watchlist."""

from collections import Counter, defaultdict
from datetime import UTC, date, datetime, time
from typing import NamedTuple

from sqlalchemy import Connection, select

from ...streams.events import Gap
from ..store.days import UNDATED
from ..store.tables import daily_models, daily_volumes, gaps, model_sets
from .series import ALL_DRUGS, LOOKBACK_DAYS, WARM_UP_DAYS, to_date

WATCHLIST = "watchlist"
_MOST_STREAMS = 8


class WarmUp(NamedTuple):
    dataset: str
    source: str
    days_left: int


class Change(NamedTuple):
    """The first day whose posts were read by another version of `what`: a model, or the watchlist."""

    day: date
    source: str
    what: str


def pool_sources(sizes: Counter[str]) -> dict[str, tuple[str, ...]]:
    """The sources that each is judged with: itself alone, unless there are many and it is a small one."""
    ranked = sorted(sizes, key=lambda source: (-sizes[source], source))
    apart = ranked if len(ranked) <= _MOST_STREAMS else ranked[: _MOST_STREAMS - 1]
    pooled = tuple(sorted(ranked[len(apart) :]))
    # Among thousands, the largest is no stream either.
    if pooled and (small := [source for source in apart if sizes[source] * 100 < sizes.total()]):
        pooled = tuple(sorted([*pooled, *small]))
    return {source: (source,) for source in apart} | dict.fromkeys(pooled, pooled)


def warm_up(connection: Connection) -> list[WarmUp]:
    """The sources that cannot raise a spike yet, with how many more days of posts each needs."""
    volume = daily_volumes.c
    query = select(volume.dataset, volume.source, volume.day, volume.people)
    rows = connection.execute(query.where(volume.drug == ALL_DRUGS, volume.day > UNDATED)).all()
    sizes: dict[str, Counter[str]] = defaultdict(Counter)
    for dataset, source, _, people in rows:
        sizes[dataset][source] += people
    pools = {dataset: pool_sources(own) for dataset, own in sizes.items()}
    days = defaultdict(list)
    for dataset, source, day, _ in rows:
        pooled = len(pools[dataset][source])
        days[dataset, source if pooled == 1 else f"{pooled:,} small sources"].append(day.toordinal())
    tomorrow = datetime.now(UTC).toordinal() + 1
    waiting = []
    for stream, seen in sorted(days.items()):
        latest = max((day for day in seen if day <= tomorrow), default=max(seen))  # dates can be false
        earliest = min(day for day in seen if day >= latest - LOOKBACK_DAYS)
        if (left := earliest + WARM_UP_DAYS - latest) > 0:
            waiting.append(WarmUp(*stream, left))
    return waiting


def read_gaps(connection: Connection, dataset: str, first: date, last: date) -> list[Gap]:
    """The gaps that touch these days. Only live sources have any, and they belong to no named dataset."""
    if dataset:
        return []
    query = select(gaps).where(
        gaps.c.ended_at >= datetime.combine(first, time.min, UTC),
        gaps.c.started_at <= datetime.combine(last, time.max, UTC),
    )
    return [Gap(**row) for row in connection.execute(query.order_by(gaps.c.started_at)).mappings()]


def read_changes(connection: Connection, dataset: str, first: date, last: date) -> list[Change]:
    """The changes of version within these days, oldest first."""
    used = daily_models.c
    query = (
        select(used.day, used.source, model_sets.c.versions)
        .join(model_sets, model_sets.c.id == used.model_set)
        .where(used.dataset == dataset, used.day.between(to_date(first.toordinal() - LOOKBACK_DAYS), last))
        .order_by(used.day, used.source, model_sets.c.first_used_at)
    )
    by_day: dict[tuple[date, str, str], set[str]] = defaultdict(set)
    for day, source, versions in connection.execute(query):
        for name, version in versions.items():
            by_day[day, source, WATCHLIST if name == "drugs" else name].add(version)
    changes = []
    before: dict[tuple[str, str], set[str]] = {}
    for (day, source, what), versions in by_day.items():
        if day >= first and not versions <= before.get((source, what), versions):
            changes.append(Change(day, source, what))
        before[source, what] = versions
    return changes
