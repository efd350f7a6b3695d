"""Recounts the days whose posts have changed, and corrects the totals by the difference."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import groupby
from operator import attrgetter
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Table,
    bindparam,
    case,
    delete,
    func,
    insert,
    literal,
    select,
)

from ..store.days import UNDATED
from ..store.engines import upsert
from ..store.tables import (
    daily_counts,
    daily_models,
    daily_volumes,
    drug_totals,
    findings,
    pair_totals,
    post_drugs,
    posts,
    unjudged_days,
)
from ..vocabulary.labels.status import GROUP_PREFIX
from .copies import Report, count_people
from .series import ALL_DRUGS, Groups

REPORT_COLUMNS = (*findings.c[Report._fields[:-1]], posts.c.text)
FINDINGS_WITH_POSTS = findings.join(posts, posts.c.key == findings.c.post_key)

# Each row's day, drug and perhaps concept, with its counts.
_Counts = dict[tuple[Any, ...], tuple[int, ...]]


def recount(connection: Connection, dataset: str, source: str, days: Sequence[date], groups: Groups) -> None:
    """Count one stream's days afresh, and queue them to be judged."""
    stream = _Stream(connection, dataset, source, days)
    stream.replace(daily_volumes, stream.volumes(), drug_totals, {})
    counts, names = stream.reports(groups)
    stream.replace(daily_counts, counts, pair_totals, names)
    connection.execute(delete(daily_models).where(*stream.within(daily_models)))
    used = select(posts.c.dataset, posts.c.day, posts.c.source, posts.c.model_set).distinct()
    connection.execute(
        insert(daily_models).from_select(list(daily_models.c), used.where(*stream.within(posts)))
    )
    upsert(connection, unjudged_days, [{"dataset": dataset, "day": day} for day in days])


class _Stream:
    def __init__(self, connection: Connection, dataset: str, source: str, days: Sequence[date]) -> None:
        self._connection = connection
        self._identity = {"dataset": dataset, "source": source}
        self._days = days

    def within(self, table: Table) -> list[ColumnElement[bool]]:
        return [
            *(table.c[name] == value for name, value in self._identity.items()),
            table.c.day.in_(self._days),
        ]

    def _posts_within(self, table: Table) -> Iterable[list[ColumnElement[bool]]]:
        yield self.within(table)
        if UNDATED in self._days:  # as a query of its own, because an OR would not use the index
            yield [*self.within(table)[:-1], table.c.day.is_(None)]

    def volumes(self) -> _Counts:
        named = post_drugs.c
        person = case((named.in_trends | named.day.is_(None), func.coalesce(named.author, named.post_key)))
        counts = func.count(named.post_key.distinct()), func.count(person.distinct())
        queries = (
            select(named.day, named.drug, *counts).group_by(named.day, named.drug),
            select(named.day, literal(ALL_DRUGS), *counts).group_by(named.day),
        )
        return {
            (day or UNDATED, drug): (posted, people)
            for conditions in self._posts_within(post_drugs)
            for query in queries
            for day, drug, posted, people in self._connection.execute(query.where(*conditions)).all()
        }

    def reports(self, groups: Groups) -> tuple[_Counts, dict[str, str]]:
        """The counts of each series, and the names of the concepts."""
        found = findings.c
        sure_of_drug = (
            (found.attribution != "assumed") | posts.c.drug_confirmed | (found.review == "confirmed")
        )
        query = (
            select(
                *found["drug", "concept_id", "concept", "serious", "counted"], sure_of_drug, *REPORT_COLUMNS
            )
            .select_from(FINDINGS_WITH_POSTS)
            # Asking for `counted` here would tempt SQLite into an index that reads every day.
            .where(found.concept_id.is_not(None))
        )
        names = {group: group.removeprefix(GROUP_PREFIX) for group in groups}
        holding = defaultdict(list)
        for group, members in groups.items():
            for member in members:
                holding[member].append(group)
        counts: _Counts = {}
        for conditions in self._posts_within(findings):
            # A day at a time, so that a backlog of many days takes no more memory than one.
            streamed = query.where(*conditions).order_by(found.day).execution_options(yield_per=2000)
            for _, rows in groupby(self._connection.execute(streamed), attrgetter("day")):
                counts |= _count_reports(rows, holding, names)
        return counts, names

    def replace(self, daily: Table, new: _Counts, totals: Table, names: Mapping[str, str]) -> None:
        """Write only the rows that differ: live, that is a few of today's."""
        connection, identity = self._connection, self._identity
        keys = [column.name for column in daily.primary_key if column.name not in identity]
        amounts = [column.name for column in daily.c if not column.primary_key]
        stored = connection.execute(select(*daily.c[*keys, *amounts]).where(*self.within(daily)))
        old = {row[: len(keys)]: row[len(keys) :] for row in stored}
        stale = [key for key, values in old.items() if new.get(key) != values]
        fresh = [key for key, values in new.items() if old.get(key) != values]
        _delete(connection, daily, [dict(zip(keys, key, strict=True), **identity) for key in stale])
        rows = [(*identity.values(), key[0].isoformat(), *key[1:], *new[key]) for key in fresh]
        _add(connection, daily, [*identity, *keys], amounts, rows)

        differences: dict[tuple[Any, ...], list[int]] = defaultdict(lambda: [0] * len(amounts))
        for sign, changed, counts in ((-1, stale, old), (1, fresh, new)):
            for key in changed:
                difference = differences[key[1:]]
                for place, amount in enumerate(counts[key]):
                    difference[place] += sign * amount
        dataset, named = identity["dataset"], "concept" in totals.c
        rows = [
            (dataset, *key, *[names.get(key[-1], "")] * named, *difference)
            for key, difference in differences.items()
        ]
        _add(connection, totals, ["dataset", *keys[1:], *["concept"] * named], amounts, rows)
        shrunk = (key for key, difference in differences.items() if difference[0] < 0)
        emptied = [dict(zip(keys[1:], key, strict=True), dataset=dataset) for key in shrunk]
        _delete(connection, totals, emptied, totals.c.posts <= 0)


