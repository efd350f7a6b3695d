"""ICH E2B(R3) batches. The template has the structure, and this module the code lists and the rules."""

import re
from collections.abc import Iterator
from uuid import NAMESPACE_OID, uuid5

from ....config import Settings, UserError
from ..record import Case, CaseReaction
from .batch import Batch, templates

_MOST_IDENTIFIER = 60

_CODES = {
    "QUALIFICATIONS": {
        "physician": 1,
        "pharmacist": 2,
        "professional": 3,
        "patient": 5,
        "relative": 5,
        "other": 5,
    },
    "SEXES": {"male": 1, "female": 2},
    "AGE_UNITS": {"years": "a", "months": "mo", "weeks": "wk", "days": "d"},
    "AGE_GROUPS": {
        "foetus": 0,
        "neonate": 1,
        "infant": 2,
        "child": 3,
        "adolescent": 4,
        "adult": 5,
        "elderly": 6,
    },
    "OUTCOMES": {
        "unknown": 0,
        "recovered": 1,
        "recovering": 2,
        "not_recovered": 3,
        "recovered_with_sequelae": 4,
        "fatal": 5,
    },
    "ACTIONS": {
        "unknown": 0,
        "stopped": 1,
        "reduced": 2,
        "increased": 3,
        "continued": 4,
        "not_applicable": 9,
    },
    "RECHALLENGES": {"recurred": 1, "not_recurred": 2, "outcome_unknown": 3, "not_done": 4},
    # E.i.3.2a to f. An emergency visit is no admission, so it goes as medically important.
    "CRITERIA": [
        (34, "resultsInDeath", ["death"]),
        (21, "isLifeThreatening", ["life_threatening"]),
        (33, "requiresInpatientHospitalization", ["hospitalisation"]),
        (35, "resultsInPersistentOrSignificantDisability", ["disability"]),
        (12, "congenitalAnomalyBirthDefect", ["congenital_anomaly"]),
        (26, "otherMedicallyImportantCondition", ["medically_important", "emergency"]),
    ],
}


def write_e2b(batch: Batch) -> Iterator[bytes]:
    def row_id(case: Case, kind: str, number: int) -> str:
        return str(uuid5(NAMESPACE_OID, f"{case.report_id} {kind} {number}"))

    page = templates.get_template("e2b.xml").stream(
        batch=batch, row_id=row_id, NO_REACTION=CaseReaction(), **_CODES
    )
    page.enable_buffering(1000)
    return (piece.encode() for piece in page)


def check_settings(settings: Settings) -> None:
    """Raises UserError unless the batch can be addressed. These elements take no null flavour."""
    names = ("case_sender", "case_receiver", "case_country")
    if unset := [name for name in names if not (getattr(settings, name) or "").strip()]:
        variables = ", ".join(f"SIDESTREAM_{name.upper()}" for name in unset)
        raise UserError(
            f"an E2B file needs the settings {', '.join(unset)}; put them in sidestream.toml, "
            f"or set {variables}"
        )
    for name in names:
        if len(getattr(settings, name).strip()) > _MOST_IDENTIFIER:
            raise UserError(f"the setting {name} is over E2B's limit of {_MOST_IDENTIFIER} characters")


def report_id(batch: Batch, case: Case) -> str:
    """C.1.1: country, organisation and number, with hyphens only between them."""
    organisation = re.sub(r"[\W_]", "", batch.sender).upper() or "SENDER"
    return f"{batch.country}-{organisation[:_MOST_IDENTIFIER]}-{case.id}"


def missing(case: Case) -> list[str]:
    """The mandatory elements that the case cannot fill."""
    uncoded = [one.concept or one.words for one in case.reactions if not one.meddra]
    lacks = {
        f"a MedDRA code (E.i.2.1) for {', '.join(map(repr, uncoded))}": bool(uncoded),
        "a reaction (E.i)": not case.reactions,
        "a suspect drug (G.k.1)": not case.suspects,
    }
    return [what for what, lacking in lacks.items() if lacking]
