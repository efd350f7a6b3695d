"""What the formats share: one export's particulars, and templates in which any text stays text."""

import re
import secrets
from datetime import UTC, datetime
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from msgspec import Struct

from ....config import Settings
from .. import wording
from ..record import Case

FOLDER = Path(__file__).parent

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


class Batch(Struct, kw_only=True):
    id: str
    at: datetime
    sender: str
    sender_type: int
    receiver: str
    country: str
    cases: list[Case]
    drafts: set[str] = set()
    """The cases that are not fit to be submitted."""
    report_ids: dict[str, str] = {}
    """The E2B identifiers of the linked cases that have one."""


def start_batch(settings: Settings, cases: list[Case]) -> Batch:
    now = datetime.now(UTC)
    sender, receiver = (
        " ".join((one or "").split()) for one in (settings.case_sender, settings.case_receiver)
    )
    return Batch(
        id=f"{now:%Y%m%d%H%M%S}-{secrets.token_hex(4)}",
        at=now,
        sender=sender,
        sender_type=settings.case_sender_type,
        receiver=receiver,
        country=(settings.case_country or "").upper(),
        cases=cases,
        drafts={case.id for case in cases if case.state == "draft"},
    )


def remarks(batch: Batch, case: Case) -> str:
    """What the receiver should know besides the narrative."""
    said = ["DRAFT: not for submission."] if case.id in batch.drafts else []
    if unmet := case.validity.unmet:
        said.append(f"This case lacks {wording.listed([wording.VALIDITY[name] for name in unmet])}.")
    said += dict.fromkeys(wording.FATES[source.fate] for source in case.sources)
    return " ".join(filter(None, [*said, case.comments]))


def _as_text(value: object) -> object:
    """XML has no way to write most control characters, and its readers turn a bare CR into a line feed."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return Markup(str(escape(_NOT_XML.sub("\ufffd", value))).replace("\r", "&#13;"))
    return value


def cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


templates = Environment(
    loader=FileSystemLoader(FOLDER),
    autoescape=True,
    finalize=_as_text,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
templates.filters.update(cut=cut)
templates.globals.update(remarks=remarks, wording=wording)
