"""What `forget` needs: the cases that hold a copy of a post, and their erasure."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime

from sqlalchemy import Connection, select, update

from ...config import UserError
from ...streams.messages import Removal
from ...streams.screening import repair_text
from ..review import audit
from ..store import Store
from ..store.engines import lock_posts
from ..store.erasure import apply_removals, read_tombstones
from ..store.tables import case_events, case_sources, cases
from .record import Case
from .storage import lock_name, read_cases, write_cases, write_sources

_held = case_sources.c


def held_sources(connection: Connection) -> set[str]:
    return set(connection.scalars(select(_held.source).distinct()))


def held_keys(connection: Connection, post_id: str, source: str | None = None) -> set[str]:
    """The keys of the posts with this id or key that cases hold, whether or not they are still stored."""
    same_id = (_held.post_id == post_id) & (_held.source == source if source is not None else True)
    return set(connection.scalars(select(_held.key).where(same_id | (_held.key == post_id))))


def cases_holding(connection: Connection, post_keys: Collection[str], authors: Collection[str]) -> list[str]:
    query = select(_held.case_id).where(_held.key.in_(post_keys) | _held.author.in_(authors))
    return sorted(set(connection.scalars(query)))


def erase_cases(store: Store, ids: Sequence[str], reason: str, actor: str) -> None:
    """Leave only each case's id and dates, and who worked on it. The caller scrubs the file."""
    if not (reason := repair_text(reason).strip()):
        raise UserError("a case is a record, so erasing one needs a reason; give --reason")
    with store.write() as connection:
        lock_posts(connection, None)
        for case in _blank(connection, ids):
            after = {"case": case.id}
            audit.record(connection, actor, "erase_case", dataset=case.dataset, after=after, note=reason)
        # A backup's erasures carry the tombstones, so a restore does not bring the cases back.
        removals = [Removal(key=lock_name(case_id), reason="forgotten") for case_id in ids]
        apply_removals(connection, removals, datetime.now(UTC))


def erase_again(connection: Connection) -> int:
    """After a restore, erase the cases that were erased since the backup, and return their number."""
    whole = connection.scalars(select(cases.c.id).where(cases.c.state != "erased")).all()
    erased = read_tombstones(connection, map(lock_name, whole))
    return len(_blank(connection, [case_id for case_id in whole if lock_name(case_id) in erased]))


def _blank(connection: Connection, ids: Sequence[str]) -> list[Case]:
    kept = ("id", "dataset", "owner", "day_zero", "due", "version", "report_id", "handed_on")
    stubs = [
        Case(**{name: getattr(case, name) for name in kept}, state="erased", revision=case.revision + 1)
        for case in read_cases(connection, ids)
    ]
    write_cases(connection, stubs)
    for stub in stubs:
        write_sources(connection, stub)
        connection.execute(
            update(case_events).where(case_events.c.case_id == stub.id).values(changes=[], note=None)
        )
    return stubs
