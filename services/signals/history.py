"""Counts as arrays, for the detector and the charts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .series import (
    ALL_DRUGS,
    BASELINE_DAYS,
    LOOKBACK_DAYS,
    SLOW_WARM_UP_DAYS,
    WARM_UP_DAYS,
    Series,
    classes_of,
)

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

BUSY_PEOPLE_A_DAY = 300


@dataclass
class Stream:
    """One source's counts. Days are columns of `volume`; the reports are sparse, and in order of day."""

    sources: tuple[str, ...]
    """More than one where many small sources are pooled."""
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

    def warm_days(self) -> Flags:
        """The days on which it has had posts for long enough to be judged."""
        posted = np.pad(self.volume[0] > 0, (LOOKBACK_DAYS + 1, 0)).cumsum()
        return posted[LOOKBACK_DAYS + 1 - WARM_UP_DAYS : -WARM_UP_DAYS] > posted[: -LOOKBACK_DAYS - 1]


class History:
    """One dataset's streams. Day 0 is the ordinal `origin`, and the first months only serve baselines."""

    def __init__(self, origin: int, drugs: Collection[str], series: Iterable[Series]) -> None:
        self.origin = origin
        self.streams: list[Stream] = []
        self.members = _classes_among(drugs)
        """Each class that has more than one drug here, with them. Its counts are their sums."""
        names = dict.fromkeys([ALL_DRUGS, *drugs, *self.members])
        self.drugs = {drug: row for row, drug in enumerate(names)}
        listed = set(series)
        listed |= {Series(name, each.concept_id) for each in listed for name in self.holding(each.drug)}
        # The series of all drugs come first, so that a concept's number is also that of its series.
        concepts = {concept: row for row, concept in enumerate(sorted({each.concept_id for each in listed}))}
        self.series = [Series(ALL_DRUGS, concept) for concept in concepts]
        self.series += sorted(each for each in listed if each.drug != ALL_DRUGS)
        self.index = {each: row for row, each in enumerate(self.series)}
        self.concepts = len(concepts)
        self.drug_of = np.array([self.drugs[each.drug] for each in self.series], np.intp)
        self.concept_of = np.array([concepts[each.concept_id] for each in self.series], np.intp)
        self.is_class = np.array([drug in self.members for drug in self.drugs], bool)
        """By drug."""

    @property
    def days(self) -> int:
        return self.streams[0].volume.shape[1] if self.streams else 0

    def holding(self, drug: str) -> list[str]:
        return [name for name in classes_of(drug) if name in self.members] if self.members else []


def build_history(
    origin: int,
    last: int,
    volumes: Sequence[Sequence[Any]],
    counts: Sequence[Sequence[Any]],
    pools: Mapping[str, tuple[str, ...]],
    also: Iterable[Series] = (),
) -> History:
    """From rows of source, day, people and drug, and for counts also concept. `pools` are by source."""
    source, day, people, drug, concept = _columns(counts, 5)
    posted_source, posted_day, posted, posted_drug = _columns(volumes, 4)
    pairs = list(zip(drug, concept, strict=True))
    series = {Series(*pair) for pair in {*pairs, *also}}
    history = History(origin, sorted({*posted_drug, *(each.drug for each in series)}), series)

    streams = sorted({pool[0]: pool for pool in pools.values()}.values())
    sources = {name: row for row, pool in enumerate(streams) for name in pool}
    days = {each: date.toordinal(each) - origin for each in {*day, *posted_day}}
    table = np.zeros((len(streams), len(history.drugs), last - origin + 1))
    places = _rows(sources, posted_source), _rows(history.drugs, posted_drug), _rows(days, posted_day)
    np.add.at(table, places, posted)
    sums = [table[:, _rows(history.drugs, members)].sum(1) for members in history.members.values()]
    for name, volume in zip(history.members, sums, strict=True):
        table[:, history.drugs[name]] = np.minimum(volume, table[:, 0])

    cells = np.array([_rows(sources, source), _rows(days, day), _rows(history.index, pairs), people], np.intp)
    cells = _with_classes(history, series, cells)
    # One order, so that sums do not depend on the database's, and one cell for each day and series.
    shape = len(streams) or 1, table.shape[2], len(history.series) or 1
    keys, place = np.unique(np.ravel_multi_index(tuple(cells[:3]), shape), return_inverse=True)
    totals = np.bincount(place, cells[3], len(keys)).astype(float)
    stream_of, day_of, series_of = np.unravel_index(keys, shape)
    # A post may blame several drugs of a class, but a class cannot have more reporters than all drugs have.
    of_all = keys.searchsorted(keys - series_of + history.concept_of[series_of])
    totals = np.where(
        history.is_class[history.drug_of[series_of]], np.minimum(totals, totals[of_all]), totals
    )
    for row, pool in enumerate(streams):
        own = slice(*stream_of.searchsorted((row, row + 1)))
        covered = np.ones(table.shape[2])
        history.streams.append(Stream(pool, table[row], covered, series_of[own], day_of[own], totals[own]))
    return history


def quiet_days(people: Floats) -> Flags:
    """From a stream's volume by day: the days on which it is quiet enough, and old enough, to test weeks."""
    posted = people > 0
    long_enough = np.pad(posted, (SLOW_WARM_UP_DAYS, 0)).cumsum()[: len(people)] > 0
    return posted & long_enough & (trailing(people) <= BUSY_PEOPLE_A_DAY * trailing(posted))


def trailing(daily: NDArray[Any]) -> Floats:
    """Along the last axis, the sum over a baseline's length up to each day."""
    sums: Floats = daily.cumsum(-1, dtype=float)
    sums[..., BASELINE_DAYS:] -= sums[..., :-BASELINE_DAYS].copy()
    return sums


def _classes_among(drugs: Collection[str]) -> dict[str, list[str]]:
    """A class holds its own name too, where posts say only "my SSRI"."""
    members = defaultdict(list)
    for drug in drugs:
        for name in classes_of(drug):
            members[name].append(drug)
    own = {name: held + [name] * (name in drugs) for name, held in sorted(members.items())}
    return {name: held for name, held in own.items() if len(held) > 1}


def _with_classes(history: History, stored: Collection[Series], cells: Indices) -> Indices:
    """Add a copy of each cell for each class that holds its drug."""
    holding = {drug: history.holding(drug) for drug in history.drugs}
    broader = np.full((max(map(len, holding.values())), len(history.series)), -1)
    for each in stored:
        for level, name in enumerate(holding[each.drug]):
            broader[level, history.index[each]] = history.index[Series(name, each.concept_id)]
    parts = [cells]
    for rows in broader[:, cells[2]]:
        parts.append(cells[:, rows >= 0])
        parts[-1][2] = rows[rows >= 0]
    return np.hstack(parts)


def _columns(rows: Sequence[Sequence[Any]], width: int) -> list[Sequence[Any]]:
    return list(zip(*rows, strict=True)) or [()] * width


def _rows(numbers: Mapping[Any, int], values: Collection[Any]) -> Indices:
    return np.fromiter(map(numbers.__getitem__, values), np.intp, len(values))
