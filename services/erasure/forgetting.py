"""Erasing a person's posts on request: finding what is meant, and then removing it for good."""

import re

from msgspec import Struct
from sqlalchemy import Connection, delete, func, select

from ...config import UserError
from ...streams.identity import PLATFORMS
from ...streams.intake import whole_field
from ...streams.screening import repair_text
from ..cases import erasing
from ..review import audit
from ..signals.job import detect
from ..store import Store
from ..store.erasure import Erased, erase, read_tombstones
from ..store.tables import dead_letters, muted_authors, namesakes, posts

_DIGEST = re.compile(r"[0-9a-f]{32}")


class Target(Struct, kw_only=True):
    """What a request would erase."""

    post_keys: list[str] = []
    authors: list[str] = []
    loose_letters: list[str] = []
    """Dead letters too broken to be linked to a post or an author, which still name it."""
    posts_by_source: dict[str, int] = {}
    dead_letters: int = 0
    cases: list[str] = []
    """The ids of the cases that keep a copy."""


def find_author(store: Store, author: str, source: str | None = None) -> Target:
    """`author` is the account as its source names it, or a pseudonym. By default every source is meant."""
    author = _given(author, "author")
    spellings = {author, author.removeprefix("@") or author}
    keys = store.keys
    letter = dead_letters.c
    with store.read() as connection:
        pseudonyms = {keys.author(name, one) for name in _sources(connection, source) for one in spellings}
        pseudonyms |= {author} if _DIGEST.fullmatch(author) else set()
        theirs = select(posts.c.source, func.count().label("posts")).where(posts.c.author.in_(pseudonyms))
        name = min(spellings, key=len)
        unlinked = select(letter.id, letter.raw).where(
            letter.author.is_(None), letter.raw.contains(name, autoescape=True)
        )
        loose = [
            row.id
            for row in connection.execute(unlinked)
            if any(whole_field(one).search(row.raw) for one in spellings)
        ]
        linked = connection.execute(select(func.count()).where(letter.author.in_(pseudonyms))).scalar_one()
        return Target(
            authors=sorted(pseudonyms),
            loose_letters=loose,
            posts_by_source={
                row.source: row.posts for row in connection.execute(theirs.group_by(posts.c.source))
            },
            dead_letters=linked + len(loose),
            cases=erasing.cases_holding(connection, [], pseudonyms),
        )


def find_post(store: Store, post_id: str, source: str | None = None) -> Target:
    """`post_id` is the source's id, or a post's key. Raises UserError if it fits several posts, or none.

    With a `source`, a post that is not stored is still kept out from now on.
    """
    post_id = _given(post_id, "post")
    keys = store.keys
    letter = dead_letters.c
    with store.read() as connection:
        # The keys also find a post whose id has expired, or was withheld.
        possible = {keys.platform_post(name, post_id) for name in _sources(connection, source) if name}
        possible |= set(
            connection.scalars(select(namesakes.c.post_key).where(namesakes.c.first_key.in_(possible)))
        )
        possible |= {post_id} if _DIGEST.fullmatch(post_id) else set()
        same_id = (posts.c.post_id == post_id) & (posts.c.source == source if source is not None else True)
        query = select(posts.c.key, posts.c.source).where(posts.c.key.in_(possible) | same_id)
        stored = {row.key: row.source for row in connection.execute(query)}
        in_letters = letter.post_key.in_(possible) | (letter.post_id == post_id if not source else False)
        letters = connection.execute(select(letter.id, letter.post_key).where(in_letters)).all()
        erased_before = list(read_tombstones(connection, possible))
        held = erasing.held_keys(connection, post_id, source)
        cases = erasing.cases_holding(connection, {*stored, *held, *possible}, [])
    matches = {*stored, *held} | {row.post_key for row in letters if row.post_key}
    if len(matches) > 1:
        listed = ", ".join(f"{key} ({stored.get(key) or 'no source'})" for key in sorted(matches)[:5])
        raise UserError(
            f"{len(matches)} posts have the id {post_id!r}; add --source, or give one's key: {listed}"
        )
    if not (matches or letters or erased_before or source):
        raise UserError(f"no stored post has the id {post_id!r}; add --source to keep it out in future")
    return Target(
        post_keys=list(matches) or erased_before or sorted(possible if source else ()),
        loose_letters=[row.id for row in letters if not row.post_key],
        posts_by_source=dict.fromkeys(stored.values(), 1),
        dead_letters=len(letters),
        cases=cases,
    )


def forget(store: Store, target: Target, actor: str, *, cases_reason: str | None = None) -> Erased:
    """Erase the target and correct the counts. The audit trail says that this was done, not to whom.

    Its cases are records, and are erased only for a `cases_reason`.
    """
    if target.cases and cases_reason is not None:  # first, so that rewriting the file scrubs them too
        erasing.erase_cases(store, target.cases, cases_reason, actor)
    with store.write() as connection:
        loose = connection.execute(delete(dead_letters).where(dead_letters.c.id.in_(target.loose_letters)))
        connection.execute(delete(muted_authors).where(muted_authors.c.author.in_(target.authors)))
    erased = erase(store, post_keys=target.post_keys, authors=target.authors)
    erased.dead_letters += loose.rowcount
    with store.write() as connection:
        audit.record(
            connection, actor, "forget", after={"posts": erased.posts, "dead_letters": erased.dead_letters}
        )
    detect(store)
    erased.scrubbed &= store.scrub()  # until now, the queue of changes held what the posts had counted for
    return erased


def _given(value: str, what: str) -> str:
    if not value.strip():
        raise UserError(f"the {what} to forget is empty")
    return repair_text(value)


def _sources(connection: Connection, source: str | None) -> set[str]:
    if source is not None:
        return {source}
    stored = connection.scalars(select(posts.c.source).distinct())
    return {"", *PLATFORMS, *stored, *erasing.held_sources(connection)}
