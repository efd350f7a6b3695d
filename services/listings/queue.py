"""Lists of posts. A page is read from an index in order, so its cost does not grow with the database."""

import secrets
from collections.abc import Iterator
from itertools import islice, product
from typing import Any, Literal, NamedTuple, Self

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, FromClause, Select, and_, case, exists, func, select

from ...config import UserError
from ...streams.screening import repair_text
from ..store.tables import findings, muted_authors, post_drugs, post_flags, posts
from ..vocabulary.labels.status import read_label_sources
from .filters import Conditions, Filter, is_unlabelled, unindexed
from .posts import StoredPost, read_posts
from .search import holding, words_of

ROWS_A_SEARCH = 12_000
"""A search reads this many reactions' posts, then answers. An index of words would outlive their erasure."""

Sample = Literal["excluded", "empty"]


class PostPage(Struct):
    items: list[StoredPost]
    next: str | None
    """The `cursor` of the next page. A search may give one with a short or empty page."""


class Muted(Struct):
    author: str
    posts: int
    post_key: str | None
    """One of their posts, through which they can be heard again. Null if none is left."""


class _Tier(NamedTuple):
    """A stretch of a list. None means that it does not matter."""

    serious: bool | None
    unlabelled: bool | None


class _Place(NamedTuple):
    tier: int
    place: int
    key: str

    def __str__(self) -> str:
        return f"{self.tier}_{self.place}_{self.key}"

    @classmethod
    def parse(cls, cursor: str) -> Self:
        try:
            tier, place, key = repair_text(cursor).split("_")
            if 0 <= int(place) < 2**63:
                return cls(int(tier), int(place), key)
        except ValueError:
            pass
        raise UserError("the cursor is not one that a page gave; start again without it")


def list_posts(
    connection: Connection,
    where: Filter,
    *,
    search: str | None = None,
    cursor: str | None = None,
    limit: int = 20,
) -> PostPage:
    """Posts that fit a resolved filter: serious first, then unlabelled, then the newest.

    One concept's posts are simply newest first. A post holds every word of `search`.
    """
    words = list(dict.fromkeys(words_of(where.q) + words_of(search)))
    walk = _Walk(connection, where.model_copy(update={"q": None}), words, limit + 1)
    places = list(islice(walk.after(_Place.parse(cursor) if cursor else None), limit + 1))
    resume = places[limit - 1] if len(places) > limit else walk.paused
    return PostPage(
        read_posts(connection, [place.key for place in places[:limit]]), str(resume) if resume else None
    )


def count_posts(connection: Connection, where: Filter, most: int) -> int:
    """How many posts fit, up to `most`."""
    table = _leading(where)
    first = select(table.c.post_key).where(*_fitting(where, table)).limit(20 * most).subquery()
    return min(most, connection.execute(select(func.count(first.c.post_key.distinct()))).scalar_one())


def list_muted(connection: Connection) -> list[Muted]:
    """Every muted author, whatever their posts hold."""
    author = muted_authors.c.author
    query = select(author, func.count(posts.c.key), func.min(posts.c.key)).group_by(author).order_by(author)
    return [Muted(*row) for row in connection.execute(query.outerjoin(posts, posts.c.author == author))]


