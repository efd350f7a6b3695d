"""What each post adds to the counts, and the queue of posts for which that may have changed.

A writer queues a post with what it had added so far. The detection job counts only the difference, so its
work does not grow with the day, the pair or the database.
"""

from collections.abc import Collection, Iterable
from datetime import date, datetime
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Select, Table, delete, func, literal, null, select

from ...models.records import TAGS, Document
from .days import UNDATED
from .engines import among, insert_rows
from .places import place_of
from .tables import changed_posts, copies, findings, post_drugs, post_flags, posts

SITUATION_PREFIX = "situation:"
"""With a tag after it, this stands where a concept's id would."""
UNCODED = ""
"""The concept of a serious event that has none, or that names no reaction at all."""


class Told(Struct, array_like=True, frozen=True, gc=False):
    """One thing that a post says of a drug. With no `concept_id`, only that it is about the drug."""

    drug: str
    concept_id: str | None
    concept: str | None
    in_trends: bool
    marked: bool
    """A report is serious, or a drug is only assumed."""

    @property
    def is_reaction(self) -> bool:
        return self.concept_id is not None and not self.concept_id.startswith(SITUATION_PREFIX)


class Counted(Struct, array_like=True, gc=False):
    dataset: str
    source: str
    day: date
    created_at: datetime | None
    author: str | None
    wording: str
    model_set: str
    original: str | None
    """The key of the post whose text it repeats."""
    echo: bool | None
    told: list[Told] = []


class Change(Struct, gc=False):
    """A queued post. None means that it was not stored."""

    key: str
    before: Counted | None
    after: Counted | None
    in_counts: bool
    """False if the counts hold nothing of it: it is new, or they are being made afresh."""


def queue_stored(connection: Connection, keys: Collection[str]) -> None:
    """Call it before these posts' rows change or go, holding their locks."""
    stored = sorted(read_counted(connection, keys).items())
    rows = [_queued(key, post.dataset, post.created_at, post) for key, post in stored]
    insert_rows(connection, changed_posts, rows, if_new=True)


def queue_new(connection: Connection, documents: Iterable[Document]) -> None:
    """A post that is queued already stays as it is."""
    rows = [_queued(document.key, document.dataset, document.post.created_at) for document in documents]
    insert_rows(connection, changed_posts, rows, if_new=True)


def queue_renamed(connection: Connection, keys: Collection[str]) -> None:
    """Call it after posts have got these new keys. Their old keys go to `queue_stored` before."""
    rows = [
        _queued(key, post.dataset, post.created_at) for key, post in read_counted(connection, keys).items()
    ]
    insert_rows(connection, changed_posts, rows, if_new=True)


def queue_all(connection: Connection) -> None:
    """For counts that have been emptied. The caller holds the lock on all posts."""
    connection.execute(changed_posts.update().values(in_counts=False))
    stored = select(*posts.c["key", "dataset", "created_at"]).execution_options(yield_per=5000)
    for rows in connection.execute(stored).partitions():
        insert_rows(connection, changed_posts, [_queued(*row) for row in rows], if_new=True)


def take_changes(connection: Connection, most: int) -> list[Change]:
    """Take the oldest posts off the queue. The caller holds the lock on all posts."""
    queued = changed_posts.c
    query = select(queued.key, queued.before, queued.in_counts).order_by(queued.place, queued.key)
    rows = connection.execute(query.limit(most)).all()
    keys = [key for key, _, _ in rows]
    taken = [among(connection, queued.key, keys)] if len(rows) == most else []
    connection.execute(delete(changed_posts).where(*taken))
    now = read_counted(connection, keys)
    return [Change(key, decode(before), now.get(key), in_counts) for key, before, in_counts in rows]


def decode(before: str | None) -> Counted | None:
    return msgspec.json.decode(before, type=Counted) if before else None


def read_counted(connection: Connection, keys: Collection[str]) -> dict[str, Counted]:
    """The stored posts among `keys`."""
    columns = posts.c["key", "dataset", "source", "day", "created_at", "author", "wording", "model_set"]
    query = select(*columns, copies.c.original, copies.c.echo)
    query = query.outerjoin(copies, copies.c.post_key == posts.c.key)
    found: dict[str, Counted] = {}
    if not keys:
        return found
    stored = connection.execute(query.where(among(connection, posts.c.key, keys))).all()
    for key, dataset, source, day, *rest in stored:
        found[key] = Counted(dataset, source, day or UNDATED, *rest)
    for table, told in TOLD.items():
        of_these = told.add_columns(table.c.post_key).where(among(connection, table.c.post_key, found))
        for drug, concept_id, concept, in_trends, marked, key in connection.execute(of_these).all():
            said = found[key].told
            if concept_id == _SERIOUS:
                if any(one.marked and one.drug == drug and one.is_reaction for one in said):
                    continue  # its serious reactions say it
                concept_id = UNCODED
            said.append(Told(drug, concept_id, concept, in_trends, marked))
    return found


def _queued(
    key: str, dataset: str, created_at: datetime | None, before: Counted | None = None
) -> dict[str, Any]:
    return {
        "key": key,
        "dataset": dataset,
        "place": place_of(created_at, key),
        "author": before and before.author,
        "before": before and msgspec.json.encode(before).decode(),
        "in_counts": before is not None,
    }


def is_true(column: ColumnElement[bool]) -> ColumnElement[bool]:
    """In a form that keeps SQLite off the column's indexes, which would read half of the table."""
    return func.coalesce(column, False)


_SERIOUS = SITUATION_PREFIX + "serious"
_drug, _found, _flag = post_drugs.c, findings.c, post_flags.c

TOLD: dict[Table, Select[*tuple[Any, ...]]] = {
    post_drugs: select(_drug.drug, null(), null(), _drug.in_trends, _drug.assumed).where(_drug.counted),
    findings: select(
        _found.drug, func.coalesce(_found.concept_id, UNCODED), *_found["concept", "in_trends", "serious"]
    ).where(is_true(_found.counted), _found.concept_id.is_not(None) | is_true(_found.serious)),
    post_flags: select(
        _flag.drug, literal(SITUATION_PREFIX).concat(_flag.kind), null(), _flag.in_trends, _flag.serious
    ).where(_flag.counted, _flag.kind.concat("").in_([*TAGS, "serious"])),
}
"""The fields of Told, from each table. Narrow them by `post_key`."""
