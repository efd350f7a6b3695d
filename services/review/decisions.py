"""A reviewer's changes. Each is one transaction with its audit entry and its effect on the findings."""

from datetime import UTC, datetime
from typing import Any

from msgspec.structs import asdict
from sqlalchemy import Connection, delete, insert, select, update

from ...config import UserError
from ...models.records import CRITERIA, TAGS
from ..listings.posts import Mention, StoredPost, read_post
from ..store import Store
from ..store.documents import load_documents, refresh_rows
from ..store.engines import upsert
from ..store.tables import assessments, case_details, decisions, muted_authors, posts
from ..vocabulary.names import Names
from . import audit, spans
from .changes import Assessment, CaseDetails, Decision, Muting, Undo
from .history import changing, remember, step_back

_AUDITED = ("start", "end", "status", "review", "reason", "concept_id", "concept", "drugs", "serious")


def decide(store: Store, names: Names, key: str, decision: Decision, reviewer: str) -> StoredPost:
    """Confirm, reject, recode, relink or add a reaction, and return the post as it now is.

    Raises Conflict if the post has changed since `decision.version`.
    """
    if (decision.verdict == "rejected") != (decision.reason is not None):
        raise UserError("a rejection needs a reason, and a confirmation takes none")
    term = names.term(decision.concept) if decision.concept else None
    with changing(store, key, decision) as (connection, post):
        old = spans.target(post, decision, term.concept_id if term else None)
        (read,) = load_documents(connection, [key])
        drugs = spans.suspects(names, decision, post, read, old)
        if old and spans.says_nothing(decision, old, drugs):
            return post
        decided = decisions.c
        overlapping = (
            (decided.post_key == key) & (decided.start < decision.end) & (decided.end > decision.start)
        )
        if term:
            concept_id: str | None = term.concept_id
            concept = old.concept if old and old.concept_id == concept_id else term.concept
            llt_code = term.llt_code
        elif old:
            concept_id, concept = old.concept_id, old.concept
            llt_code = connection.scalar(select(decided.llt_code).where(overlapping, ~decided.reopened))
        else:
            raise UserError("a new reaction needs a concept")
        serious = decision.serious
        row = {
            "post_key": key,
            "start": decision.start,
            "end": decision.end,
            "verdict": decision.verdict,
            "concept_id": concept_id,
            "concept": concept,
            "llt_code": llt_code,
            "serious": spans.is_serious(names, concept_id, post, read, old) if serious is None else serious,
            "drugs": drugs,
            "reason": decision.reason,
            "reviewer": reviewer,
            "decided_at": datetime.now(UTC),
        }
        remember(connection, key, reviewer)
        connection.execute(delete(decisions).where(overlapping))
        connection.execute(insert(decisions), row)
        refresh_rows(connection, [key])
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
    return post


def assess(store: Store, key: str, assessment: Assessment, reviewer: str) -> StoredPost:
    """Set or clear a post's criteria of seriousness, or its situations.

    Its reactions follow: none is serious once the criteria are cleared, and if none was, all become so.
    """
    if assessment.seriousness is None and assessment.situations is None:
        raise UserError("give `seriousness`, `situations` or both; an empty list clears one")
    with changing(store, key, assessment) as (connection, post):
        remember(connection, key, reviewer)
        connection.execute(delete(assessments).where(assessments.c.post_key == key, assessments.c.reopened))
        values: dict[str, Any] = {"reviewer": reviewer, "decided_at": datetime.now(UTC)}
        if assessment.situations is not None:
            values["situations"] = [tag for tag in TAGS if tag in assessment.situations]
        if assessment.seriousness is not None:
            values["seriousness"] = [name for name in CRITERIA if name in assessment.seriousness]
            serious = bool(assessment.seriousness)
            reports = [m for m in post.reactions if m.status == "reported" and m.review != "rejected"]
            if not (serious and any(mention.serious for mention in reports)):
                values["reactions_serious"] = serious
                confirmed = decisions.c.post_key == key, decisions.c.verdict == "confirmed"
                connection.execute(update(decisions).where(*confirmed).values(serious=serious))
        upsert(connection, assessments, [{"post_key": key, **values}], update=list(values))
        return _finish(connection, post, reviewer, "assess", assessment.note)


def undo(store: Store, key: str, change: Undo, reviewer: str) -> StoredPost:
    """Take back the reviewer's last change or, given a span, return that reaction to the models' answer."""
    with changing(store, key, change) as (connection, post):
        if change.start is None and change.end is None:
            step_back(connection, key, reviewer)
            return _finish(connection, post, reviewer, "undo")
        if not any((m.start, m.end) == (change.start, change.end) and m.reviewer for m in post.reactions):
            raise UserError(f"the post has no decision from {change.start} to {change.end}")
        remember(connection, key, reviewer)
        connection.execute(delete(decisions).filter_by(post_key=key, start=change.start, end=change.end))
        return _finish(connection, post, reviewer, "undo")


def enter_details(store: Store, key: str, details: CaseDetails, reviewer: str) -> StoredPost:
    entered = {name: value or None for name, value in details.model_dump(exclude={"version"}).items()}
    with changing(store, key, details) as (connection, post):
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
    with changing(store, key, muting, lock_all=True) as (connection, post):
        if post.author is None:
            raise UserError("this post has no author to mute; reject its reactions instead")
        if muting.muted:
            upsert(connection, muted_authors, [{"author": post.author, "dataset": post.dataset}])
        else:
            connection.execute(delete(muted_authors).where(muted_authors.c.author == post.author))
        keys = connection.scalars(select(posts.c.key).where(posts.c.author == post.author)).all()
        refresh_rows(connection, keys)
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
        return read_post(connection, key)


def _finish(
    connection: Connection, old: StoredPost, reviewer: str, action: str, note: str = ""
) -> StoredPost:
    """Rewrite the post's rows, and audit the reaction that an undo changed, or else the whole post."""
    refresh_rows(connection, [old.key])
    new = read_post(connection, old.key)
    gone = next((m for m in old.reactions if m not in new.reactions), None)
    back = next((m for m in new.reactions if m not in old.reactions), None)
    changed = (gone or back) if old.assessed == new.assessed else None
    audit.record(
        connection,
        reviewer,
        action,
        dataset=new.dataset,
        post_key=new.key,
        before=(_state(gone) if gone else None) if changed else _post_state(old),
        after=(_state(back) if back else None) if changed else _post_state(new),
        phrase=changed.text if changed else None,
        note="" if new.expired else note,
    )
    return new


def _action(decision: Decision, old: Mention | None, new: Mention) -> str:
    if old is None:
        return "add"
    if decision.verdict == "rejected":
        return "reject"
    if (old.concept_id, old.llt_code) != (new.concept_id, new.llt_code):
        return "recode"
    return "change_drug" if old.drugs != new.drugs else "confirm"


def _state(mention: Mention) -> audit.State:
    state = {name: getattr(mention, name) for name in _AUDITED}
    return state | {"llt": mention.llt} if mention.llt else state


def _post_state(post: StoredPost) -> audit.State:
    return {"seriousness": post.seriousness, "situations": post.tags, "drugs": post.suspects}