def _count_reports(
    rows: Iterable[Sequence[Any]], holding: Mapping[str, list[str]], names: dict[str, str]
) -> _Counts:
    """Posts, people and serious posts for each series. The concepts' names are added to `names`."""
    cells: dict[tuple[Any, ...], tuple[set[str], dict[str, Report], set[str]]]
    cells = defaultdict(lambda: (set(), {}, set()))
    for drug, concept, name, serious, counted, sure, *rest in rows:
        if not counted:
            continue
        report, names[concept] = Report(*rest), name
        for each_drug in {drug, ALL_DRUGS}:
            for each_concept in (concept, *holding.get(concept, ())):
                keys, reports, grave = cells[report.day or UNDATED, each_drug, each_concept]
                keys.add(report.post_key)
                if sure:
                    reports[report.post_key] = report
                if serious:
                    grave.add(report.post_key)
    return {
        key: (len(keys), count_people(list(reports.values())), len(grave))
        for key, (keys, reports, grave) in cells.items()
    }


def _add(
    connection: Connection, table: Table, labels: list[str], amounts: list[str], rows: list[tuple[Any, ...]]
) -> None:
    """Insert rows, or add to the amounts of those that exist. It is plain SQL for speed."""
    if not rows:
        return
    columns = [*labels, *amounts]
    marks = ["?" if connection.dialect.name == "sqlite" else "%s"] * len(columns)
    sums = ", ".join(f"{name} = {table.name}.{name} + excluded.{name}" for name in amounts)
    connection.exec_driver_sql(
        f"INSERT INTO {table.name} ({', '.join(columns)}) VALUES ({', '.join(marks)})"
        f" ON CONFLICT ({', '.join(table.primary_key.columns.keys())}) DO UPDATE SET {sums}",
        rows,
    )


def _delete(
    connection: Connection, table: Table, rows: list[dict[str, Any]], *conditions: ColumnElement[bool]
) -> None:
    if rows:
        same_key = (column == bindparam(column.name) for column in table.primary_key)
        connection.execute(delete(table).where(*same_key, *conditions), rows)
