"""The demo's finished case. Its fields are set as a reviewer would leave them, whatever the models read."""

from sqlalchemy import select

from ...config.files import read_toml
from ..cases.casework import Casework
from ..cases.record import CaseDrug, CaseReaction, Patient, Reporter
from ..store import Store
from ..store.tables import posts
from ..vocabulary import Names
from .writer import TEXTS

_REVIEWER = "demo"


def finish_case(store: Store) -> None:
    """It does nothing if the demo has a case already."""
    work = Casework(store, Names(store))
    (text,) = (one["text"] for one in read_toml(TEXTS / "stories.toml")["single"] if one.get("case"))
    with store.read() as connection:
        key = connection.scalar(select(posts.c.key).where(posts.c.text == text))
    if key is None or work.find():
        return
    suspect = CaseDrug(name="Xarelto", dose="20 mg a day", indication="atrial fibrillation", action="stopped")
    bleed = CaseReaction(
        words="stomach bleed",
        concept="Gastric haemorrhage",
        onset="Three weeks in",
        criteria=["hospitalisation", "medically_important"],
        outcome="recovering",
    )
    case = work.edit(
        work.open(key, reviewer=_REVIEWER),
        reporter=Reporter(kind="relative", identifiable=True),
        patient=Patient(age=67, sex="male"),
        drugs=[suspect, CaseDrug(name="metformin", role="concomitant")],
        reactions=[bleed],
        situations=[],
        reviewer=_REVIEWER,
    )
    work.complete(case, reviewer=_REVIEWER)
