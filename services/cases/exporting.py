"""Hands cases on as a file, and records who did so, when and in which version. It submits nothing."""

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, insert, select

from ...config import UserError
from ..errors import NotFound
from ..review import audit
from ..store import Store
from ..store.engines import chunks
from ..store.tables import case_events, case_exports, cases
from ..vocabulary import Names, meddra_version
from .changes import ExportRequest
from .coding import code_reactions
from .formats import e2b
from .formats.batch import Batch, start_batch
from .formats.cioms import write_cioms
from .narrative import draft_narrative
from .record import MOST_NARRATIVE, Case, Format
from .saving import event_row
from .storage import lock, read_cases, tidy_id, write_cases

_NO_MEDDRA = (
    "No MedDRA release has been imported, so reactions have no code; run `sidestream vocab import FOLDER`."
)
_MOST_NAMED = 10


class Exported(Struct):
    batch: str
    cases: list[str]
    warnings: list[str]
    """What is missing from the file, or was left out of it."""


def _write_json(batch: Batch) -> Iterator[bytes]:
    yield msgspec.json.format(msgspec.json.encode(batch.cases), indent=2) + b"\n"


_WRITERS: dict[Format, Callable[[Batch], Iterator[bytes]]] = {
    "e2b": e2b.write_e2b,
    "cioms": write_cioms,
    "json": _write_json,
}


def export_cases(
    store: Store, names: Names, request: ExportRequest, actor: str, write: Callable[[Iterable[bytes]], object]
) -> Exported:
    """`write` takes the file's pieces. If it raises, nothing is recorded and no clock stops."""
    with store.read() as connection:
        ids = _wanted(connection, request)
        no_meddra = request.format == "e2b" and meddra_version(connection) is None
    if request.format == "e2b":
        try:
            e2b.check_settings(store.settings)
        except UserError as error:
            raise UserError(f"{error}. {_NO_MEDDRA}" if no_meddra else str(error)) from None
    with store.write() as connection:
        lock(connection, ids)
        chosen, warnings = _choose(request, ids, read_cases(connection, ids))
        before = {case.id: _shallow_copy(case) for case in chosen}
        batch = start_batch(store.settings, chosen)
        for case in code_reactions(connection, names, [case for case in chosen if not case.withdrawn]):
            case.narrative = case.narrative if case.narrative_edited else draft_narrative(case)
        if request.format == "e2b":
            warnings += _prepare_e2b(connection, batch, request.draft, no_meddra)
        _record(connection, batch, before, request.format, actor)
        write(_WRITERS[request.format](batch))
    return Exported(batch.id, [case.id for case in chosen], warnings)


def _shallow_copy(case: Case) -> Case:
    return msgspec.structs.replace(case, reactions=deepcopy(case.reactions))


def _wanted(connection: Connection, request: ExportRequest) -> list[str]:
    if request.cases:
        return list(dict.fromkeys(map(tidy_id, request.cases)))
    query = select(cases.c.id).where(cases.c.ready if request.ready else cases.c.state != "erased")
    return list(connection.scalars(query.order_by(cases.c.day_zero, cases.c.id)))


def _choose(request: ExportRequest, ids: list[str], found: list[Case]) -> tuple[list[Case], list[str]]:
    """A case that was named must be fit to export. Of all cases, the unfit are left out."""
    if unknown := set(ids) - {case.id for case in found}:
        raise NotFound(f"there is no case {_some(sorted(unknown))}; `sidestream cases list` shows them")
    chosen = []
    for case in found:
        obstacle = None
        if case.state == "erased":
            obstacle = "has been erased"
        elif case.state == "draft" and not request.draft:
            obstacle = "has not been completed by a reviewer; complete it, or add --draft"
        elif case.withdrawn and request.format != "json" and not (case.report_id or case.handed_on):
            obstacle = f"was {case.state} before it was ever exported, so no receiver has it to nullify"
        if obstacle and request.cases:
            raise UserError(f"case {case.id} {obstacle}")
        if not obstacle:
            chosen.append(case)
    drafts = 0 if request.draft else sum(case.state == "draft" for case in found)
    left_out = (
        f"Cases that no reviewer has completed were left out: {drafts:,}. Add --draft to have them too."
    )
    if not chosen:
        raise UserError(f"there is no case to export. {left_out if drafts else ''}".strip())
    return chosen, [left_out] if drafts else []


def _prepare_e2b(connection: Connection, batch: Batch, draft: bool, no_meddra: bool) -> list[str]:
    """Fix the identifiers, and say what is missing. Raises UserError for that, unless a draft will do."""
    for case in batch.cases:
        case.report_id = case.report_id or e2b.report_id(batch, case)
    linked = sorted({other for case in batch.cases for other in case.linked})
    for case in [*read_cases(connection, linked), *batch.cases]:
        if case.report_id:
            batch.report_ids[case.id] = case.report_id

    lacking = {case.id: lacks for case in batch.cases if (lacks := e2b.missing(case))}
    said = [f"Case {one} lacks {' and '.join(lacks)}." for one, lacks in list(lacking.items())[:_MOST_NAMED]]
    if len(lacking) > _MOST_NAMED:
        said.append(f"So do {len(lacking) - _MOST_NAMED:,} more cases.")
    if lacking and no_meddra:
        said.insert(0, _NO_MEDDRA)
    # A nullification must get through, whatever the case that it withdraws lacked.
    if unfit := {case.id for case in batch.cases if case.id in lacking and not case.withdrawn}:
        if not draft:
            raise UserError(
                f"a safety database would refuse this file. {' '.join(said)} --draft writes it anyway."
            )
        batch.drafts |= unfit
        said.append("A safety database will refuse such a case.")
    if long := [case.id for case in batch.cases if len(case.narrative) > MOST_NARRATIVE]:
        said.append(f"The narrative is cut at E2B's {MOST_NARRATIVE:,} characters in {_some(long)}.")
    return said


def _record(
    connection: Connection, batch: Batch, before: dict[str, Case], format: Format, actor: str
) -> None:
    """JSON is for the team's own use, and a draft is not final, so neither stops the clock."""
    exports, events, changed = [], [], []
    for case in batch.cases:
        old, draft = before[case.id], case.id in batch.drafts
        final = format != "json" and not draft
        stops_clock = final and case.state == "complete"
        if final:
            case.handed_on = case.version
        if stops_clock:
            case.state, case.overdue = "exported", False
        if (case.state, case.reactions) != (old.state, old.reactions):
            case.revision += 1
            events.append(event_row(old, case, actor, "export"))
        if case != old:
            changed.append(case)
        made = {"batch": batch.id, "at": batch.at, "actor": actor, "format": format, "draft": draft}
        kept = {"case_id": case.id, "dataset": case.dataset, "version": case.version}
        exports.append(made | kept | {"due": case.due if stops_clock else None})
    write_cases(connection, changed)
    for table, rows in ((case_events, events), (case_exports, exports)):
        for chunk in chunks(rows):
            connection.execute(insert(table), chunk)
    after = {"format": format, "cases": _some([case.id for case in batch.cases]), "batch": batch.id}
    audit.record(connection, actor, "export_cases", dataset=batch.cases[0].dataset, after=after)


def _some(ids: list[str]) -> str:
    more = f" and {len(ids) - _MOST_NAMED:,} more" if len(ids) > _MOST_NAMED else ""
    return ", ".join(one[:100] for one in ids[:_MOST_NAMED]) + more