def sample_posts(
    connection: Connection, kind: Sample, drug: str | None = None, limit: int = 20
) -> list[StoredPost]:
    """Posts at random: with a mention that was `excluded` from the counts, or `empty` of any."""
    key, named = post_drugs.c["post_key", "drug"]
    fits = posts.c.excluded > 0
    if kind == "empty":
        fits = ~fits & ~exists().where(findings.c.post_key == posts.c.key)
    wanted = select(fits & posts.c.text.is_not(None)).where(posts.c.key == key).scalar_subquery()
    query = select(key).where(wanted).distinct().order_by(key).limit(limit)
    start = secrets.token_hex(16)  # keys are digests, so their order is random already
    stretches = [key >= start, key < start]
    if drug:
        # A common drug fills the sample from 1/64 of the keys, sooner than its own index could be sorted.
        end = f"{min(int(start, 16) + 16**32 // 64, 16**32 - 1):032x}"
        nearby = key.between(start, end) & (unindexed(named) == drug)
        stretches = [nearby, *(stretch & (named == drug) for stretch in stretches)]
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
        self._table = _leading(where)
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
        by_label = (
            ranked and not (where.unlabelled or where.label) and bool(read_label_sources(self._connection))
        )
        serious = ([True] if where.serious else [True, False]) if ranked else [None]
        return [_Tier(*tier) for tier in product(serious, [True, False] if by_label else [None])]

    def _down(self, number: int, tier: _Tier, place: _Place | None) -> Iterator[_Place]:
        where, table = self._where, self._table
        stretch = select(table.c.place, table.c.post_key).order_by(
            table.c.place.desc(), table.c.post_key.desc()
        )
        if tier.serious is not None:
            stretch = stretch.where(table.c.serious == tier.serious)
        query = stretch.where(*_fitting(where, table), *holding(table, self._words))
        if tier.unlabelled is not None:
            query = query.where(self._unlabelled(table) if tier.unlabelled else ~self._unlabelled(table))
        edge = None
        if self._words:
            indexed = where.flags_indexed(table) if where.by_post else where.indexed(table)
            rest = stretch.where(table.c.counted == where.counted, *indexed, *_beyond(table, place))
            edge = self._edge(number, rest)
        if edge:
            query = query.where(table.c.place >= edge.place, ~and_(*_beyond(table, edge)))
        while True:
            rows = self._connection.execute(query.where(*_beyond(table, place)).limit(self._fetch)).all()
            listed_before = self._outranked(tier, {row.post_key for row in rows})
            for row in dict.fromkeys(rows):
                place = _Place(number, *row)
                if row.post_key not in listed_before:
                    yield place
            if len(rows) < self._fetch:
                self.paused = edge
                return

    def _outranked(self, tier: _Tier, keys: set[str]) -> set[str]:
        """A post is listed once, in the tier of its most urgent row.

        It is asked once for a post: one with thousands of rows would otherwise compare each with all.
        """
        rank = 0 if tier.serious is None else 2 * (not tier.serious) + (tier.unlabelled is False)
        if not (rank and keys):
            return set()
        table = self._table
        ranked: ColumnElement[int] = case((table.c.serious, 0), else_=2)
        if tier.unlabelled is not None:
            ranked += case((self._unlabelled(table), 0), else_=1)
        best = func.min(case((and_(*_fitting(self._where, table)), ranked)))
        theirs = select(table.c.post_key).where(table.c.post_key.in_(keys)).group_by(table.c.post_key)
        return set(self._connection.scalars(theirs.having(best < rank)))

    def _unlabelled(self, table: FromClause) -> ColumnElement[bool]:
        if not self._where.by_post:
            return is_unlabelled(table)
        found = findings.alias()
        return self._where.has_finding(table, found, is_unlabelled(found))

    def _edge(self, number: int, rest: Select[Any]) -> _Place | None:
        """Where the search's budget runs out in this tier, if it does."""
        if row := self._connection.execute(rest.offset(self._budget).limit(1)).first():
            return _Place(number, row.place, row.post_key)
        self._budget -= self._connection.execute(
            select(func.count()).select_from(rest.subquery())
        ).scalar_one()
        return None


def _leading(where: Filter) -> FromClause:
    return post_flags if where.by_post else findings


def _fitting(where: Filter, table: FromClause) -> Conditions:
    conditions = where.flag_conditions(table) if where.by_post else where.conditions(table)
    return [table.c.counted == where.counted, *conditions]


def _beyond(table: FromClause, place: _Place | None) -> Conditions:
    if place is None:
        return []
    return [table.c.place <= place.place, (table.c.place < place.place) | (table.c.post_key < place.key)]
