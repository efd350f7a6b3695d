"""Stored counts as arrays, for the detector and the charts."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, select

from ...streams.events import Gap
from ..store.tables import daily_counts, daily_volumes, rises
from .coverage import WATCHLIST, read_changes, read_gaps
from .series import ALL_DRUGS, LOOKBACK_DAYS, WARM_UP_DAYS, Rise, Series, to_date

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_DAY_S = 86400
_EPOCH = 719163  # the ordinal of 1970-01-01


@dataclass
class Stream:
    """One source's counts. Days are columns of `volume`; the reports are sparse, and in order of day."""

    source: str
    volume: Floats
    """People who posted, by drug and day. The first row is all drugs."""
    coverage: Floats
    """The share of each day that was in no gap."""
    series: Indices
    day: Indices
    people: Floats
    watchlist_changes: list[int] = field(default_factory=list)

    def between(self, start: int, end: int) -> slice:
        """The reports of the days from `start` up to, but not including, `end`."""
        return slice(*self.day.searchsorted((start, end)))

    def watchlist_changed(self, first: int, last: int) -> bool:
        return any(first <= day <= last for day in self.watchlist_changes)

    def is_warm(self, day: int) -> bool:
        return bool(self.volume[0, day - LOOKBACK_DAYS : day - WARM_UP_DAYS + 1].any())


class History:
    """One dataset's streams. Day 0 is the ordinal `origin`; the first LOOKBACK_DAYS only serve baselines."""

    def __init__(self, origin: int, drugs: Sequence[str], series: Iterable[Series]) -> None:
        self.origin = origin
        self.streams: list[Stream] = []
        self.drugs = {drug: row for row, drug in enumerate(dict.fromkeys([ALL_DRUGS, *drugs]))}
        listed = list(series)
        # The series of all drugs come first, so that a concept's number is also that of its series.
        concepts = {concept: row for row, concept in enumerate(sorted({each.concept_id for each in listed}))}
        self.series = [Series(ALL_DRUGS, concept) for concept in concepts]
        self.series += sorted(each for each in listed if each.drug != ALL_DRUGS)
        self.index = {each: row for row, each in enumerate(self.series)}
        self.concepts = len(concepts)
        self.drug_of = np.array([self.drugs[each.drug] for each in self.series], np.intp)
        self.concept_of = np.array([concepts[each.concept_id] for each in self.series], np.intp)


def load_history(
    connection: Connection, dataset: str, first: int, last: int, only: Series | None = None
) -> History:
    """What is needed to judge the days from `first` to `last`, for every series or for `only` one."""
    origin = first - LOOKBACK_DAYS
    span = to_date(origin), to_date(last)
    count, volume = daily_counts.c, daily_volumes.c
    counts = select(count.source, count.day, count.people, count.drug, count.concept_id).where(
        count.dataset == dataset, count.day.between(*span), count.people > 0
    )
    volumes = select(volume.source, volume.day, volume.people, volume.drug).where(
        volume.dataset == dataset, volume.day.between(*span)
    )
    if only:
        counts = counts.where(count.concept_id == only.concept_id)
    if only and only.drug != ALL_DRUGS:
        counts = counts.where(count.drug.in_([only.drug, ALL_DRUGS]))
        volumes = volumes.where(volume.drug.in_([only.drug, ALL_DRUGS]))
    source, day, people, drug, concept = _columns(connection.execute(counts).all(), 5)
    posted_source, posted_day, posted, posted_drug = _columns(connection.execute(volumes).all(), 4)

    pairs = list(zip(drug, concept, strict=True))
    series = {Series(*pair) for pair in {*pairs, *([only] if only else [])}}
    history = History(origin, sorted({*posted_drug, *(each.drug for each in series)}), series)
    sources = {name: row for row, name in enumerate(sorted({*source, *posted_source}))}
    days = {each: each.toordinal() - origin for each in {*day, *posted_day}}
    table = np.zeros((len(sources), len(history.drugs), last - origin + 1))
    table[_rows(sources, posted_source), _rows(history.drugs, posted_drug), _rows(days, posted_day)] = posted
    cells = np.array([_rows(sources, source), _rows(days, day), _rows(history.index, pairs), people], np.intp)
    cells = cells[:, np.lexsort(cells[::-1])]  # one order, so that sums do not depend on the database's

    gaps, changes = read_gaps(connection, dataset, *span), read_changes(connection, dataset, *span)
    for name, row in sources.items():
        _, own_day, own_series, own_people = cells[:, slice(*cells[0].searchsorted((row, row + 1)))]
        coverage = _coverage([gap for gap in gaps if gap.source == name], origin, last)
        changed = [c.day.toordinal() - origin for c in changes if (c.source, c.what) == (name, WATCHLIST)]
        history.streams.append(
            Stream(name, table[row], coverage, own_series, own_day, own_people.astype(float), changed)
        )
    return history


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


def _columns(rows: Sequence[Sequence[Any]], width: int) -> list[Sequence[Any]]:
    return list(zip(*rows, strict=True)) or [()] * width


def _rows(numbers: dict[Any, int], values: Collection[Any]) -> Indices:
    return np.fromiter(map(numbers.__getitem__, values), np.intp, len(values))


def _coverage(gaps: Iterable[Gap], origin: int, last: int) -> Floats:
    midnights = (np.arange(origin, last + 1) - _EPOCH) * float(_DAY_S)
    missed = np.zeros(len(midnights))
    for gap in gaps:
        start, end = gap.started_at.timestamp(), gap.ended_at.timestamp()
        missed += np.clip(end - midnights, 0, _DAY_S) - np.clip(start - midnights, 0, _DAY_S)
    return np.clip(1 - missed / _DAY_S, 0, 1)
