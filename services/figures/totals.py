"""Totals, as queries to narrow with `where`, `limit` and `offset`. Those of all time never read the posts."""

from datetime import UTC, date, datetime, time
from typing import Any

from sqlalchemy import ColumnElement, Integer, Select, Subquery, Table, cast, func, literal, select

from ..signals.series import ALL_DRUGS
from ..store.places import during
from ..store.tables import drug_totals, findings, pair_totals
from ..vocabulary.labels.status import GROUP_PREFIX, label_status
from . import counts

SITUATION_PREFIX = "situation:"

Query = Select[*tuple[Any, ...]]


def top_drugs(dataset: str | None = None) -> Query:
    """Most posts first."""
    total = drugs(dataset)
    return select(total).where(total.c.drug != ALL_DRUGS).order_by(total.c.posts.desc(), total.c.drug)


def top_pairs(dataset: str | None = None, drug: str | None = None) -> Query:
    total = pairs(dataset)
    return ranked(total).where(total.c.drug == drug if drug else total.c.drug != ALL_DRUGS)


def top_concepts(dataset: str | None = None) -> Query:
    total = pairs(dataset)
    return ranked(total).where(total.c.drug == ALL_DRUGS)


def drugs(dataset: str | None = None) -> Subquery:
    """`drug`, `posts` and `people`. No `dataset` means all of them."""
    total = drug_totals.c
    query = select(
        total.drug,
        _sum(total.posts).label("posts"),
        counts.total_people(drug_totals, dataset).label("people"),
    )
    return _within(query, drug_totals, dataset).group_by(total.drug).subquery()


def series(dataset: str | None = None) -> Subquery:
    """`drug`, `concept_id`, `concept`, `posts`, `people` and `serious` posts, of any series."""
    return _series(dataset).subquery()


def pairs(dataset: str | None = None) -> Subquery:
    """Like `series`, for single concepts."""
    others = (~pair_totals.c.concept_id.startswith(prefix) for prefix in (GROUP_PREFIX, SITUATION_PREFIX))
    return _series(dataset).where(*others).subquery()


def during_period(drug: str, dataset: str | None, since: date | None, until: date | None) -> Subquery:
    """Like `pairs`, for one drug or ALL_DRUGS, counted from the findings of some days."""
    found = findings.c
    start = datetime.combine(since, time.min, UTC) if since else None
    end = datetime.combine(until, time.max, UTC) if until else None
    query = select(
        literal(drug).label("drug"),
        found.concept_id,
        func.min(found.concept).label("concept"),
        counts.posts(findings).label("posts"),
        counts.people(findings).label("people"),
        counts.serious(findings).label("serious"),
    ).where(
        found.counted == True,  # noqa: E712
        found.serious.in_([False, True]),  # so that the queue's index answers for the period
        found.concept_id.is_not(None),
        *during(findings, start, end),
        *([] if drug == ALL_DRUGS else [found.drug == drug]),
    )
    return _within(query, findings, dataset).group_by(found.concept_id).subquery()


def ranked(totals: Subquery) -> Query:
    """Some pairs' totals with their `label`, most people first."""
    total = totals.c
    query = select(totals, label_status(total.drug, total.concept_id).label("label"))
    return query.order_by(total.people.desc(), total.posts.desc(), total.concept_id, total.drug)


def _series(dataset: str | None) -> Query:
    total = pair_totals.c
    query = select(
        total.drug,
        total.concept_id,
        func.min(total.concept).label("concept"),
        _sum(total.posts).label("posts"),
        counts.total_people(pair_totals, dataset).label("people"),
        _sum(total.serious).label("serious"),
    )
    return _within(query, pair_totals, dataset).group_by(total.drug, total.concept_id)


def _sum(column: ColumnElement[int]) -> ColumnElement[int]:
    return cast(func.sum(column), Integer)


def _within(query: Query, table: Table, dataset: str | None) -> Query:
    return query if dataset is None else query.where(table.c.dataset == dataset)
