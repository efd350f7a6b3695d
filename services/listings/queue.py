"""Lists of posts. A page is read from an index in order, so its cost does not grow with the database."""

import re
import secrets
from collections.abc import Iterator
from datetime import datetime
from itertools import islice, product
from typing import Any, Literal, NamedTuple, Self

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, FromClause, Select, and_, case, exists, func, select, tuple_

from ...config import UserError
from ...streams.screening import repair_text
from ..store.tables import findings, post_drugs, posts
from ..vocabulary.labels.status import read_label_sources
from .filters import Conditions, Filter, is_open, is_unlabelled, unindexed
from .posts import StoredPost, read_posts

ROWS_A_SEARCH = 12_000
"""A search reads this many reactions' posts, then answers. An index of words would outlive their erasure."""

Sample = Literal["excluded", "empty"]


class PostPage(Struct):
    items: list[StoredPost]
    next: str | None
    """The `cursor` of the next page. A search may give one with a short or empty page."""


class _Tier(NamedTuple):
    """A stretch of a list. None means that it does not matter."""

    serious: bool | None
    unlabelled: bool | None
    dated: bool  # the two databases sort NULL differently, so undated posts come apart


class _Place(NamedTuple):
    tier: int
    created_at: datetime | None
    key: str

    def __str__(self) -> str:
        moment = self.created_at.isoformat().removesuffix("+00:00") if self.created_at else ""
        return f"{self.tier}_{moment}_{self.key}"

    @classmethod
    def parse(cls, cursor: str) -> Self:
        try:
            tier, moment, key = repair_text(cursor).split("_")
            return cls(int(tier), datetime.fromisoformat(f"{moment}Z") if moment else None, key)
        except ValueError:
            raise UserError("the cursor is not one that a page gave; start again without it") from None


def list_posts(
    connection: Connection,
    where: Filter,
    *,
    search: str | None = None,
    cursor: str | None = None,
    limit: int = 20,
) -> PostPage:
    """Posts with a reaction that fits a resolved filter: serious first, then unlabelled, then the newest.

    One concept's posts are simply newest first. A post holds every word of `search`.
    """
    words = re.findall(r'[^\s"“”]+', repair_text(search or ""))  # people put a phrase in quotes
    walk = _Walk(connection, where, words[:10], limit + 1)
    places = list(islice(walk.after(_Place.parse(cursor) if cursor else None), limit + 1))
    resume = places[limit - 1] if len(places) > limit else walk.paused
    return PostPage(
        read_posts(connection, [place.key for place in places[:limit]]), str(resume) if resume else None
    )


def count_posts(connection: Connection, where: Filter, most: int) -> int:
    """How many posts fit, up to `most`."""
    keys = select(findings.c.post_key).where(findings.c.counted == where.counted, *where.conditions(findings))
    first = keys.limit(20 * most).subquery()
    return min(most, connection.execute(select(func.count(first.c.post_key.distinct()))).scalar_one())


def sample_posts(
    connection: Connection, kind: Sample, drug: str | None = None, limit: int = 20
) -> list[StoredPost]:
    """Posts at random: with a mention that was `excluded` from the counts, or `empty` of any."""
    fits: ColumnElement[bool]
    if kind == "excluded":
        table, fits = findings, (findings.c.status != "reported") & is_open(findings)
    else:
        table, fits = post_drugs, ~exists().where(findings.c.post_key == post_drugs.c.post_key)
    key = table.c.post_key
    has_text = select(posts.c.text.is_not(None)).where(posts.c.key == key).scalar_subquery()
    query = select(key).where(fits, has_text).distinct().order_by(key).limit(limit)
    start = secrets.token_hex(16)  # keys are digests, so their order is random already
    stretches = [key >= start, key < start]
    if drug:
        # A common drug fills the sample from 1/64 of the keys, sooner than its own index could be sorted.
        end = f"{min(int(start, 16) + 16**32 // 64, 16**32 - 1):032x}"
        nearby = key.between(start, end) & (unindexed(table.c.drug) == drug)
        stretches = [nearby, *(stretch & (table.c.drug == drug) for stretch in stretches)]
    keys: dict[str, None] = {}
    for stretch in stretches:
        if len(keys) < limit:
            keys |= dict.fromkeys(connection.scalars(query.where(stretch)))
    return read_posts(connection, list(keys)[:limit])


