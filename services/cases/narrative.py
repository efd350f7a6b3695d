"""Drafts a case's narrative. It says what the fields say, quotes the posts, and infers nothing."""

import html
import re
from collections.abc import Mapping
from datetime import date

from . import wording
from .record import Case, CaseDrug, CaseReaction, Patient, Source
from .wording import listed

_UNESCAPED = re.compile(r"<|&(?!#?\w+;)")


def draft_narrative(case: Case) -> str:
    first, *later = case.sources
    opening = f"This report comes from a public post{_origin(first)}, received on {_day(case.day_zero)}."
    if case.reporter.kind != "unknown":
        opening += f" The writer is {wording.REPORTERS[case.reporter.kind]}."
    situations = [wording.SITUATIONS[tag] for tag in case.situations]
    paragraphs = [
        f"{opening} {_patient(case.patient)}",
        " ".join(_drug(drug) for drug in case.drugs if drug.role != "mentioned"),
        " ".join(map(_reaction, case.reactions)),
        f"Special situations: {listed(situations)}." if situations else "",
        _quote(first),
        *map(later_paragraph, later),
    ]
    return "\n\n".join(filter(None, paragraphs))


def later_paragraph(source: Source) -> str:
    what = "an edited post" if source.revised_at else "a post"
    received = f"Further information was received on {_day(source.received_on)}"
    return f"{received}, in {what}{_origin(source)}. {_quote(source)}"


def describe_age(patient: Patient) -> str:
    if patient.age is None:
        return ""
    return f"{patient.age} {patient.age_unit[:-1] if patient.age == 1 else patient.age_unit}"


def name_drug(drug: CaseDrug) -> str:
    same = drug.product.casefold() in ("", drug.name.casefold())
    return drug.name if same else f"{drug.product} ({drug.name})"


def _day(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"


def _origin(source: Source) -> str:
    written = source.revised_at or source.created_at
    return (f" on {source.source}" if source.source else "") + (f" dated {_day(written)}" if written else "")


def _quote(source: Source) -> str:
    if not source.text:
        return "Its words are not kept."
    # A platform that escapes HTML leaves no bare < or &. In any other text, an escape is the writer's own.
    text = source.text if _UNESCAPED.search(source.text) else html.unescape(source.text)
    return f"The post reads: “{text.strip()}”"


def _patient(patient: Patient) -> str:
    facts: list[str] = [patient.sex] if patient.sex != "unknown" else []
    if patient.age is not None:
        facts.append(f"aged {describe_age(patient)}")
    elif patient.age_group != "unknown":
        facts.append(wording.AGE_GROUPS[patient.age_group])
    described = (
        f"The patient is {', '.join(facts)}." if facts else "The patient's age and sex are not recorded."
    )
    return described + (f" Medical history: {patient.history.rstrip('.')}." if patient.history else "")


def _drug(drug: CaseDrug) -> str:
    facts = {
        "dose": drug.dose,
        "route": drug.route,
        "batch": drug.batch,
        "taken for": drug.indication,
        "started": drug.started,
        "last taken": drug.stopped,
        "action taken": drug.action != "unknown" and wording.ACTIONS[drug.action],
        "rechallenge": drug.rechallenge != "unknown" and wording.RECHALLENGES[drug.rechallenge],
    }
    role = wording.ROLES[drug.role] + (" drug" if drug.role in ("suspect", "concomitant") else "")
    return _sentence(f"{role.capitalize()}: {name_drug(drug)}", facts)


def _reaction(reaction: CaseReaction) -> str:
    named = [f"“{reaction.words}”" if reaction.words else "", reaction.term and f"coded as {reaction.term}"]
    facts = {
        "onset": reaction.onset,
        "began": reaction.started,
        "serious": listed([wording.CRITERIA[criterion] for criterion in reaction.criteria]),
        "outcome": wording.OUTCOMES[reaction.outcome],
    }
    return _sentence(f"Event: {', '.join(filter(None, named)) or 'not described'}", facts)


def _sentence(subject: str, facts: Mapping[str, object]) -> str:
    return "; ".join([subject, *(f"{name}: {value}" for name, value in facts.items() if value)]) + "."
