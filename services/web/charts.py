"""The geometry of the charts. Positions across are percentages, so that a chart fits any width."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import groupby
from typing import NamedTuple

from ..signals.trends import Point

_DATES_SHOWN = 7
_MOST_COLUMNS = 366


class Column(NamedTuple):
    point: Point
    left: float
    bar: float
    """Its height, in pixels."""


class Chart:
    """Days side by side, each with a bar, under a line of what was expected."""

    def __init__(self, points: Sequence[Point], height: int, *, tight: bool = False) -> None:
        highest = max((max(point.observed, point.expected or 0) for point in points), default=0)
        step = _round_step(max(highest, 4) / 4)
        self.top = max(highest, 3) if tight else step * math.ceil(max(highest, 4) / step)
        self.height = height
        self.width = 100 / max(len(points), 1)
        self.columns = [
            Column(point, round(index * self.width, 3), round(height * point.observed / self.top, 1))
            for index, point in enumerate(points)
        ]
        self.levels = [(value, self._y(value)) for value in range(0, int(self.top) + 1, step)]

    @property
    def dates(self) -> list[Column]:
        """The columns whose day is written under them."""
        every = math.ceil(len(self.columns) / _DATES_SHOWN)
        return self.columns[every // 2 :: every]

    def left_of(self, day: date) -> float:
        """Where the column that holds a day starts."""
        return max((column.left for column in self.columns if column.point.day <= day), default=0)

    @property
    def expected(self) -> str:
        """An SVG path, broken where nothing was expected yet."""
        runs = groupby(self.columns, lambda column: column.point.expected is not None)
        return "".join(
            "M" + "L".join(f"{c.left + self.width / 2:.2f} {self._y(c.point.expected or 0)}" for c in run)
            for known, run in runs
            if known
        )

    def _y(self, value: float) -> float:
        return round(self.height * (1 - value / self.top), 1)


def in_steps(points: Sequence[Point]) -> tuple[str, list[Point]]:
    """The days or, if they are too many to draw, their sums for each week or month. It names which."""
    if len(points) <= _MOST_COLUMNS:
        return "day", list(points)
    weekly = len(points) <= 3 * _MOST_COLUMNS
    sums = []
    for _, run in groupby(points, lambda point: point.day.isocalendar().week if weekly else point.day.month):
        days = list(run)
        expected = [day.expected for day in days if day.expected is not None]
        sums.append(
            Point(
                days[0].day,
                observed=sum(day.observed for day in days),
                expected=sum(expected) if len(expected) == len(days) else None,
                gap=any(day.gap for day in days),
                spike=any(day.spike for day in days),
            )
        )
    return "week" if weekly else "month", sums


def as_points(counts: Mapping[date, int], raised_from: date | None) -> list[Point]:
    return [
        Point(day, count, spike=bool(raised_from and day >= raised_from)) for day, count in counts.items()
    ]


def ratio_position(ratio: float) -> float:
    """Where a ratio lies on a logarithmic scale from 0.1 to 100, as a percentage."""
    return round(min(max(100 * (math.log10(ratio) + 1) / 3, 0), 100), 1)


def _round_step(least: float) -> int:
    magnitude: int = 10 ** math.floor(math.log10(least))
    return next(factor * magnitude for factor in (1, 2, 5, 10) if factor * magnitude >= least)
