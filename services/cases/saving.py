"""Saves a changed case: what follows from its fields, its history and its audit entry."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec
from sqlalchemy import Connection, insert

from ...config import Settings
from ...models.records import CRITERIA
from ..review import audit
from ..store.tables import case_events
from .coding import record_labels
from .narrative import draft_narrative
from .record import Case, Difference, Validity
from .storage import write_cases, write_sources

_PLAIN = ("state", "owner", "day_zero", "due", "situations", "comments", "linked", "merged_into")
_NOTHING: tuple[object, ...] = (None, "", [], "unknown")


def settle(connection: Connection, settings: Settings, case: Case) -> None:
    """Work out everything that follows from the fields."""
    for reaction in case.reactions:
        met = {*reaction.criteria, *(["death"] if reaction.outcome == "fatal" else [])}
        reaction.criteria = [criterion for criterion in CRITERIA if criterion in met]
    case.serious = bool(case.criteria)
    days = settings.case_serious_days if case.serious else settings.case_other_days
    case.due = max(case.clock_from or case.day_zero, case.day_zero) + timedelta(days)
    patient = case.patient
    described = patient.age is not None or {patient.sex, patient.age_group} != {"unknown"}
    case.validity = Validity(
        reporter=case.reporter.identifiable,
        patient=described or bool(patient.initials),
        drug=bool(case.suspects),
        reaction=bool(case.reactions),
    )
    record_labels(connection, case)
    if not case.narrative_edited:
        case.narrative = draft_narrative(case)


def save(
    connection: Connection, before: Case | None, case: Case, actor: str, action: str, note: str = ""
) -> None:
    """`before` is a copy from when the case was read, or None for a new one."""
    case.revision += 1
    write_cases(connection, [case])
    if before is None or len(before.sources) != len(case.sources):
        write_sources(connection, case)
    connection.execute(insert(case_events), event_row(before, case, actor, action, note))
    after = {"case": case.id, "version": case.version, "state": case.state}
    audit.record(connection, actor, f"{action}_case", dataset=case.dataset, after=after)


def event_row(before: Case | None, case: Case, actor: str, action: str, note: str = "") -> dict[str, Any]:
    return {
        "case_id": case.id,
        "revision": case.revision,
        "dataset": case.dataset,
        "at": datetime.now(UTC),
        "actor": actor,
        "action": action,
        "version": case.version,
        "changes": differences(before, case),
        "note": note or None,
    }


def differences(before: Case | None, after: Case) -> list[Difference]:
    """Each value that was changed, added or taken out."""
    old = {path: (name, value) for path, name, value in _values(before)} if before else {}
    new = {path: (name, value) for path, name, value in _values(after)}
    changed = []
    for path, (name, _) in (old | new).items():
        was, now = (side[path][1] if path in side else None for side in (old, new))
        if was != now and not (was in _NOTHING and now in _NOTHING):
            changed.append(Difference(name, was, now))
    return changed


def _values(case: Case) -> Iterator[tuple[tuple[str, ...], str, Any]]:
    """Each value's place, which survives a row's renaming, and its name for people."""
    for name in _PLAIN:
        yield (name,), name.replace("_", " "), msgspec.to_builtins(getattr(case, name))
    yield ("narrative",), "narrative", case.narrative if case.narrative_edited else None
    parts: list[tuple[str, str, Any]] = [
        ("reporter", "reporter", case.reporter),
        ("patient", "patient", case.patient),
    ]
    parts += [(f"drug {drug.id}", drug.name, drug) for drug in case.drugs]
    parts += [(f"reaction {one.id}", one.concept or one.words or "reaction", one) for one in case.reactions]
    for place, title, part in parts:
        for name, value in msgspec.to_builtins(part).items():
            if name == "meddra":
                value = value and f"{value['llt']} ({value['llt_code']}, MedDRA {value['version']})"
            if name not in ("id", "brand", "concept_id", "chosen_llt", "labels"):
                yield (place, name), f"{title}: {name.replace('_', ' ')}", value
