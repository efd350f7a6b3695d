"""A reviewer's changes to a case. Each is one transaction, and raises Conflict on a stale revision."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from datetime import date

from sqlalchemy import Connection

from ...config import UserError
from ..errors import Conflict
from ..store import Store
from ..vocabulary.names import Names
from .absorbing import absorb
from .changes import CaseChange, CaseEdit, Pairing
from .coding import code_reactions
from .record import CLOSED, Case, CaseDrug, CaseReaction, new_row_id, today
from .saving import differences, save, settle
from .storage import lock, read_case, read_history, tidy_id
from .wording import VALIDITY, listed

_EARLIEST = date(1990, 1, 1)


def edit(store: Store, names: Names, case_id: str, change: CaseEdit, actor: str) -> Case:
    """A complete case goes back to draft, and an exported one becomes an amendment. An owner is no change."""
    if change.day_zero and not _EARLIEST <= change.day_zero <= today():
        raise UserError(f"day 0 cannot be {change.day_zero}; give the day on which the report was received")
    with store.write() as connection:
        lock(connection, [tidy_id(case_id)])
        case = current(connection, case_id, change)
        before = deepcopy(case)
        _apply(names, case, change)
        if corrected := [difference.field for difference in differences(before, case)]:
            _back_to_draft(case, change.note or f"Corrected: {'; '.join(corrected)}.")
            code_reactions(connection, names, [case])
            settle(connection, store.settings, case)
        if change.owner is not None:
            case.owner = change.owner or None
        if corrected or case.owner != before.owner:
            save(connection, before, case, actor, "edit", change.note)
        return read_case(connection, case.id)


def complete(store: Store, case_id: str, change: CaseChange, actor: str) -> Case:
    """Say that a draft may be handed on. Without an identifiable patient or reporter, it needs a note."""
    with store.write() as connection:
        lock(connection, [tidy_id(case_id)])
        case = current(connection, case_id, change)
        if case.state != "draft":
            raise UserError(f"case {case.id} is {case.state} already")
        if unmet := case.validity.unmet:
            lacks = f"case {case.id} lacks {listed([VALIDITY[name] for name in unmet])}"
            if {"drug", "reaction"} & set(unmet):
                raise UserError(f"{lacks}; add what is missing, or nullify it")
            if not change.note:
                raise UserError(f"{lacks}; add what is missing, or say in a note why it is complete")
        before, case.state = deepcopy(case), "complete"
        save(connection, before, case, actor, "complete", change.note)
        return read_case(connection, case.id)


def nullify(store: Store, case_id: str, change: CaseChange, actor: str) -> Case:
    """Withdraw a case for good. If it was exported, its next E2B export is the nullification."""
    if not change.note:
        raise UserError("a nullification needs a reason")
    with store.write() as connection:
        lock(connection, [tidy_id(case_id)])
        case = current(connection, case_id, change)
        withdraw(connection, case, actor, change.note)
        return read_case(connection, case.id)


def link(store: Store, case_id: str, pairing: Pairing, actor: str, *, linked: bool = True) -> Case:
    """Mark two cases as related, each in the other, or take that back."""
    with store.write() as connection:
        one, other = _pair(connection, case_id, pairing, any_other=not linked)
        for case, partner in ((one, other), (other, one)):
            before = deepcopy(case)
            case.linked = sorted({*case.linked, partner.id} if linked else {*case.linked} - {partner.id})
            if case.linked != before.linked:
                save(connection, before, case, actor, "link" if linked else "unlink", pairing.note)
        return read_case(connection, one.id)


def merge(store: Store, names: Names, case_id: str, pairing: Pairing, actor: str) -> Case:
    """Take a duplicate's posts and facts into this case, and withdraw the duplicate."""
    with store.write() as connection:
        case, other = _pair(connection, case_id, pairing)
        before = deepcopy(case)
        _back_to_draft(case, pairing.note or f"Merged with its duplicate, {other.report_id or other.id}.")
        absorb(case, deepcopy(other))
        if not case.handed_on:
            case.day_zero = min(case.day_zero, other.day_zero)
        case.linked = [one for one in case.linked if one != other.id]
        case.replaces = [*case.replaces, *other.replaces, *filter(None, [other.report_id])]
        code_reactions(connection, names, [case])
        settle(connection, store.settings, case)
        save(connection, before, case, actor, "merge", f"Took in {other.id}. {pairing.note}".strip())
        withdraw(connection, other, actor, f"A duplicate of {case.report_id or case.id}.", into=case.id)
        return read_case(connection, case.id)


