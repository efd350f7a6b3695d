"""Counts people, not posts: someone who posts ten times, or in two terms for one thing, is one person."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, FromClause, Integer, Row, case, cast, exists, func, select

from ..figures import counts
from ..store.tables import findings, post_drugs, post_flags, posts
from .wording import MIN_PEOPLE


@dataclass(frozen=True)
class Scope:
    """The posts to sum up. Both days are included, and an undated post is in no period."""

    drug: str
    since: date | None
    until: date | None
    dataset: str | None

    def of(self, table: FromClause) -> list[ColumnElement[bool]]:
        conditions = [table.c.drug == self.drug, table.c.counted]
        if self.since:
            conditions.append(table.c.day >= self.since)
        if self.until:
            conditions.append(table.c.day <= self.until)
        if self.dataset is not None:
            conditions.append(table.c.dataset == self.dataset)
        return conditions


class Tally(NamedTuple):
    concept_id: str
    concept: str
    """The stored name of one of its concepts, for an id that the vocabulary does not hold."""
    people: int
    confirmed: int
    withdrawal: int
    always_serious: bool
    """One hospital stay makes a finding serious, but not its concept."""


def has_posts(connection: Connection, drug: str) -> bool:
    return connection.scalar(select(post_drugs.c.drug).where(post_drugs.c.drug == drug).limit(1)) is not None


def has_dataset(connection: Connection, dataset: str) -> bool:
    return connection.scalar(select(posts.c.key).where(posts.c.dataset == dataset).limit(1)) is not None


def count_posters(connection: Connection, scope: Scope) -> "Row[int, Any, Any, int, int]":
    posted = post_drugs.c
    query = select(
        counts.authors(post_drugs).label("people"),
        func.min(posted.day).label("first"),
        func.max(posted.day).label("last"),
        func.count().filter(posted.author.is_(None)).label("nameless"),
        func.count().filter(posted.dataset == "demo").label("invented"),
    )
    return connection.execute(query.where(*scope.of(post_drugs))).one()


def list_brands(connection: Connection, scope: Scope) -> list[str]:
    """Those that enough people named, most people first."""
    brand, people = post_drugs.c.brand, counts.authors(post_drugs)
    query = select(brand).where(*scope.of(post_drugs), brand != "").group_by(brand)
    return list(connection.scalars(query.having(people >= MIN_PEOPLE).order_by(people.desc(), brand)))


def count_effects(
    connection: Connection, scope: Scope, leads: Mapping[str, str], *, confirmed: bool
) -> list[Tally]:
    """The effects that enough people reported, by the concept that `leads` merges them into.

    A tally's id is the concept that everybody reported, or the leading one if they reported several.
    """
    found = findings.c
    is_confirmed = found.review == "confirmed"
    lead = case(dict(leads), value=found.concept_id, else_=found.concept_id) if leads else found.concept_id
    reports = (
        select(lead.label("lead"), *found["concept_id", "concept", "post_key", "author", "serious"])
        .add_columns(is_confirmed.label("confirmed"))
        .where(found.concept_id.is_not(None), *scope.of(findings), *([is_confirmed] if confirmed else []))
        .subquery()
    )
    report, people = reports.c, counts.people(reports)
    alone = func.min(report.concept_id) == func.max(report.concept_id)
    withdrawal = exists().where(post_flags.c.post_key == report.post_key, post_flags.c.kind == "withdrawal")
    query = select(
        case((alone, func.min(report.concept_id)), else_=report.lead),
        func.min(report.concept),
        people,
        _people_with(report.confirmed, reports),
        _people_with(withdrawal.correlate_except(post_flags), reports),
        func.min(cast(report.serious, Integer)),
    )
    rows = connection.execute(query.group_by(report.lead).having(people >= MIN_PEOPLE))
    return [Tally._make([*figures, bool(serious)]) for *figures, serious in rows]


def _people_with(condition: ColumnElement[bool], reports: FromClause) -> ColumnElement[int]:
    original = ~counts.is_copy(reports.c.post_key)
    return func.count(case((condition & original, counts.author(reports))).distinct())
