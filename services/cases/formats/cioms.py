"""CIOMS I forms, as one page of HTML to print. Each case starts a sheet, and a long one runs on."""

from collections.abc import Iterator
from datetime import date

from markupsafe import Markup

from ..narrative import describe_age, name_drug
from ..record import Case, CaseDrug
from .batch import FOLDER, Batch, templates

STYLESHEET = FOLDER / "cioms.css"

_BETTER = {"recovered", "recovering", "recovered_with_sequelae"}


def write_cioms(batch: Batch, preview_stylesheet: str | None = None) -> Iterator[bytes]:
    """A file carries its styles. A preview links to them, and says that it is no export."""
    page = templates.get_template("cioms.html").stream(
        batch=batch,
        styles=Markup(STYLESHEET.read_text(encoding="utf-8")),
        preview=preview_stylesheet,
        describe_age=describe_age,
        name_drug=name_drug,
        abated=_abated,
        duration=_duration,
    )
    page.enable_buffering(1000)
    return (piece.encode() for piece in page)


def _abated(case: Case, drug: CaseDrug) -> str:
    """Box 20. It is answered only if every reaction took the same course."""
    if drug.action != "stopped":
        return "Not known" if drug.action == "unknown" else "Not applicable"
    outcomes = {reaction.outcome for reaction in case.reactions} or {"unknown"}
    return "Yes" if outcomes <= _BETTER else "No" if outcomes <= {"not_recovered", "fatal"} else "Not known"


def _duration(drug: CaseDrug) -> str:
    try:
        days = (date.fromisoformat(drug.stopped) - date.fromisoformat(drug.started)).days + 1
    except ValueError:  # a month or a year is too vague
        return ""
    return "1 day" if days == 1 else f"{days} days"