def current(connection: Connection, case_id: str, change: CaseChange) -> Case:
    """A case that can be changed, and is as the reviewer saw it. The caller has its lock."""
    case = read_case(connection, tidy_id(case_id))
    if case.revision != change.revision:
        who = read_history(connection, case.id)[0].actor
        raise Conflict(f"{who} has changed case {case.id} since you loaded it; look at it again")
    return _live(case)


def withdraw(connection: Connection, case: Case, actor: str, reason: str, into: str | None = None) -> None:
    before = deepcopy(case)
    case.version += case.state == "exported"
    case.state, case.merged_into, case.reason = "merged" if into else "nullified", into, reason
    save(connection, before, case, actor, "nullify", reason)


def _live(case: Case) -> Case:
    if case.state in CLOSED:
        raise UserError(f"case {case.id} is {case.state}, so it cannot be changed")
    return case


def _pair(
    connection: Connection, case_id: str, pairing: Pairing, any_other: bool = False
) -> tuple[Case, Case]:
    ids = tidy_id(case_id), tidy_id(pairing.other)
    if ids[0] == ids[1]:
        raise UserError("give another case than this one")
    lock(connection, ids)
    other = read_case(connection, ids[1])
    return current(connection, case_id, pairing), other if any_other else _live(other)


def _back_to_draft(case: Case, reason: str) -> None:
    if case.state == "exported":
        case.version += 1
        case.reason, case.clock_from = reason, today()
    elif case.reason and reason not in case.reason:  # one more correction in the same amendment
        case.reason += f" {reason}"
    case.state = "draft"


def _apply(names: Names, case: Case, change: CaseEdit) -> None:
    for name in ("day_zero", "reporter", "patient", "comments"):
        if (value := getattr(change, name)) is not None:
            setattr(case, name, value)
    if change.situations is not None and set(change.situations) != set(case.situations):
        case.situations = list(dict.fromkeys(change.situations))
    if change.narrative is not None and change.narrative != case.narrative:
        case.narrative, case.narrative_edited = change.narrative, bool(change.narrative)
    if change.drugs is not None:
        case.drugs = [_drug(names, drug, case.drugs) for drug in change.drugs]
    if change.reactions is not None:
        case.reactions = [_reaction(names, reaction, case.reactions) for reaction in change.reactions]
    for rows in (case.drugs, case.reactions):
        _tell_apart(rows)


def _drug(names: Names, drug: CaseDrug, known: list[CaseDrug]) -> CaseDrug:
    """A brand becomes its generic name. A medicine that the dictionary lacks is kept as it was typed."""
    if not drug.name:
        raise UserError("a drug needs a name")
    if drug.started and drug.stopped and drug.stopped < drug.started[: len(drug.stopped)]:
        raise UserError(
            f"{drug.name} was last taken on {drug.stopped}, before it was started; check the dates"
        )
    if all(drug.name != one.name for one in known):
        generic = names.drugs.resolve(drug.name) or drug.name.lower()
        drug = replace(drug, name=generic, product=drug.product or drug.name)
    for one in known:
        if (one.name, one.product) == (drug.name, drug.product):
            return replace(drug, brand=one.brand)
    try:
        generic, brand = names.brand(drug.product)
    except UserError:
        return replace(drug, brand=None)
    return replace(drug, brand=brand if generic == drug.name else None)


def _reaction(names: Names, reaction: CaseReaction, known: list[CaseReaction]) -> CaseReaction:
    if not (reaction.words or reaction.concept or reaction.concept_id):
        raise UserError("a reaction needs the writer's words or a term")
    old = next((one for one in known if one.id == reaction.id), CaseReaction())
    typed = reaction.concept
    if typed == old.concept and reaction.concept_id not in (None, old.concept_id):
        typed = reaction.concept_id or ""
    if typed != old.concept:
        term = names.term(typed) if typed else None
        old = CaseReaction()
        if term:
            old = CaseReaction(concept=term.concept, concept_id=term.concept_id, chosen_llt=term.llt_code)
    coded = ("concept", "concept_id", "chosen_llt", "meddra", "labels")
    return replace(reaction, **{name: getattr(old, name) for name in coded})


def _tell_apart(rows: Sequence[CaseDrug | CaseReaction]) -> None:
    seen = {""}
    for row in rows:
        if row.id in seen:
            row.id = new_row_id()
        seen.add(row.id)
