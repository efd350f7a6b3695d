"""A reviewer's changes. Each is one transaction with its audit entry and its effect on the findings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime

from msgspec.structs import asdict
from sqlalchemy import Connection, delete, insert, select

from ...config import UserError
from ..errors import Conflict
from ..listings.posts import Mention, StoredPost, read_post
from ..store import Store
from ..store.days import Day, mark_changed
from ..store.documents import load_documents, rewrite_results
from ..store.engines import chunks, lock_posts, upsert
from ..store.tables import case_details, decisions, muted_authors, posts
from ..vocabulary.names import Names
from . import audit
from .changes import CaseDetails, Change, Decision, Muting

_AUDITED = ("start", "end", "status", "review", "reason", "concept_id", "concept", "drugs", "serious")


def decide(store: Store, names: Names, key: str, decision: Decision, reviewer: str) -> StoredPost:
    """Confirm, reject, recode, relink or add a reaction, and return the post as it now is.

    Raises Conflict if the post has changed since `decision.version`.
    """
    if (decision.verdict == "rejected") != (decision.reason is not None):
        raise UserError("a rejection needs a reason, and a confirmation takes none")
    concept_id = names.concept_id(decision.concept) if decision.concept else None
    with _changing(store, key, decision) as (connection, post):
        old = _target(post, decision)
        if concept_id is None and old is None:
            raise UserError("a new reaction needs a concept")
        concept_id = concept_id or (old.concept_id if old else None)
        concept = (
            old.concept if old and old.concept_id == concept_id else names.concepts.names[concept_id or ""]
        )
        row = {
            "post_key": key,
            "start": decision.start,
            "end": decision.end,
            "verdict": decision.verdict,
            "concept_id": concept_id,
            "concept": concept,
            "serious": _is_serious(names, decision, concept_id, old),
            "drugs": _suspects(names, decision, post, old),
            "reason": decision.reason,
            "reviewer": reviewer,
            "decided_at": datetime.now(UTC),
        }
        overlapping = (decisions.c.start < decision.end) & (decisions.c.end > decision.start)
        connection.execute(delete(decisions).where(decisions.c.post_key == key, overlapping))
        connection.execute(insert(decisions), row)
        days = _recount(connection, [key])
        post = read_post(connection, key)
        new = next(m for m in post.reactions if (m.start, m.end) == (decision.start, decision.end))
        audit.record(
            connection,
            reviewer,
            _action(decision, old, new),
            dataset=post.dataset,
            post_key=key,
            before=_state(old) if old else None,
            after=_state(new),
            phrase=new.text,
            note="" if post.expired else decision.note,  # retention will not come back for it
        )
        mark_changed(connection, days)
    return post


def enter_details(store: Store, key: str, details: CaseDetails, reviewer: str) -> StoredPost:
    entered = {name: value or None for name, value in details.model_dump(exclude={"version"}).items()}
    with _changing(store, key, details) as (connection, post):
        if post.expired:
            raise UserError("this post's text has expired, so no more can be recorded about it")
        upsert(connection, case_details, [{"post_key": key, **entered}], update=list(entered))
        # The values come from the post, so they go in the note, which expires with it.
        changes = [
            f"{name}: {was or '(none)'} → {entered[name] or '(none)'}"
            for name, was in asdict(post.details).items()
            if was != entered[name]
        ]
        if changes:
            note = "; ".join(changes)
            audit.record(connection, reviewer, "details", dataset=post.dataset, post_key=key, note=note)
        return read_post(connection, key)


def mute(store: Store, key: str, muting: Muting, reviewer: str) -> StoredPost:
    """Take every post by this post's author out of the counts, past and future, or put them back."""
    with _changing(store, key, muting, lock_all=True) as (connection, post):
        if post.author is None:
            raise UserError("this post has no author to mute; reject its reactions instead")
        if muting.muted:
            upsert(connection, muted_authors, [{"author": post.author, "dataset": post.dataset}])
        else:
            connection.execute(delete(muted_authors).where(muted_authors.c.author == post.author))
        keys = connection.scalars(select(posts.c.key).where(posts.c.author == post.author)).all()
        days = _recount(connection, keys)
        audit.record(
            connection,
            reviewer,
            "mute" if muting.muted else "unmute",
            dataset=post.dataset,
            post_key=key,
            before={"muted": post.muted},
            after={"muted": muting.muted, "posts": len(keys)},
            note="" if post.expired else muting.note,
        )
        mark_changed(connection, days)
        return read_post(connection, key)


@contextmanager
def _changing(
    store: Store, key: str, change: Change, *, lock_all: bool = False
) -> Iterator[tuple[Connection, StoredPost]]:
    with store.write() as connection:
        lock_posts(connection, None if lock_all else [key])
        post = read_post(connection, key)
        if post.version != change.version:
            raise Conflict("this post has changed since you loaded it; look at it again, then decide")
        yield connection, post


def _recount(connection: Connection, keys: Sequence[str]) -> set[Day]:
    days: set[Day] = set()
    for chunk in chunks(keys, 500):
        days |= rewrite_results(connection, load_documents(connection, chunk), datetime.now(UTC))
    return days


def _target(post: StoredPost, decision: Decision) -> Mention | None:
    """The reaction that a decision is about, or None for a new one."""
    start, end = decision.start, decision.end
    touched = [mention for mention in post.reactions if mention.start < end and start < mention.end]
    for mention in touched:
        if (mention.start, mention.end) == (start, end):
            return mention
    if decision.verdict == "rejected":
        raise UserError(f"the post has no reaction from {start} to {end} to reject")
    if post.text is None:
        raise UserError("this post's text is not kept, so no reaction can be added to it")
    if end > len(post.text) or not post.text[start:end].strip():
        raise UserError(f"the post has no words from {start} to {end}; it has {len(post.text)} characters")
    if len(touched) > 1:
        raise UserError("those words cover several reactions; choose fewer, or decide on each")
    return touched[0] if touched else None


def _suspects(names: Names, decision: Decision, post: StoredPost, old: Mention | None) -> list[str]:
    in_post = {drug.name for drug in post.drugs} or set(filter(None, [post.assumed_drug]))
    if decision.drugs is None:
        return old.drugs if old else sorted(in_post)
    seen = in_post | {post.assumed_drug, *(old.drugs if old else ())}
    return sorted({name if name in seen else names.known_generic(name) for name in decision.drugs if name})


def _is_serious(names: Names, decision: Decision, concept_id: str | None, old: Mention | None) -> bool:
    if decision.serious is not None:
        return decision.serious
    if old and old.concept_id == concept_id and old.status == "reported":
        return old.serious
    # What was serious for another reason than its concept, such as a stay in hospital, still is.
    return concept_id in names.serious or bool(old and old.serious and old.concept_id not in names.serious)


def _action(decision: Decision, old: Mention | None, new: Mention) -> str:
    if old is None:
        return "add"
    if decision.verdict == "rejected":
        return "reject"
    if old.concept_id != new.concept_id:
        return "recode"
    return "change_drug" if old.drugs != new.drugs else "confirm"


def _state(mention: Mention) -> audit.State:
    return {name: getattr(mention, name) for name in _AUDITED}
