"""Tells apart posts that share a source and an id. Only a platform's ids are unique.

The first to arrive keeps the key that intake gave it. Each other gets a key made of its author and time too.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection, select

from ...models import Document
from ...streams.identity import PLATFORMS, Keys
from ...streams.messages import Removal
from .engines import among
from .erasure import owner_mark, read_tombstones
from .tables import namesakes, posts


class _Known(NamedTuple):
    author: str | None
    created_at: datetime | None
    revised_at: datetime | None
    wording: str


def may_share_id(document: Document) -> bool:
    return bool(document.post.source) and document.post.source not in PLATFORMS


def second_key(document: Document, keys: Keys) -> str:
    post = document.post
    return keys.digest("namesake", document.key, post.author or "", str(post.created_at or ""))


def true_keys(connection: Connection, documents: Sequence[Document], keys: Keys) -> list[str]:
    """The key under which each document is stored, or is to be."""
    result = [document.key for document in documents]
    doubtful = {n: second_key(d, keys) for n, d in enumerate(documents) if may_share_id(d)}
    if not doubtful:
        return result
    candidates = {*doubtful.values(), *(result[n] for n in doubtful)}
    known, graves = _read(connection, candidates), read_tombstones(connection, candidates)
    arrived: dict[str, Document] = {}
    for number, second in doubtful.items():
        document = documents[number]
        first, author = document.key, document.post.author
        holder = known.get(first) or (first in arrived and _known(arrived[first], keys))
        if second in known or second in graves or second in arrived:
            result[number] = second
        elif holder and _is_another(_known(document, keys), holder):
            result[number] = (document.post.revised_at and _by_author(connection, first, author)) or second
        elif (
            not holder
            and author
            and first in graves
            and graves[first].owner not in (None, owner_mark(first, author))
        ):
            result[number] = second
        arrived.setdefault(result[number], document)
    return result


def true_removals(connection: Connection, removals: Sequence[Removal]) -> list[Removal]:
    """Aim each removal at its author's post. A deletion that names no author takes every post with its id."""
    if not removals:
        return []
    others: dict[str, list[str]] = {}
    aimed_at = among(connection, namesakes.c.first_key, (removal.key for removal in removals))
    for key, first in connection.execute(select(namesakes).where(aimed_at)):
        others.setdefault(first, []).append(key)
    known = _read(connection, (key for r in removals if r.author for key in (r.key, *others.get(r.key, ()))))
    return [
        replace(removal, key=key)
        for removal in removals
        for key in (removal.key, *others.get(removal.key, ()))
        if not (removal.author and key in known and known[key].author not in (None, removal.author))
    ]


def _is_another(new: _Known, old: _Known) -> bool:
    """Two of the author, the time and the words differ. An edit may change both of the last two."""
    author = bool(new.author and old.author and new.author != old.author)
    time = bool(new.created_at and old.created_at and new.created_at != old.created_at)
    words = new.wording != old.wording
    return (time or words) if author else (time and words and not (new.revised_at or old.revised_at))


def _known(document: Document, keys: Keys) -> _Known:
    post = document.post
    return _Known(post.author, post.created_at, post.revised_at, keys.wording(post.text))


def _read(connection: Connection, keys: Iterable[str]) -> dict[str, _Known]:
    query = select(posts.c.key, *posts.c[_Known._fields])
    rows = connection.execute(query.where(among(connection, posts.c.key, keys)))
    return {key: _Known(*rest) for key, *rest in rows}


def _by_author(connection: Connection, first: str, author: str | None) -> str | None:
    """An edit need not repeat its post's time."""
    family = select(posts.c.key).join(namesakes, namesakes.c.post_key == posts.c.key)
    theirs = family.where(namesakes.c.first_key == first, posts.c.author == author)
    key: str | None = connection.scalar(theirs.order_by(posts.c.created_at.desc()).limit(1))
    return key
