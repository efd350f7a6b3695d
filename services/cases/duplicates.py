"""Cases that may tell of the same thing: by the same author, or in nearly the same words."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from rapidfuzz import fuzz, process
from rapidfuzz.utils import default_process
from sqlalchemy import Connection, func, select

from ..listings.posts import StoredPost, read_posts
from ..store.tables import case_sources, cases, posts
from .endings import is_ended
from .record import CLOSED, Case, Source, State

Why = Literal["same_post", "near_copy", "same_author"]

_RECENT = 2000  # so many of the cases' newest posts are compared word for word; authors always are
_COMPARED_CHARACTERS = 1000
_LEAST_CHARACTERS = 40  # people write shorter posts alike by chance
_NEAR = 80
_MOST_OFFERED = 10


class Match(Struct):
    """A case that is offered as a duplicate, or for a follow-up."""

    case_id: str
    why: Why
    state: State
    revision: int
    drugs: list[str]
    reactions: list[str]


def match_posts(connection: Connection, wanted: Sequence[StoredPost | Source]) -> list[list[Match]]:
    """For each post, the live cases that resemble it, the closest kind first."""
    held = case_sources.c
    live = select(held.case_id, held.key, held.author).join(cases, cases.c.id == held.case_id)
    live = live.where(cases.c.state.not_in(CLOSED))
    keys, authors = {post.key for post in wanted}, {post.author for post in wanted if post.author}
    known = connection.execute(live.where(held.key.in_(keys) | held.author.in_(authors))).all()
    opening = func.substr(held.text, 1, _COMPARED_CHARACTERS).label("text")
    recent = connection.execute(
        live.add_columns(opening).order_by(held.received_on.desc()).limit(_RECENT)
    ).all()
    texts = [default_process(row.text or "") for row in recent]

    reasons: list[dict[str, Why]] = []
    for post in wanted:
        text = default_process((post.text or "")[:_COMPARED_CHARACTERS])
        alike = process.extract(text, texts, scorer=fuzz.ratio, score_cutoff=_NEAR, limit=_MOST_OFFERED)
        found: dict[str, Why] = {row.case_id: "same_post" for row in known if row.key == post.key}
        for _, _, index in alike if len(text) >= _LEAST_CHARACTERS else ():
            found.setdefault(recent[index].case_id, "near_copy")
        for row in known:
            if post.author and row.author == post.author and len(found) < _MOST_OFFERED:
                found.setdefault(row.case_id, "same_author")
        reasons.append(found)
    revision = cases.c.contents["revision"].as_integer()
    query = select(cases.c.id, cases.c.state, revision, cases.c.drugs, cases.c.reactions)
    offered = {case_id for found in reasons for case_id in found}
    facts = {row.id: row[1:] for row in connection.execute(query.where(cases.c.id.in_(offered)))}
    return [[Match(one, why, *facts[one]) for one, why in found.items() if one in facts] for found in reasons]


def match_case(connection: Connection, case: Case) -> list[Match]:
    """Its likely duplicates, but for those that it is linked to."""
    matches = {match.case_id: match for found in match_posts(connection, case.sources) for match in found}
    return [match for case_id, match in matches.items() if case_id not in (case.id, *case.linked)]


def later_posts(connection: Connection, case: Case) -> list[StoredPost]:
    """Possible follow-ups: its posts' edits, and its authors' other posts that nobody has ended."""
    own = posts.c.key.in_({source.key for source in case.sources})
    theirs = own | posts.c.author.in_({source.author for source in case.sources if source.author})
    query = select(posts.c.key).where(theirs, ~is_ended(posts.c.key))
    newest = func.coalesce(posts.c.revised_at, posts.c.created_at, posts.c.stored_at).desc()
    return read_posts(connection, connection.scalars(query.order_by(newest).limit(_MOST_OFFERED)).all())
