"""The inbox: one item a post, the most urgent tier first. It is a query, so it is never out of date."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from heapq import merge
from itertools import islice
from typing import Any, Literal, NamedTuple, Self, get_args

from msgspec import Struct
from pydantic import Field
from sqlalchemy import ColumnElement, Connection, FromClause, Select, and_, case, exists, func, select

from ...config import Settings, UserError
from ...models.records import TAGS
from ...streams.screening import repair_text
from ..listings.filters import Conditions, Filter, is_unlabelled, unindexed
from ..listings.posts import StoredPost, read_posts
from ..store.tables import findings, post_drugs, post_flags
from ..vocabulary.labels.status import read_label_sources
from ..vocabulary.names import Names
from . import wording
from .duplicates import Match, match_posts
from .endings import Ending, is_ended, read_endings, received_at
from .watched import watched_drugs

Tier = Literal["serious", "possibly_serious", "situation", "unlabelled", "other"]
TIERS: tuple[Tier, ...] = get_args(Tier)
MOST_COUNTED = 1000

_FLAGS: dict[Tier, Sequence[str]] = {
    "serious": ["serious"],
    "possibly_serious": ["possibly_serious"],
    "situation": TAGS,
}


class InboxFilter(Filter):
    """A Filter for the inbox. An item fits if its post does, and `review` has no meaning here."""

    tier: Tier | None = None
    order: Literal["oldest", "newest"] = Field(default="oldest", description="Of the posts within a tier.")

    def resolved(self, names: Names) -> Self:
        if self.review:
            raise UserError("the inbox holds what waits, so it takes no `review`")
        return super().resolved(names)


class Item(Struct, kw_only=True):
    """A post that waits for a reviewer, or did."""

    tier: Tier
    why: list[str]
    received_at: datetime
    waited_s: int
    post: StoredPost
    matches: list[Match]
    """The cases that it may repeat or follow up."""
    ended: Ending | None


class InboxPage(Struct):
    items: list[Item]
    next: str | None
    """The `cursor` of the next page. Ending items does not move it."""


class _Place(NamedTuple):
    tier: int
    place: int
    key: str

    @classmethod
    def parse(cls, cursor: str) -> Self:
        try:
            tier, place, key = repair_text(cursor).split("_")
            if 0 <= int(place) < 2**63:
                return cls(int(tier), int(place), key)
        except ValueError:
            pass
        raise UserError("the cursor is not one that a page gave; start again without it")


def list_items(
    connection: Connection,
    settings: Settings,
    where: InboxFilter,
    *,
    cursor: str | None = None,
    limit: int = 20,
) -> InboxPage:
    """The waiting items that fit a resolved filter."""
    inbox = _Inbox(connection, settings, where)
    places = list(islice(inbox.after(_Place.parse(cursor) if cursor else None, limit + 1), limit + 1))
    tiers = {place.key: TIERS[place.tier] for place in places[:limit]}
    items = _items(connection, inbox, read_posts(connection, list(tiers)))
    for item in items:
        item.tier = tiers[item.post.key]
    return InboxPage(items, "_".join(map(str, places[limit - 1])) if len(places) > limit else None)


def waiting_keys(connection: Connection, settings: Settings, where: InboxFilter) -> Iterator[str]:
    """The posts of all the items that `list_items` would give."""
    return (place.key for place in _Inbox(connection, settings, where).after(None, MOST_COUNTED))


def read_item(connection: Connection, settings: Settings, post: StoredPost) -> Item:
    """Any stored post as an item, whether or not it waits."""
    return _items(connection, _Inbox(connection, settings, InboxFilter()), [post])[0]


def count_items(
    connection: Connection,
    settings: Settings,
    where: InboxFilter | None = None,
    *,
    most: int | None = MOST_COUNTED,
    among: Select[Any] | None = None,
) -> dict[Tier, int]:
    """How many wait in each tier, up to `most`. `among` selects the keys of the posts to count."""
    inbox = _Inbox(connection, settings, (where or InboxFilter()).model_copy(update={"tier": None}))
    counts = dict.fromkeys(TIERS, 0)
    for tier in inbox.tiers():
        table = post_flags if tier in _FLAGS else findings
        query = select(table.c.post_key).where(*inbox.waiting(tier, _FLAGS.get(tier, ())))
        if among is not None:
            query = query.where(unindexed(table.c.post_key).in_(among))
        # DISTINCT would have PostgreSQL read every row, and a post seldom has more than a few.
        first = query.limit(most and 10 * most).subquery()
        count = connection.execute(select(func.count(first.c.post_key.distinct()))).scalar_one()
        counts[tier] = min(count, most or count)
    return counts


class _Inbox:
    """The SQL of one filter. The first three tiers are read from `post_flags`, the others from `findings`."""

    def __init__(self, connection: Connection, settings: Settings, where: InboxFilter) -> None:
        self._connection = connection
        self._where = where
        self._watched = watched_drugs(connection, settings)
        self._has_labels = bool(read_label_sources(connection))
        self._by_reaction = bool(where.concept or where.group or where.label or where.unlabelled)
        of_flags = {"serious": False, "possibly_serious": False, "criterion": None, "situation": None}
        self._unflagged = where.model_copy(update=of_flags)

    def tiers(self) -> list[Tier]:
        where = self._where
        # A post that has a tier's flag is in that tier, or an earlier one.
        asked = [where.serious or where.criterion, where.possibly_serious, where.situation]
        last = next((number for number, flag in enumerate(asked) if flag), len(TIERS))
        possible = [tier for tier in TIERS[: last + 1] if self._has_labels or tier != "unlabelled"]
        return [tier for tier in possible if where.tier in (None, tier)]

    def after(self, start: _Place | None, fetch: int) -> Iterator[_Place]:
        newest = self._where.order == "newest"
        for tier in self.tiers():
            number = TIERS.index(tier)
            if start is None or number >= start.tier:
                resume = start if start and start.tier == number else None
                # A kind at a time, as the index is in order only within one.
                streams = [self._walk(tier, [kind], resume, fetch) for kind in _FLAGS.get(tier, [""])]
                last = None
                for place in merge(*streams, reverse=newest):
                    if place != last:
                        yield (last := place)

    def _walk(self, tier: Tier, kinds: Sequence[str], last: _Place | None, fetch: int) -> Iterator[_Place]:
        place, key = (post_flags if tier in _FLAGS else findings).c["place", "post_key"]
        newest = self._where.order == "newest"
        query = select(place, key).where(*self.waiting(tier, kinds)).limit(fetch)
        query = query.order_by(place.desc(), key.desc()) if newest else query.order_by(place, key)
        while True:
            beyond = []
            if last and newest:
                beyond = [place <= last.place, (place < last.place) | (key < last.key)]
            elif last:
                beyond = [place >= last.place, (place > last.place) | (key > last.key)]
            rows = self._connection.execute(query.where(*beyond)).all()
            for row in rows:
                yield (last := _Place(TIERS.index(tier), *row))
            if len(rows) < fetch:
                return

    def waiting(self, tier: Tier, kinds: Sequence[str]) -> Conditions:
        """The rows that put a post in this tier, if nothing puts it in an earlier one."""
        table = post_flags if tier in _FLAGS else findings
        key = table.c.post_key
        conditions = [table.c.counted == True, self.watches(table), ~is_ended(key)]  # noqa: E712
        if earlier := [kind for one in TIERS[: TIERS.index(tier)] for kind in _FLAGS.get(one, ())]:
            conditions.append(~self._flagged(key, earlier))
        if table is post_flags:
            conditions += [table.c.kind.in_(kinds), *self._unflagged.flag_conditions(table)]
            conditions += [self._flagged(key, [kind]) for kind in self._where.kinds]
            if self._by_reaction:
                found = findings.alias()
                conditions.append(self._has(key, found, *self._unflagged.conditions(found)))
            return conditions
        # A serious reaction puts its post in the first tier. Saying so lets the index give the order.
        conditions += [table.c.serious == False, *self._unflagged.conditions(table)]  # noqa: E712
        if tier == "unlabelled" and not self._by_reaction:
            conditions.append(is_unlabelled(table))
        elif self._has_labels:
            found = findings.alias()
            off_label = self._has(key, found, is_unlabelled(found))
            conditions.append(off_label if tier == "unlabelled" else ~off_label)
        return conditions

    def watches(self, table: FromClause) -> ColumnElement[bool]:
        """The row's drug is watched. With no suspect, one of its post's drugs is: doubt goes to a person."""
        drug = unindexed(table.c.drug)
        if self._watched is None:
            return drug.is_not(None)
        named = post_drugs.alias()
        in_post = exists().where(
            named.c.post_key == table.c.post_key, unindexed(named.c.drug).in_(self._watched)
        )
        return drug.in_(self._watched) | ((drug == "") & in_post.correlate_except(named))

    def _flagged(self, key: ColumnElement[str], kinds: Sequence[str]) -> ColumnElement[bool]:
        flag = post_flags.alias()
        return self._has(key, flag, flag.c.kind.in_(kinds))

    def _has(
        self, key: ColumnElement[str], table: FromClause, *also: ColumnElement[bool]
    ) -> ColumnElement[bool]:
        """The post has such a row for a drug that is watched, and wanted."""
        wanted = [table.c.drug == self._where.drug] if self._where.drug else []
        # As one CASE, so that the planner goes by the post and not by an index of millions.
        fits = case((and_(table.c.counted, self.watches(table), *wanted, *also), True), else_=False)
        return exists().where(table.c.post_key == key, fits).correlate_except(table)


def _items(connection: Connection, inbox: _Inbox, posts: list[StoredPost]) -> list[Item]:
    keys, now = [post.key for post in posts], datetime.now(UTC)
    received, ended = received_at(connection, keys), read_endings(connection, keys)
    query = select(
        findings.c.post_key,
        findings.c.concept,
        findings.c.counted & inbox.watches(findings) & is_unlabelled(findings),
    )
    unlabelled = [row for row in connection.execute(query.where(findings.c.post_key.in_(keys))) if row[2]]
    items = []
    for post, matches in zip(posts, match_posts(connection, posts), strict=True):
        if post.key in received:  # or it was erased a moment ago
            why = _reasons(
                post, list(dict.fromkeys(row.concept for row in unlabelled if row.post_key == post.key))
            )
            end = ended.get(post.key)
            items.append(
                Item(
                    tier=next(iter(why), "other"),
                    why=list(why.values()),
                    received_at=received[post.key],
                    waited_s=max(
                        0, int(((end.ended_at if end else now) - received[post.key]).total_seconds())
                    ),
                    post=post,
                    matches=matches,
                    ended=end,
                )
            )
    return items


def _reasons(post: StoredPost, unlabelled: list[str]) -> dict[Tier, str]:
    reported = list(dict.fromkeys(one.concept or "not coded" for one in post.reactions if one.counted))
    named: dict[Tier, tuple[str, list[str]]] = {
        "serious": ("Serious", [wording.CRITERIA[criterion] for criterion in post.seriousness]),
        "possibly_serious": ("Possibly serious", ["the models are in doubt"] * post.possibly_serious),
        "situation": ("Special situation", [wording.SITUATIONS[tag] for tag in post.tags]),
        "unlabelled": ("Not on the label", unlabelled),
        "other": ("Reports", reported),
    }
    return {tier: f"{title}: {', '.join(found)}" for tier, (title, found) in named.items() if found}