class _Walk:
    """Goes down a list tier by tier. `paused` is where a search stopped for want of time."""

    def __init__(self, connection: Connection, where: Filter, words: list[str], fetch: int) -> None:
        self._connection = connection
        self._where = where
        self._words = words
        self._fetch = fetch
        self._budget = ROWS_A_SEARCH
        self.paused: _Place | None = None

    def after(self, place: _Place | None) -> Iterator[_Place]:
        for number, tier in enumerate(self._tiers()):
            if place is None or number >= place.tier:
                yield from self._down(number, tier, place if place and number == place.tier else None)
                if self.paused:
                    return

    def _tiers(self) -> list[_Tier]:
        where = self._where
        ranked = where.concept is None
        by_label = ranked and not where.unlabelled and bool(read_label_sources(self._connection))
        serious = ([True] if where.serious else [True, False]) if ranked else [None]
        return [
            _Tier(*tier) for tier in product(serious, [True, False] if by_label else [None], [True, False])
        ]

    def _down(self, number: int, tier: _Tier, place: _Place | None) -> Iterator[_Place]:
        found = findings.c
        stretch = select(found.created_at, found.post_key).where(found.counted == self._where.counted)
        dated = found.created_at.is_not(None) if tier.dated else found.created_at.is_(None)
        if tier.serious is not None:
            stretch = stretch.where(found.serious == tier.serious)
        stretch = stretch.order_by(found.created_at.desc(), found.post_key.desc())
        query = stretch.where(*self._where.conditions(findings), *self._belongs(tier))
        edge = None
        if self._words:
            edge = self._edge(number, stretch.where(dated, *self._where.indexed(findings), *_beyond(place)))
            text = select(posts.c.text).where(posts.c.key == found.post_key).scalar_subquery()
            query = query.where(*(text.icontains(word, autoescape=True) for word in self._words))
        # SQLite ends its scan at only one lower bound, and a dated edge implies the other.
        query = query.where(*(~beyond for beyond in _beyond(edge)), *([] if edge and tier.dated else [dated]))
        while True:
            rows = self._connection.execute(query.where(*_beyond(place)).limit(self._fetch)).all()
            for row in dict.fromkeys(rows):
                yield (place := _Place(number, *row))
            if len(rows) < self._fetch:
                self.paused = edge
                return

    def _belongs(self, tier: _Tier) -> Conditions:
        """A post is listed once, in the tier of its most urgent reaction."""
        if tier.serious is None:
            return []
        by_label = tier.unlabelled is not None
        conditions = (
            [is_unlabelled(findings) if tier.unlabelled else ~is_unlabelled(findings)] if by_label else []
        )
        if rank := 2 * (not tier.serious) + (tier.unlabelled is False):
            other = findings.alias()
            fits = [other.c.counted == self._where.counted, *self._where.conditions(other)]
            best = select(func.min(case((and_(*fits), _rank(other, by_label)))))
            conditions.append(best.where(other.c.post_key == findings.c.post_key).scalar_subquery() >= rank)
        return conditions

    def _edge(self, number: int, rest: Select[Any]) -> _Place | None:
        """Where the search's budget runs out in this tier, if it does."""
        if row := self._connection.execute(rest.offset(self._budget).limit(1)).first():
            return _Place(number, row.created_at, row.post_key)
        self._budget -= self._connection.execute(
            select(func.count()).select_from(rest.subquery())
        ).scalar_one()
        return None


def _rank(table: FromClause, by_label: bool) -> ColumnElement[int]:
    rank = case((table.c.serious, 0), else_=2)
    return rank + case((is_unlabelled(table), 0), else_=1) if by_label else rank


def _beyond(place: _Place | None) -> Conditions:
    if place is None:
        return []
    found = findings.c
    if place.created_at is None:
        return [found.post_key < place.key]
    return [tuple_(found.created_at, found.post_key) < (place.created_at, place.key)]
