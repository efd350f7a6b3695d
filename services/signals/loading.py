"""Reads the stored counts that judging some days needs."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, Connection, Table, select

from ...streams.events import Gap
from ..store.engines import among
from ..store.tables import daily_counts, daily_volumes, drug_totals, rises
from .coverage import WATCHLIST, pool_sources, read_changes, read_gaps
from .history import Floats, History, build_history, quiet_days
from .series import ALL_DRUGS, LOOKBACK_DAYS, SLOW_LOOKBACK_DAYS, Rise, Series, classes_of, is_class, to_date

_DAY_S = 86400
_EPOCH = 719163  # the ordinal of 1970-01-01


class Sources(NamedTuple):
    pools: Mapping[str, tuple[str, ...]]
    """The sources that each is judged with."""
    quiet: list[str]
    """Those in which slow rises are sought, and whose history is therefore needed for longer."""

    @property
    def lookback(self) -> int:
        return SLOW_LOOKBACK_DAYS if self.quiet else LOOKBACK_DAYS


def read_sources(connection: Connection, dataset: str, first: int, last: int) -> Sources:
    """How the days from `first` to `last` are to be judged."""
    volume, origin = daily_volumes.c, first - SLOW_LOOKBACK_DAYS
    query = select(volume.source, volume.day, volume.people).where(
        volume.drug == ALL_DRUGS,
        volume.dataset == dataset,
        volume.day.between(to_date(origin), to_date(last)),
    )
    rows = connection.execute(query).all()
    sizes: Counter[str] = Counter()
    for source, _, people in rows:
        sizes[source] += people
    pools = pool_sources(sizes)
    daily = {pool[0]: np.zeros(last - origin + 1) for pool in pools.values()}
    for source, day, people in rows:
        daily[pools[source][0]][day.toordinal() - origin] += people
    quiet = [name for name, people in daily.items() if quiet_days(people)[SLOW_LOOKBACK_DAYS:].any()]
    return Sources(pools, [source for name in quiet for source in pools[name]])


def load_history(
    connection: Connection, dataset: str, first: int, last: int, only: Series | None = None
) -> History:
    """What is needed to judge the days from `first` to `last`, or to chart `only` one series on them."""
    sources = read_sources(connection, dataset, first, last)
    origin = first - (LOOKBACK_DAYS if only else sources.lookback)
    span = to_date(origin), to_date(last)

    def within(table: Table) -> list[ColumnElement[bool]]:
        recent = table.c.day >= to_date(first - LOOKBACK_DAYS)
        wanted = recent | among(connection, table.c.source, sources.quiet)
        return [table.c.dataset == dataset, table.c.people > 0, wanted]

    count, volume = daily_counts.c, daily_volumes.c
    counts = select(*count["source", "day", "people", "drug", "concept_id"]).where(*within(daily_counts))
    volumes = select(*volume["source", "day", "people", "drug"]).where(*within(daily_volumes))
    if only:
        counts = counts.where(
            on_days(dataset, first - LOOKBACK_DAYS, last), count.concept_id == only.concept_id
        )
    else:
        counts = counts.where(count.day.between(*span))
    if only and only.drug != ALL_DRUGS:
        drugs = [ALL_DRUGS, *drugs_in(connection, only.drug)]
        counts, volumes = counts.where(count.drug.in_(drugs)), volumes.where(volume.drug.in_(drugs))
    posted = connection.execute(volumes.where(volume.day.between(*span))).all()
    reported = connection.execute(counts).all()
    history = build_history(origin, last, posted, reported, sources.pools, [only] if only else [])

    gaps, changes = read_gaps(connection, dataset, *span), read_changes(connection, dataset, *span)
    for stream in history.streams:
        own = set(stream.sources)
        stream.coverage = _coverage([gap for gap in gaps if gap.source in own], origin, last)
        changed = (change for change in changes if change.what == WATCHLIST and change.source in own)
        stream.watchlist_changes = sorted({change.day.toordinal() - origin for change in changed})
    return history


def on_days(dataset: str | None, first: int, last: int) -> ColumnElement[bool]:
    """A period of `daily_counts`, as a list of days. One concept is then found without reading the others."""
    volume = daily_volumes.alias().c
    datasets = (
        select(drug_totals.c.dataset).where(drug_totals.c.drug == ALL_DRUGS) if dataset is None else [dataset]
    )
    days = select(volume.day).where(
        volume.drug == ALL_DRUGS,
        volume.dataset.in_(datasets),
        volume.day.between(to_date(first), to_date(last)),
    )
    return daily_counts.c.dataset.in_(datasets) & daily_counts.c.day.in_(days)


def drugs_in(connection: Connection, drug: str) -> list[str]:
    """The drug itself and, if it is a class, its stored members."""
    stored = connection.scalars(select(drug_totals.c.drug).distinct()) if is_class(drug) else ()
    return [drug, *(name for name in stored if drug in classes_of(name))]


def read_rises(connection: Connection, dataset: str, *conditions: ColumnElement[bool]) -> list[Rise]:
    query = select(rises).where(rises.c.dataset == dataset, *conditions).order_by(rises.c.last_day)
    return [
        Rise(
            Series(row.drug, row.concept_id),
            row.first_day.toordinal(),
            row.last_day.toordinal(),
            tuple(row.sources),
            row.expected,
            row.strength,
        )
        for row in connection.execute(query)
    ]


def _coverage(gaps: Iterable[Gap], origin: int, last: int) -> Floats:
    midnights = (np.arange(origin, last + 1) - _EPOCH) * float(_DAY_S)
    missed = np.zeros(len(midnights))
    for gap in gaps:
        start, end = gap.started_at.timestamp(), gap.ended_at.timestamp()
        missed += np.clip(end - midnights, 0, _DAY_S) - np.clip(start - midnights, 0, _DAY_S)
    return np.clip(1 - missed / _DAY_S, 0, 1)
