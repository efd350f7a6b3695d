"""Cases to rows and back. A writer calls `lock` first."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import msgspec
from sqlalchemy import Connection, RowMapping, delete, insert, select, update

from ...streams.screening import repair_text
from ..errors import NotFound
from ..store.engines import chunks, lock_posts, upsert
from ..store.erasure import read_tombstones
from ..store.tables import case_events, case_exports, case_sources, cases, posts
from .listing import is_overdue
from .record import Case, CaseEvent, CaseExport, Fate, Source

_KEPT_APART = ("sources", "exports", "overdue")
_COPIED = [name for name in Source.__struct_fields__ if name != "fate"]


def lock_name(case_id: str) -> str:
    """A case's name among the posts' locks and tombstones."""
    return f"case:{case_id}"


def lock(connection: Connection, case_ids: Iterable[str], post_keys: Iterable[str] = ()) -> None:
    lock_posts(connection, [*map(lock_name, case_ids), *post_keys])


def tidy_id(written: str) -> str:
    return repair_text(written).strip().upper()


def read_case(connection: Connection, case_id: str) -> Case:
    """Raises NotFound if there is none."""
    for case in read_cases(connection, [case_id]):
        return case
    raise NotFound(f"there is no case {case_id[:100]!r}; `sidestream cases list` shows them")


def read_cases(connection: Connection, ids: Sequence[str]) -> list[Case]:
    """The cases among `ids`, in order."""
    found: dict[str, Case] = {}
    for chunk in chunks(ids):
        sources, exports = _read_sources(connection, chunk), defaultdict(list)
        exported = select(case_exports).where(case_exports.c.case_id.in_(chunk)).order_by(case_exports.c.at)
        for row in connection.execute(exported).mappings():
            exports[row["case_id"]].append(CaseExport(*(row[name] for name in CaseExport.__struct_fields__)))
        for contents in connection.scalars(select(cases.c.contents).where(cases.c.id.in_(chunk))):
            case = msgspec.convert(contents, Case)
            case.sources, case.exports = sources[case.id], exports[case.id]
            case.overdue = is_overdue(case.state, case.due)
            found[case.id] = case
    return [found[case_id] for case_id in ids if case_id in found]


def read_history(connection: Connection, case_id: str) -> list[CaseEvent]:
    """The newest change first."""
    query = select(*case_events.c[CaseEvent.__struct_fields__]).where(case_events.c.case_id == case_id)
    rows = connection.execute(query.order_by(case_events.c.revision.desc()))
    return msgspec.convert(rows.all(), list[CaseEvent], from_attributes=True)


def write_cases(connection: Connection, changed: Collection[Case]) -> None:
    """All but their sources and exports."""
    others = [column.name for column in cases.c if column.name != "id"]
    upsert(connection, cases, map(_row, changed), update=others)


def write_sources(connection: Connection, case: Case) -> None:
    connection.execute(delete(case_sources).where(case_sources.c.case_id == case.id))
    for number, source in enumerate(case.sources):
        copied = {name: getattr(source, name) for name in _COPIED}
        connection.execute(
            insert(case_sources).values(case_id=case.id, number=number, dataset=case.dataset, **copied)
        )


def keep_for_undo(connection: Connection, case: Case, before: Case, post_key: str) -> None:
    """Keep the case as it was before this post's follow-up. The next `write_cases` drops it."""
    undo = {"post": post_key, "sources": len(before.sources), "contents": _row(before)["contents"]}
    contents = _row(case)["contents"] | {"undo": undo}
    connection.execute(update(cases).where(cases.c.id == case.id).values(contents=contents))


def before_follow_up(connection: Connection, case: Case, post_key: str) -> Case | None:
    """The case as it was, if its last change was this post's follow-up."""
    undo = connection.execute(select(cases.c.contents).where(cases.c.id == case.id)).scalar_one().get("undo")
    if not undo or undo["post"] != post_key:
        return None
    earlier = msgspec.convert(undo["contents"], Case)
    earlier.sources, earlier.revision = case.sources[: undo["sources"]], case.revision
    return earlier


def _row(case: Case) -> dict[str, Any]:
    row = {column.name: getattr(case, column.name, None) for column in cases.c}
    whole = msgspec.structs.asdict(case)
    return row | {
        "valid": not case.validity.unmet,
        "drugs": list(dict.fromkeys(drug.name for drug in case.suspects)),
        "reactions": list(dict.fromkeys(reaction.term or "Not coded" for reaction in case.reactions)),
        "contents": {name: value for name, value in whole.items() if name not in _KEPT_APART},
    }


def _read_sources(connection: Connection, ids: Collection[str]) -> dict[str, list[Source]]:
    now = [posts.c[name].label(f"now_{name}") for name in ("key", "revised_at", "expired", "withheld")]
    query = select(case_sources, *now).outerjoin(posts, posts.c.key == case_sources.c.key)
    query = query.where(case_sources.c.case_id.in_(ids)).order_by(case_sources.c.number)
    rows = connection.execute(query).mappings().all()
    gone = [row[name] for row in rows if row["now_key"] is None for name in ("key", "author") if row[name]]
    reasons = {key: row.reason for key, row in read_tombstones(connection, gone).items()}
    sources = defaultdict(list)
    for row in rows:
        copied = {name: row[name] for name in _COPIED}
        sources[row["case_id"]].append(Source(**copied, fate=_fate(row, reasons)))
    return sources


def _fate(row: RowMapping, reasons: dict[str, str]) -> Fate:
    if row["now_key"] is None:
        why = {reasons.get(row["key"]), reasons.get(row["author"])}
        removals: tuple[Fate, ...] = ("forgotten", "deleted", "edited")
        # With no tombstone, it is a withheld post whose key has been replaced.
        return next((fate for fate in removals if fate in why), "withheld")
    if row["now_revised_at"] != row["revised_at"]:
        return "edited"
    return "withheld" if row["now_withheld"] else "expired" if row["now_expired"] else "stored"
