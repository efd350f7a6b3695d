"""Recounts the days whose posts have changed, and corrects the totals by the difference."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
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
from ..store.engines import insert_into, upsert
from ..store.labels import GROUP_PREFIX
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
    connection.execute(insert(daily_models).from_select(daily_models.c, used.where(*stream.within(posts))))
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
        cells: dict[tuple[Any, ...], tuple[set[str], dict[str, Report], set[str]]]
        cells = defaultdict(lambda: (set(), {}, set()))
        for conditions in self._posts_within(findings):
            for drug, concept, name, serious, counted, sure, *rest in self._connection.execute(
                query.where(*conditions)
            ):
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
        counts: _Counts = {
            key: (len(keys), count_people(list(reports.values())), len(grave))
            for key, (keys, reports, grave) in cells.items()
        }
        return counts, names

    def replace(self, daily: Table, new: _Counts, totals: Table, names: Mapping[str, str]) -> None:
        """Write only the rows that differ: live, that is a few of today's."""
        keys = [column.name for column in daily.primary_key if column.name not in self._identity]
        amounts = [column.name for column in daily.c if not column.primary_key]
        stored = self._connection.execute(select(*daily.c[*keys, *amounts]).where(*self.within(daily)))
        old = {row[: len(keys)]: row[len(keys) :] for row in stored}
        stale = [key for key, values in old.items() if new.get(key) != values]
        fresh = [key for key, values in new.items() if old.get(key) != values]
        _delete(
            self._connection, daily, [dict(zip(keys, key, strict=True), **self._identity) for key in stale]
        )
        if fresh:
            columns = (*keys, *amounts)
            rows = [dict(zip(columns, key + new[key], strict=True), **self._identity) for key in fresh]
            self._connection.execute(insert(daily), rows)

        differences: dict[tuple[Any, ...], list[int]] = defaultdict(lambda: [0] * len(amounts))
        for sign, changed, counts in ((-1, stale, old), (1, fresh, new)):
            for key in changed:
                difference = differences[key[1:]]
                for place, amount in enumerate(counts[key]):
                    difference[place] += sign * amount
        rows = [
            dict(
                zip((*keys[1:], *amounts), (*key, *difference), strict=True),
                dataset=self._identity["dataset"],
            )
            for key, difference in sorted(differences.items())
        ]
        if "concept" in totals.c:
            rows = [{**row, "concept": names.get(row["concept_id"], "")} for row in rows]
        _add_to_totals(self._connection, totals, rows, amounts)


def _add_to_totals(
    connection: Connection, totals: Table, rows: list[dict[str, Any]], amounts: list[str]
) -> None:
    if not rows:
        return
    statement = insert_into(connection, totals)
    sums = {name: totals.c[name] + statement.excluded[name] for name in amounts}
    connection.execute(statement.on_conflict_do_update(index_elements=totals.primary_key, set_=sums), rows)
    _delete(connection, totals, [row for row in rows if row["posts"] < 0], totals.c.posts <= 0)


def _delete(
    connection: Connection, table: Table, rows: list[dict[str, Any]], *conditions: ColumnElement[bool]
) -> None:
    if rows:
        same_key = (column == bindparam(column.name) for column in table.primary_key)
        connection.execute(delete(table).where(*same_key, *conditions), rows)
