"""A stored post as a reviewer sees it."""

from collections.abc import Sequence
from datetime import datetime
from hashlib import blake2b
from typing import Any, Literal

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, RowMapping, select

from ...models import Candidate, DrugMention
from ...models.records import Attribution, Status, Tag
from ..errors import Gone, NotFound
from ..store.documents import by_post, muted_among
from ..store.engines import chunks
from ..store.erasure import read_tombstones
from ..store.tables import case_details, decisions, findings, model_sets, posts

ReviewState = Literal["unreviewed", "reopened", "confirmed", "rejected", "muted"]


class Mention(Struct, kw_only=True):
    """A reaction in a stored post, with any decision on it already applied."""

    start: int
    end: int
    text: str | None
    status: Status
    cue: str | None
    review: ReviewState
    counted: bool
    drugs: list[str] = []
    attribution: Attribution
    concept_id: str | None
    concept: str | None
    confidence: float
    candidates: list[Candidate]
    serious: bool
    reviewer: str | None = None
    decided_at: datetime | None = None
    reason: str | None = None


class Details(Struct):
    """What a reviewer has read from the post, for a case report."""

    dose: str | None = None
    onset: str | None = None
    outcome: str | None = None


class StoredPost(Struct, kw_only=True):
    """A post with what was found in it. Its text, id and link are null once `expired`, or if `withheld`."""

    key: str
    post_id: str | None
    source: str
    dataset: str
    created_at: datetime | None
    revised_at: datetime | None
    author: str | None
    url: str | None
    text: str | None
    expired: bool
    withheld: bool
    muted: bool
    drugs: list[DrugMention]
    assumed_drug: str | None
    tags: list[Tag]
    reactions: list[Mention]
    details: Details
    versions: dict[str, str]
    version: str = ""
    """Changes with anything that a decision rests on. A change must quote it."""


def read_posts(connection: Connection, keys: Sequence[str]) -> list[StoredPost]:
    """The posts among `keys` that are still stored, in order."""
    query = select(posts, model_sets.c.versions).join(model_sets, model_sets.c.id == posts.c.model_set)
    stored = {
        row["key"]: row
        for chunk in chunks(keys)
        for row in connection.execute(query.where(posts.c.key.in_(chunk))).mappings()
    }
    found, decided, details = (
        by_post(connection, table, keys) for table in (findings, decisions, case_details)
    )
    muted = muted_among(connection, {row["author"] for row in stored.values()})
    result = []
    for key in filter(stored.__contains__, keys):
        row = stored[key]
        fields = {
            **_fields(row),
            "muted": row["author"] in muted,
            "drugs": row["mentions"] or [],
            "reactions": _mentions(found[key], decided[key]),
            "details": _fields(details[key][0]) if details[key] else {},
        }
        post = msgspec.convert(fields, StoredPost)
        state = msgspec.json.encode([post.revised_at, post.reactions, post.details, post.muted, post.expired])
        post.version = blake2b(state, digest_size=8).hexdigest()
        result.append(post)
    return result


def read_post(connection: Connection, key: str) -> StoredPost:
    """Raises Gone for an erased post, and NotFound for one that was never stored."""
    for post in read_posts(connection, [key]):
        return post
    if read_tombstones(connection, [key]):
        raise Gone("this post has been erased, at its author's request or by its platform")
    raise NotFound("there is no such post; it may have been erased with its author's others")


def _fields(row: RowMapping) -> dict[str, Any]:
    return {str(name): value for name, value in row.items()}  # msgspec takes no subclass of str


def _mentions(found: Sequence[RowMapping], decided: Sequence[RowMapping]) -> list[Mention]:
    standing = {(row["start"], row["end"]): row for row in decided if not row["reopened"]}
    mentions: dict[tuple[int, int], Mention] = {}
    for row in found:
        span = row["start"], row["end"]
        if span not in mentions:
            fields = _fields(row)
            if decision := standing.get(span):
                fields.update({name: decision[name] for name in ("reviewer", "decided_at", "reason")})
            mentions[span] = msgspec.convert(fields, Mention)
        if row["drug"]:
            mentions[span].drugs.append(row["drug"])
    return list(mentions.values())
