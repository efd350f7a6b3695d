"""A case's MedDRA codes and label statuses. Once recorded, they do not follow later imports."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection

from ..vocabulary import Coding, Names, read_codings, read_labels
from .record import Case, LabelAtReceipt, MeddraCode


def code_reactions(connection: Connection, names: Names, cases: Sequence[Case]) -> list[Case]:
    """Code the reactions that have no code yet, and return the cases that this changes.

    A report may use only one MedDRA version, so a new code brings its whole case to the present release.
    """
    lacking = [case for case in cases if not all(one.meddra for one in case.reactions)]
    reactions = [reaction for case in lacking for reaction in case.reactions]
    unplaced = [reaction for reaction in reactions if reaction.concept and not reaction.concept_id]
    terms = {name: names.find_term(name) for name in {reaction.concept for reaction in unplaced}}
    for reaction in unplaced:
        term = terms[reaction.concept]
        if term and (term.llt_code or term.concept == reaction.concept):  # a synonym would be another term
            reaction.concept_id, reaction.chosen_llt = term.concept_id, term.llt_code
    codings = read_codings(
        connection, [one.concept_id for one in reactions], [one.chosen_llt for one in reactions]
    )
    changed = []
    for case in lacking:
        codes = [(one, _as_code(codings.of(one.concept_id, one.chosen_llt))) for one in case.reactions]
        if any(code and not reaction.meddra for reaction, code in codes):
            for reaction, code in codes:
                reaction.meddra = code
            changed.append(case)
    return changed


def _as_code(coding: Coding) -> MeddraCode | None:
    fields: dict[str, Any] = coding._asdict()
    return MeddraCode(version=fields.pop("meddra_version"), **fields) if coding.llt_code else None


def record_labels(connection: Connection, case: Case) -> None:
    """Give each reaction a status for each suspect drug that it has none for."""
    suspects = {drug.name: drug.brand for drug in case.suspects}
    keys = [(name, one.concept_id, brand) for name, brand in suspects.items() for one in case.reactions]
    labels = read_labels(connection, keys)
    for reaction in case.reactions:
        known = {label.drug: label for label in reaction.labels}
        for name, brand in suspects.items():
            now = labels[name, reaction.concept_id, brand]
            known.setdefault(
                name, LabelAtReceipt(drug=name, status=now.status, source=now.source, dated=now.dated)
            )
        reaction.labels = [known[name] for name in suspects]
