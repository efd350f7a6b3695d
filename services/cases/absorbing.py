"""Adds a follow-up's or a duplicate's facts to a case. What a reviewer has filled in stays."""

from dataclasses import fields
from typing import Any

from .narrative import later_paragraph
from .record import Case, CaseReaction

_BLANK = ("", None, "unknown")
_UNSETTLED = ("recovering", "not_recovered")


def absorb(case: Case, other: Case) -> None:
    """`other` is used up. The narrative is added to if it has been edited."""
    new = [
        s for s in other.sources if all((s.key, s.revised_at) != (o.key, o.revised_at) for o in case.sources)
    ]
    # What an edit repeats has been read before, so a row that is missing was taken out on purpose.
    read_before = " ".join(s.text or "" for s in case.sources if any(s.key == one.key for one in new))

    if case.patient.age is None:
        case.patient.age_unit = other.patient.age_unit
    _fill(case.patient, other.patient)
    _fill(case.reporter, other.reporter)
    drugs = {drug.name: drug for drug in case.drugs}
    for drug in other.drugs:
        if known := drugs.get(drug.name):
            _fill(known, drug)
            if known.role == "mentioned" and not read_before:
                known.role = drug.role
        elif not drug.product or drug.product not in read_before:
            case.drugs.append(drug)
    reactions = {_identity(reaction): reaction for reaction in case.reactions}
    for reaction in other.reactions:
        if same := reactions.get(_identity(reaction)):
            _absorb_reaction(same, reaction)
        elif reaction.criteria or not reaction.words or reaction.words not in read_before:
            case.reactions.append(reaction)
    case.situations = list(dict.fromkeys(case.situations + other.situations))
    if other.comments not in case.comments:
        case.comments = f"{case.comments}\n{other.comments}".strip()
    for source in new:
        source.version = case.version
        case.sources.append(source)
        if case.narrative_edited:
            case.narrative += f"\n\n{later_paragraph(source)}"


def _identity(reaction: CaseReaction) -> str:
    return (reaction.concept or reaction.words).casefold()


def _absorb_reaction(known: CaseReaction, later: CaseReaction) -> None:
    _fill(known, later)
    known.criteria = list(dict.fromkeys(known.criteria + later.criteria))
    if later.outcome == "fatal" or (known.outcome in _UNSETTLED and later.outcome != "unknown"):
        known.outcome = later.outcome


def _fill(known: Any, later: Any) -> None:
    for field in fields(known):
        if getattr(known, field.name) in _BLANK:
            setattr(known, field.name, getattr(later, field.name))
