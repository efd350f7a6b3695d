"""What a reviewer may ask of the inbox and of a case. These are also the bodies of the API's requests."""

from datetime import date
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...config import UserError
from ...models.records import Tag
from ..review.changes import Name, Note
from .record import CaseDrug, CaseReaction, Format, Narrative, Patient, Prose, Reporter

NotACase = Literal["no_event", "not_the_drug", "not_personal", "no_patient", "no_reporter", "other"]
NOT_A_CASE: dict[NotACase, str] = {
    "no_event": "No adverse event or special situation",
    "not_the_drug": "No watched product is suspected",
    "not_personal": "News, an advert, a question or a joke",
    "no_patient": "No identifiable patient",
    "no_reporter": "No identifiable reporter",
    "other": "Another reason, given in the note",
}
Found = Literal["nothing", "reaction", "situation", "serious"]
FOUND: dict[Found, str] = {
    "nothing": "Nothing missed",
    "reaction": "A missed reaction",
    "situation": "A missed situation",
    "serious": "A missed serious event",
}

_POST_VERSION = "The post's `version` when the reviewer loaded it. A stale one answers 409."
_MOST_ROWS = 500


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Opening(Request):
    """Open a case from a post."""

    post: Name = Field(description="The post's key, or its id.")
    source: Name | None = Field(default=None, description="Its platform, if several posts have that id.")
    version: str | None = Field(default=None, description=_POST_VERSION)


class Dismissal(Request):
    """End an inbox item without a case."""

    version: str = Field(description=_POST_VERSION)
    ending: Literal["not_a_case", "duplicate"] = "not_a_case"
    reason: NotACase | None = Field(default=None, description="`not_a_case` needs one.")
    case: Name | None = Field(default=None, description="The case that a duplicate repeats, if there is one.")
    note: Note = ""


class Reopening(Request):
    """Put an ended item back in the inbox."""

    ending: int = Field(description="The `id` of the ending that is taken back.")


class CaseChange(Request):
    revision: int = Field(description="The case's `revision` when it was loaded. A stale one answers 409.")
    note: Note = Field(default="", description="Why. An amendment and a nullification hand it on.")


class CaseEdit(CaseChange):
    """What is left out stays as it is. A part that is given replaces the whole of that part."""

    owner: Name | None = Field(default=None, description="Empty for nobody.")
    day_zero: date | None = None
    reporter: Reporter | None = None
    patient: Patient | None = None
    drugs: Annotated[list[CaseDrug], Field(max_length=_MOST_ROWS)] | None = None
    reactions: Annotated[list[CaseReaction], Field(max_length=_MOST_ROWS)] | None = None
    situations: list[Tag] | None = None
    narrative: Narrative | None = Field(default=None, description="Empty to have it drafted again.")
    comments: Prose | None = None


class FollowUp(CaseChange):
    """Add a later post, or a post's edit, to a case."""

    post: Name = Field(description="The post's key, or its id.")
    version: str | None = Field(default=None, description=_POST_VERSION)


class Pairing(CaseChange):
    """Link, unlink or merge."""

    other: Name = Field(description="The other case's id. A merge closes that one.")


class ExportRequest(Request):
    format: Format
    cases: list[Name] = Field(default=[], description="By default all.")
    draft: bool = Field(default=False, description="Allow cases that no reviewer has completed.")
    ready: bool = Field(default=False, description="Of all cases, only those that wait to be handed on.")


class SampleCheck(Request):
    """What a reviewer found in a post that was left out of the counts."""

    post: Name = Field(description="The post's key.")
    kind: Literal["excluded", "empty"]
    found: Found


class Signing(Request):
    since: date
    until: date
    version: str | None = Field(default=None, description="The `version` of the log that the reviewer read.")
    note: Note = ""


R = TypeVar("R", bound=BaseModel)


def checked(kind: type[R], /, **given: object) -> R:
    """A request from Python or the command line. Raises UserError, without the value, for a bad one."""
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}") from None
