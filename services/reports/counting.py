"""Counting the posts that `export` would list. The rows are chosen by the same `Filter`."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from datetime import date
from functools import cache
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, select

from ..listings.filters import Filter
from ..store.tables import decisions, findings, post_flags
from ..vocabulary import Coding, read_codings, read_labels
from ..vocabulary.labels.status import LabelStatus
from .record import Posts, Split, Tally

Key = TypeVar("Key", bound=Hashable)


class Found(NamedTuple):
    """A row of the line listing."""

    post_key: str
    day: date | None
    serious: bool
    reviewed: bool
    concept_id: str | None
    concept: str | None
    brand: str | None
    coding: Coding
    label: LabelStatus


class Period:
    """A filter's reactions in its interval, and in all the time up to that interval's end."""

    def __init__(self, connection: Connection, where: Filter) -> None:
        self._connection = connection
        self._filters = where, where.model_copy(update={"since": None})
        self.cumulative = _read(connection, self._filters[1])
        since = where.since
        self.interval = [row for row in self.cumulative if not since or (row.day and row.day >= since)]

    def tallies(self, key: Callable[[Found], Key]) -> dict[Key, Tally]:
        """A post counts once under each key that one of its reactions has. Any other key has none."""
        interval, cumulative = grouped(self.interval, key), grouped(self.cumulative, key)
        found = {name: _tally(interval.get(name, []), rows) for name, rows in cumulative.items()}
        return defaultdict(lambda: _tally([], []), found)

    def flagged(self, **flag: Any) -> Posts:
        """The posts that this field of `Filter` finds, with or without a reaction."""
        numbers = []
        for where, rows in zip(self._filters, (self.interval, self.cumulative), strict=True):
            conditions = where.model_copy(update=flag).flag_conditions(post_flags)
            query = select(post_flags.c.post_key).where(post_flags.c.counted, *conditions)
            by_reaction = [row.post_key for row in rows if row.serious] if "serious" in flag else []
            numbers.append(len({*self._connection.scalars(query), *by_reaction}))
        return Posts(*numbers)


def grouped(rows: Iterable[Found], key: Callable[[Found], Key]) -> dict[Key, list[Found]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def count(rows: list[Found]) -> Split:
    serious = len({row.post_key for row in rows if row.serious})
    return Split(serious, len({row.post_key for row in rows}) - serious)


def _tally(interval: list[Found], cumulative: list[Found]) -> Tally:
    reviewed = (len({row.post_key for row in rows if row.reviewed}) for rows in (interval, cumulative))
    return Tally(interval=count(interval), cumulative=count(cumulative), reviewed=Posts(*reviewed))


def _read(connection: Connection, where: Filter) -> list[Found]:
    found, decided = findings.c, decisions.c
    columns = found["post_key", "start", "end", "day", "serious", "review", "concept_id", "concept", "brand"]
    rows = connection.execute(select(*columns).where(found.counted, *where.conditions(findings))).all()
    recoded = select(*decided["post_key", "start", "end", "llt_code"])
    recoded = recoded.where(decided.llt_code.is_not(None), ~decided.reopened)
    chosen = {(key, start, end): code for key, start, end, code in connection.execute(recoded)}
    kinds = {(where.drug, concept_id, brand) for *_, concept_id, _, brand in rows}
    labels = read_labels(connection, kinds)
    code = cache(read_codings(connection, (kind[1] for kind in kinds), chosen.values()).of)
    return [
        Found(
            key,
            day,
            serious,
            review == "confirmed",
            concept_id,
            concept,
            brand,
            code(concept_id, chosen.get((key, start, end))),
            labels[where.drug, concept_id, brand].status,
        )
        for key, start, end, day, serious, review, concept_id, concept, brand in rows
    ]
