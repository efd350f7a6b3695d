"""A series day by day, against what was expected."""

from datetime import UTC, date, datetime

import numpy as np
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, func, select

from ...streams.events import Gap
from ..store.days import UNDATED
from ..store.tables import daily_counts, daily_volumes, drug_totals, rises
from ..vocabulary.groups import stored_groups
from .baseline import Baselines, expected_people
from .coverage import Change, read_changes, read_gaps
from .loading import drugs_in, load_history, on_days, read_rises
from .series import ALL_DRUGS, LOOKBACK_DAYS, Series, to_date


class Point(Struct):
    day: date
    observed: int = 0
    """People who reported it."""
    expected: float | None = None
    """None during the warm-up."""
    volume: int = 0
    """People who posted about the drug."""
    gap: bool = False
    spike: bool = False


class Trend(Struct):
    points: list[Point]
    gaps: list[Gap]
    changes: list[Change]


def read_trend(
    connection: Connection,
    drug: str | None,
    concept_id: str,
    *,
    dataset: str | None = None,
    days: int = 90,
    until: date | None = None,
) -> Trend:
    """The days up to `until`, by default the drug's latest. No `drug` or `dataset` means all of them."""
    series = Series(drug or ALL_DRUGS, concept_id)
    first, last = _span(connection, series.drug, dataset, days, until)
    trend = Trend([Point(to_date(day)) for day in range(first, last + 1)], [], [])
    holding = select(drug_totals.c.dataset).where(drug_totals.c.drug.in_(_drugs(connection, drug))).distinct()
    for name in connection.scalars(holding).all() if dataset is None else [dataset]:
        _add_dataset(connection, name, series, trend.points)
        trend.gaps += read_gaps(connection, name, to_date(first), to_date(last))
        trend.changes += read_changes(connection, name, to_date(first), to_date(last))
    return trend


def daily_people(
    connection: Connection,
    drug: str | None,
    concept_id: str | None = None,
    *,
    dataset: str | None = None,
    days: int = 90,
    until: date | None = None,
) -> dict[date, int]:
    """People on each day, without the cost of a baseline. No concept means all who posted about the drug."""
    first, last = _span(connection, drug or ALL_DRUGS, dataset, days, until)
    table = daily_volumes if concept_id is None else daily_counts
    query = select(table.c.day, func.sum(table.c.people)).where(table.c.drug.in_(_drugs(connection, drug)))
    if concept_id is not None:
        query = query.where(on_days(dataset, first, last), table.c.concept_id == concept_id)
    else:
        query = query.where(table.c.day.between(to_date(first), to_date(last)), *_of(dataset))
    found = {day: int(people) for day, people in connection.execute(query.group_by(table.c.day))}
    return {day: found.get(day, 0) for day in map(to_date, range(first, last + 1))}


def latest_day(connection: Connection, drug: str | None = None, dataset: str | None = None) -> date | None:
    """The last day with a post about the drug. Days in the future count only if there is no other."""
    volume = daily_volumes.c
    query = select(func.max(volume.day)).where(volume.drug.in_(_drugs(connection, drug)), *_of(dataset))
    query = query.where(volume.day > UNDATED)
    tomorrow = to_date(datetime.now(UTC).toordinal() + 1)
    day: date | None = connection.scalar(query.where(volume.day <= tomorrow)) or connection.scalar(query)
    return day


def first_day(connection: Connection, drug: str | None = None, dataset: str | None = None) -> date | None:
    """The first day with a post about the drug."""
    volume = daily_volumes.c
    query = select(func.min(volume.day)).where(volume.drug.in_(_drugs(connection, drug)), *_of(dataset))
    day: date | None = connection.scalar(query.where(volume.day > UNDATED))
    return day


def _drugs(connection: Connection, drug: str | None) -> list[str]:
    return drugs_in(connection, drug or ALL_DRUGS)


def _of(dataset: str | None) -> list[ColumnElement[bool]]:
    return [] if dataset is None else [daily_volumes.c.dataset == dataset]


def _span(
    connection: Connection, drug: str, dataset: str | None, days: int, until: date | None
) -> tuple[int, int]:
    last = (until or latest_day(connection, drug, dataset) or datetime.now(UTC)).toordinal()
    return last - days + 1, last


def _add_dataset(connection: Connection, dataset: str, series: Series, points: list[Point]) -> None:
    last = points[-1].day.toordinal()
    first = last - len(points) + 1
    history = load_history(connection, dataset, first, last, only=series)
    known = read_rises(connection, dataset, rises.c.last_day >= to_date(history.origin))
    baselines = Baselines(history, stored_groups(connection), known)
    row = history.index[series]
    for stream in history.streams:
        own, warm = stream.series == row, stream.warm_days()
        observed = np.bincount(stream.day[own], stream.people[own], last - history.origin + 1)
        for day, point in enumerate(points, LOOKBACK_DAYS):
            point.observed += int(observed[day])
            point.volume += int(stream.volume[history.drug_of[row], day])
            point.gap |= bool(stream.coverage[day] < 1)
            if warm[day]:
                volume = stream.volume[:, day : day + 1]
                expected = expected_people(history, baselines.before(stream, day), np.array([row]), volume)
                point.expected = (point.expected or 0) + float(expected[0, 0])
    for rise in known:
        if rise.series == series:
            for point in points[max(rise.first - first, 0) : max(rise.last - first + 1, 0)]:
                point.spike = True
