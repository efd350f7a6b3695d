"""From an inbox item to its ending: a new case, a follow-up, or no case."""

from copy import deepcopy

from sqlalchemy import Connection, select, update

from ...config import UserError
from ..errors import Conflict
from ..listings.posts import StoredPost, read_post, read_posts
from ..review import audit
from ..store import Store
from ..store.documents import by_post
from ..store.engines import lock_posts
from ..store.tables import case_events, case_sources, cases, post_drugs
from ..vocabulary.names import Names
from . import endings
from .absorbing import absorb
from .changes import Dismissal, FollowUp, Opening, Reopening
from .coding import code_reactions
from .drafting import draft_case
from .editing import current, withdraw
from .finding import find_key
from .record import CLOSED, Case
from .saving import save, settle
from .storage import before_follow_up, keep_for_undo, lock, read_case, tidy_id, write_sources


def open_case(store: Store, names: Names, opening: Opening, actor: str) -> Case:
    """A post has one case. Opening it again gives that case, with any edit added as a follow-up."""
    keys = store.keys
    with store.read() as connection:
        key = find_key(connection, keys, opening.post, opening.source)
        expected = case_of(connection, key)
    with store.write() as connection:
        lock(connection, filter(None, [expected]), [key])
        if (case_id := case_of(connection, key)) != expected:
            raise Conflict(
                f"a colleague has just changed this post's case, {case_id or expected}; look at it"
            )
        if case_id and not read_posts(connection, [key]):
            return read_case(connection, case_id)
        post = read_post(connection, key)
        if opening.version is not None:
            endings.check_unchanged(connection, post, opening.version)
        if case_id is None:
            case = _draft(connection, names, post)
            case.owner = actor
            settle(connection, store.settings, case)
            save(connection, None, case, actor, "open")
            endings.end_item(connection, post, "case", actor, case_id=case.id)
            case_id = case.id
        elif not endings.read_endings(connection, [key]):
            _follow_up(store, connection, names, read_case(connection, case_id), post, actor)
        return read_case(connection, case_id)


def follow_up(store: Store, names: Names, case_id: str, change: FollowUp, actor: str) -> Case:
    """Add a later post, or an edit, as a new version. The case goes back to draft."""
    keys = store.keys
    with store.read() as connection:
        key = find_key(connection, keys, change.post)
    with store.write() as connection:
        lock(connection, [tidy_id(case_id)], [key])
        case, post = current(connection, case_id, change), read_post(connection, key)
        if change.version is not None:
            endings.check_unchanged(connection, post, change.version)
        holder = case_of(connection, key)
        if holder not in (None, case.id):
            raise UserError(f"that post is in case {holder}; link or merge the two cases instead")
        if holder and endings.read_endings(connection, [key]):
            raise UserError(f"case {holder} already holds that post as it now is")
        _follow_up(store, connection, names, case, post, actor, change.note)
        return read_case(connection, case.id)


def dismiss(store: Store, key: str, dismissal: Dismissal, actor: str) -> None:
    """End an item as not a case, or as a duplicate. What the post counts for does not change."""
    if (dismissal.ending == "not_a_case") != (dismissal.reason is not None):
        raise UserError("“not a case” needs a reason, and a duplicate takes none")
    if dismissal.reason == "other" and not dismissal.note:
        raise UserError("write the other reason in the note")
    with store.write() as connection:
        lock_posts(connection, [key])
        post = read_post(connection, key)
        endings.check_unchanged(connection, post, dismissal.version)
        case_id = read_case(connection, tidy_id(dismissal.case)).id if dismissal.case else None
        ending, reason, note = dismissal.ending, dismissal.reason, dismissal.note
        after = {name: value for name, value in {"reason": reason, "case": case_id}.items() if value}
        note = "" if post.expired else note
        audit.record(connection, actor, ending, dataset=post.dataset, post_key=key, after=after, note=note)
        endings.end_item(connection, post, ending, actor, reason=reason, case_id=case_id, note=note)


def reopen(store: Store, key: str, reopening: Reopening, actor: str) -> None:
    """Put an item back. What it did to a case is taken back too, unless that has been touched since."""
    with store.read() as connection:
        expected = case_of(connection, key)
    with store.write() as connection:
        lock(connection, filter(None, [expected]), [key])
        post, ended = read_post(connection, key), endings.read_endings(connection, [key]).get(key)
        if ended is None or ended.id != reopening.ending or case_of(connection, key) != expected:
            raise Conflict("this item has changed since you loaded it; look at it again")
        if ended.ending == "case" and expected:
            _take_out(connection, read_case(connection, expected), key, actor)
        before = {"ending": ended.ending}
        after = {"ending": "waiting"}
        audit.record(
            connection, actor, "reopen_item", dataset=post.dataset, post_key=key, before=before, after=after
        )
        endings.take_back(connection, key, ended)


def case_of(connection: Connection, key: str) -> str | None:
    """The live case that holds a post."""
    query = select(cases.c.id).join(case_sources, case_sources.c.case_id == cases.c.id)
    case_id: str | None = connection.scalar(
        query.where(case_sources.c.key == key, cases.c.state.not_in(CLOSED)).limit(1)
    )
    return case_id


def _take_out(connection: Connection, case: Case, key: str, actor: str) -> None:
    earlier = before_follow_up(connection, case, key)
    if any(one.version == case.version for one in case.exports) or (case.revision > 1 and not earlier):
        raise UserError(f"case {case.id} has been worked on; nullify it first")
    if not earlier:
        withdraw(connection, case, actor, "Opened by mistake.")
        return
    # The case no longer holds the post, so `forget` would not find any words of it in the history.
    added = (case_events.c.case_id == case.id) & (case_events.c.revision == case.revision)
    connection.execute(update(case_events).where(added).values(changes=[], note=None))
    write_sources(connection, earlier)
    save(connection, earlier, earlier, actor, "undo", "The follow-up was added by mistake.")


def _draft(connection: Connection, names: Names, post: StoredPost) -> Case:
    brands = {row["drug"]: row["brand"] for row in by_post(connection, post_drugs, [post.key])[post.key]}
    case = draft_case(post, endings.received_at(connection, [post.key])[post.key].date(), brands)
    code_reactions(connection, names, [case])
    return case


def _follow_up(
    store: Store,
    connection: Connection,
    names: Names,
    case: Case,
    post: StoredPost,
    actor: str,
    note: str = "",
) -> None:
    before, news = deepcopy(case), _draft(connection, names, post)
    case.version += 1
    case.state, case.reason = "draft", None
    absorb(case, news)
    # A clock that is running goes on, unless the news is what makes the case serious.
    if before.state == "exported" or (case.criteria and not before.serious):
        case.clock_from = news.day_zero
    code_reactions(connection, names, [case])
    settle(connection, store.settings, case)
    save(connection, before, case, actor, "follow_up", note)
    keep_for_undo(connection, case, before, post.key)
    endings.end_item(connection, post, "case", actor, case_id=case.id)
