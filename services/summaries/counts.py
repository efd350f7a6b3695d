"""Counts people, not posts: someone who posts ten times is one person."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Integer,
    Row,
    Select,
    Table,
    case,
    cast,
    func,
    select,
)

from ..signals.copies import Report, in_order, roles
from ..store.tables import findings, muted_authors, post_drugs, posts
from .wording import MIN_PEOPLE

_LEAST_COPIED_CHARACTERS = 50  # people write shorter posts alike by chance
_MOST_COMPARED = 2000  # the newest reports, so that a common drug's summary stays quick


@dataclass(frozen=True)
class Scope:
    """The posts to sum up. Both days are included, and an undated post is in no period."""

    drug: str
    since: date | None
    until: date | None
    dataset: str | None

    def of(self, table: FromClause) -> list[ColumnElement[bool]]:
        conditions = [table.c.drug == self.drug]
        if self.since:
            conditions.append(table.c.day >= self.since)
        if self.until:
            conditions.append(table.c.day <= self.until)
        if self.dataset is not None:
            conditions.append(table.c.dataset == self.dataset)
        return conditions


def has_posts(connection: Connection, drug: str) -> bool:
    return connection.scalar(select(post_drugs.c.drug).where(post_drugs.c.drug == drug).limit(1)) is not None


def has_dataset(connection: Connection, dataset: str) -> bool:
    return connection.scalar(select(posts.c.key).where(posts.c.dataset == dataset).limit(1)) is not None


def count_posters(connection: Connection, scope: Scope) -> "Row[int, Any, Any, int, int]":
    posted = post_drugs.c
    heard = posted.author.is_(None) | posted.author.not_in(select(muted_authors.c.author))
    query = select(
        _people(post_drugs).label("people"),
        func.min(posted.day).label("first"),
        func.max(posted.day).label("last"),
        func.count().filter(posted.author.is_(None)).label("nameless"),
        func.count().filter(posted.dataset == "demo").label("invented"),
    )
    return connection.execute(query.where(*scope.of(post_drugs), heard)).one()


def count_effects(connection: Connection, scope: Scope) -> "list[Row[Any, Any, int, int]]":
    """The concepts that enough people reported, most people first."""
    found = findings.c
    person = func.coalesce(found.author, found.wording)
    voice = case((found.wording.in_(_copied(scope)), found.wording), else_=person)
    # As one string, because PostgreSQL would try a list of pairs one by one on every row.
    original = found.concept_id.concat(found.post_key).not_in(_near_copies(connection, scope))
    tallies = (
        select(
            found.concept_id,
            func.min(found.concept).label("concept"),
            _people(findings).label("authors"),
            func.count(voice.distinct()).label("voices"),
            # One hospital stay makes a finding serious, but not its concept.
            func.min(cast(found.serious, Integer)).label("always_serious"),
        )
        .where(found.counted, found.concept_id.is_not(None), *scope.of(findings), original)
        .group_by(found.concept_id)
        .subquery()
        .c
    )
    # A copied text is one voice, but two accounts that share five texts are still only two people.
    people = case((tallies.voices < tallies.authors, tallies.voices), else_=tallies.authors)
    query = select(tallies.concept_id, tallies.concept, people.label("people"), tallies.always_serious).where(
        people >= MIN_PEOPLE
    )
    return sorted(connection.execute(query), key=lambda row: (-row.people, row.concept))


def _near_copies(connection: Connection, scope: Scope) -> list[str]:
    """The concept id and post key, joined, of each longer report that nearly copies one of the same day.

    Over months, different people come to write much the same sentence.
    """
    found = findings.c
    newest = (
        select(found.concept_id, *found[Report._fields[:-1]])
        .where(found.counted, found.concept_id.is_not(None), *scope.of(findings))
        .order_by(found.created_at.desc().nulls_last(), found.post_key, found.concept_id)
        .limit(_MOST_COMPARED)
        .subquery()
    )
    query = select(newest, posts.c.text).join_from(newest, posts, posts.c.key == newest.c.post_key)
    cells: dict[tuple[str, date | None], set[Report]] = defaultdict(set)
    for concept_id, *fields in connection.execute(
        query.where(func.length(posts.c.text) >= _LEAST_COPIED_CHARACTERS)
    ):
        report = Report(*fields)
        cells[concept_id, report.day].add(report)
    copies = []
    for (concept_id, _), reports in cells.items():
        ordered = in_order(list(reports))
        judged = zip(ordered, roles(ordered), strict=True)
        copies += [concept_id + report.post_key for report, role in judged if role == "copy"]
    return copies


def _copied(scope: Scope) -> "Select[Any]":
    """The wordings that several accounts share, and that are too long for chance or have no text left."""
    shared = findings.alias()
    length = select(func.length(posts.c.text))
    samples = (
        select(shared.c.wording, func.min(shared.c.post_key).label("post_key"))
        .where(shared.c.counted, *scope.of(shared))
        .group_by(shared.c.wording)
        .having(func.min(shared.c.author) < func.max(shared.c.author))
        .subquery()
    )
    characters = length.where(posts.c.key == samples.c.post_key).scalar_subquery()
    return select(samples.c.wording).where(func.coalesce(characters >= _LEAST_COPIED_CHARACTERS, True))


def _people(table: Table) -> ColumnElement[int]:
    """Without an author, copies of one text count as one person."""
    return func.count(func.coalesce(table.c.author, table.c.wording).distinct())
