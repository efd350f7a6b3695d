"""What every format of a report is made of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import count, groupby
from typing import Literal

Cell = str | int | float | date | None

COLOURS = ("2F6690", "C8553D", "3A7D44", "8E6C8A")

_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass
class Table:
    name: str
    """Short enough for a worksheet."""
    columns: dict[str, int]
    """Each heading, with its share of the width. In print, "Interval: Serious" stands under "Interval"."""
    rows: list[list[Cell]]
    strong: set[int] = field(default_factory=set)
    """The rows that are totals."""

    @property
    def headings(self) -> list[str]:
        return [heading.rpartition(": ")[2] for heading in self.columns]

    @property
    def upper_headings(self) -> list[tuple[str, int]]:
        """Each with the number of columns that it spans. Most tables have none."""
        uppers = [heading.rpartition(": ")[0] for heading in self.columns]
        return [(upper, len(list(run))) for upper, run in groupby(uppers)] if any(uppers) else []

    @property
    def numeric(self) -> list[bool]:
        return [any(isinstance(row[n], int | float) for row in self.rows) for n in range(len(self.columns))]


@dataclass
class Chart:
    title: str
    kind: Literal["stacked", "lines"]
    steps: list[str]
    series: dict[str, list[int]]

    @property
    def grid_step(self) -> int:
        """The least round number of which four reach the highest value."""
        columns = zip(*self.series.values(), strict=True)
        highest = max(sum(column) if self.kind == "stacked" else max(column) for column in columns)
        steps: Iterator[int] = (n * 10**power for power in count() for n in (1, 2, 3, 5))
        return next(step for step in steps if 4 * step >= highest)


Block = str | Table | Chart
"""A string is a paragraph."""


@dataclass
class Layout:
    title: str
    subtitle: str
    sections: dict[str, list[Block]]


def text(cell: Cell) -> str:
    """A cell as it is printed. Names and reasons are users' text, and may hold what XML cannot."""
    if isinstance(cell, int | float):
        return f"{cell:,}" if isinstance(cell, int) else f"{cell:,.2f}"
    return "" if cell is None else _NOT_IN_XML.sub(" ", str(cell))
