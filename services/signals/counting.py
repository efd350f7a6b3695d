"""Corrects the daily counts and the totals by the difference that some changed posts make."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Table, bindparam, delete, exists

from ..store.counted import UNCODED, Change, Counted, Told
from ..store.engines import insert_rows
from ..store.tables import (
    daily_counts,
    daily_models,
    daily_volumes,
    drug_totals,
    pair_totals,
    posts,
    unjudged_days,
)
from .authors import Authors, Said
from .series import ALL_DRUGS, Groups, name_of

# A cell's concept is None for a drug's volume. Its amounts are posts, people, marked posts and shared people.
_Cell = tuple[str, str | None]
_Amounts = dict[tuple[Any, ...], list[int]]
_Voice = tuple[str, str, str | None, str, str, date | None]
"""An author, drug, concept, dataset and source, and the day if it is in the trends."""


def apply_changes(connection: Connection, changes: Sequence[Change], groups: Groups) -> None:
    """Count the changes, and queue their days to be judged. The caller holds the lock on all posts."""
    different = [change for change in changes if not change.in_counts or change.before != change.after]
    gone = [change.before for change in different if change.in_counts and change.before]
    come = [change.after for change in different if change.after]
    beside = Authors(connection, [*gone, *come], {change.key for change in different})
    tally = _Tally(groups, beside.repeaters)
    old, new = tally.add(gone, -1), tally.add(come, 1)
    if old != new:
        others = tally.voices_among(beside.told(), old | new)
        tally.add_people(others | old, -1)
        tally.add_people(others | new, 1)
    tally.write(connection)
    _update_models(connection, gone, come)
    days = sorted({(post.dataset, post.day) for post in (*gone, *come)})
    insert_rows(connection, unjudged_days, [{"dataset": name, "day": day} for name, day in days], if_new=True)


def clear_counts(connection: Connection) -> None:
    for table in (daily_counts, daily_volumes, daily_models, pair_totals, drug_totals):
        connection.execute(delete(table))


class _Tally:
    def __init__(self, groups: Groups, repeaters: Collection[str]) -> None:
        self._repeaters = repeaters
        self._daily: _Amounts = defaultdict(lambda: [0, 0, 0])
        self._totals: _Amounts = defaultdict(lambda: [0, 0, 0, 0])
        self._names: dict[str | None, str | None] = {}
        self._holding: dict[str | None, list[str]] = defaultdict(list)
        for group, members in groups.items():
            for member in members:
                self._holding[member].append(group)

    def add(self, counted: Iterable[Counted], sign: int) -> set[_Voice]:
        """Count posts, and the people who have only one. Repeaters are returned, as they may be known."""
        voices: set[_Voice] = set()
        for post in counted:
            dataset, day, source = post.dataset, post.day.isoformat(), post.source
            for (drug, concept), (in_trends, marked) in self._cells(post.told).items():
                daily = self._daily[dataset, day, concept, drug, source]
                total = self._totals[drug, concept, dataset]
                daily[0] += sign
                total[0] += sign
                if marked:
                    daily[2] += sign
                    total[2] += sign
                if concept and post.original and not post.echo:
                    continue
                if post.author and post.author in self._repeaters:
                    voices.add((post.author, drug, concept, dataset, source, post.day if in_trends else None))
                else:
                    daily[1] += sign * in_trends
                    total[1] += sign
        return voices

    def add_people(self, voices: Collection[_Voice], sign: int) -> None:
        datasets = defaultdict(set)
        for author, drug, concept, dataset, source, day in voices:
            datasets[author, drug, concept].add(dataset)
            if day:
                self._daily[dataset, day.isoformat(), concept, drug, source][1] += sign
        for (_, drug, concept), names in datasets.items():
            for number, dataset in enumerate(sorted(names)):
                total = self._totals[drug, concept, dataset]
                total[1] += sign
                total[3] += sign * (number > 0)

    def voices_among(self, said: Iterable[Said], voices: set[_Voice]) -> set[_Voice]:
        """Those that could be the same person in the same series as one of `voices`."""
        wanted = {voice[:3] for voice in voices}
        return {
            (author, drug, concept, dataset, source, day if told.in_trends else None)
            for author, dataset, source, day, told in said
            for drug, concept in self._cells([told])
            if (author, drug, concept) in wanted
        }

    def _cells(self, told: Iterable[Told]) -> dict[_Cell, tuple[bool, bool]]:
        """The series that a post is in: whether in their trends, and whether marked."""
        cells: dict[_Cell, tuple[bool, bool]] = {}
        for one in told:
            if one.concept_id == UNCODED:
                continue
            if one.concept:
                self._names[one.concept_id] = one.concept
            for concept in (one.concept_id, *self._holding.get(one.concept_id, ())):
                for cell in ((one.drug, concept), (ALL_DRUGS, concept)):
                    in_trends, marked = cells.get(cell, (False, False))
                    cells[cell] = in_trends or one.in_trends, marked or one.marked
        return cells

    def write(self, connection: Connection) -> None:
        volumes, counts, drugs, pairs = [], [], [], []
        for (dataset, day, concept, drug, source), amounts in self._daily.items():
            if concept and any(amounts):
                counts.append((dataset, day, concept, drug, source, *amounts))
            elif any(amounts[:2]):
                volumes.append((dataset, day, source, drug, *amounts[:2]))
        for (drug, concept, dataset), amounts in self._totals.items():
            if concept and any(amounts):
                pairs.append((drug, concept, dataset, self._names.get(concept) or name_of(concept), *amounts))
            elif any(amounts):
                drugs.append((drug, dataset, *amounts))
        for table, rows in zip(
            (daily_volumes, daily_counts, drug_totals, pair_totals),
            (volumes, counts, drugs, pairs),
            strict=True,
        ):
            _add(connection, table, sorted(rows))


def _update_models(connection: Connection, gone: Iterable[Counted], come: Iterable[Counted]) -> None:
    names = daily_models.c.keys()
    before, after = ({(p.dataset, p.day, p.source, p.model_set) for p in side} for side in (gone, come))
    rows = [dict(zip(names, row, strict=True)) for row in sorted(after)]
    insert_rows(connection, daily_models, rows, if_new=True)
    used = exists().where(*(posts.c[name] == daily_models.c[name] for name in names))
    _delete(connection, daily_models, before - after, ~used)


def _add(connection: Connection, table: Table, rows: list[tuple[Any, ...]]) -> None:
    """Insert rows, or add to the amounts of those that exist, and drop the emptied. Plain SQL is quick."""
    if not rows:
        return
    columns, key = table.c.keys(), table.primary_key.columns.keys()
    first = columns.index("posts")
    sums = ", ".join(f"{name} = {table.name}.{name} + excluded.{name}" for name in columns[first:])
    if connection.dialect.name == "sqlite":
        values, given = f"VALUES ({', '.join('?' * len(columns))})", rows
    else:  # as one statement, where the driver would send one for each row
        values = f"SELECT {', '.join(columns)} FROM json_populate_recordset(NULL::{table.name}, %s)"
        given = [(msgspec.json.encode([dict(zip(columns, row, strict=True)) for row in rows]).decode(),)]
    connection.exec_driver_sql(
        f"INSERT INTO {table.name} ({', '.join(columns)}) {values}"
        f" ON CONFLICT ({', '.join(key)}) DO UPDATE SET {sums}",
        given,
    )
    shrunk = [row[: len(key)] for row in rows if row[first] < 0]
    if "day" in key:
        shrunk = [(dataset, date.fromisoformat(day), *rest) for dataset, day, *rest in shrunk]
    _delete(connection, table, shrunk, table.c.posts <= 0)


def _delete(
    connection: Connection, table: Table, keys: Collection[tuple[Any, ...]], condition: ColumnElement[bool]
) -> None:
    if keys:
        names = table.primary_key.columns.keys()
        same_key = (table.c[name] == bindparam(name) for name in names)
        rows = [dict(zip(names, key, strict=True)) for key in keys]
        connection.execute(delete(table).where(*same_key, condition), rows)
