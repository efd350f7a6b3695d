"""What a reviewer may ask for. These are also the bodies of the API's requests."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from ...config.limits import MAX_POST_CHARACTERS
from ...models.records import Criterion, Tag
from ...streams.screening import MAX_NAME_CHARACTERS, repair_text

Name = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=MAX_NAME_CHARACTERS), AfterValidator(repair_text)
]
Note = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000), AfterValidator(repair_text)]

Reason = Literal[
    "not_a_reaction", "negated", "hypothetical", "indication", "benefit", "not_personal", "duplicate"
]
REASONS: dict[Reason, str] = {
    "not_a_reaction": "Not a symptom or condition",
    "negated": "The writer says it did not happen",
    "hypothetical": "A question, fear or warning",
    "indication": "Why the drug is taken, or there before",
    "benefit": "The effect that was wanted",
    "not_personal": "News, an advert or a joke",
    "duplicate": "A report that is counted elsewhere",
}


class Change(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: str = Field(description="The post's `version` when the reviewer loaded it.")


class Decision(Change):
    """A verdict on a span. Confirming a span that is not yet a reaction adds one."""

    start: int = Field(ge=0, le=MAX_POST_CHARACTERS)
    end: int = Field(ge=1, le=MAX_POST_CHARACTERS)
    verdict: Literal["confirmed", "rejected"] = "confirmed"
    reason: Reason | None = Field(default=None, description="A rejection needs one.")
    concept: Name | None = Field(default=None, description="Recode to this concept, by name or id.")
    drugs: list[Name] | None = Field(default=None, max_length=20, description="Replace the suspect drugs.")
    serious: bool | None = Field(default=None, description="By default it follows the concept.")
    note: Note = ""
    replace: bool = Field(
        default=False, description="Let other words and another concept replace a confirmed reaction."
    )


class Assessment(Change):
    """A decision on the whole post. A list that is left out stays as it is, and an empty one clears."""

    seriousness: list[Criterion] | None = Field(default=None, max_length=20)
    situations: list[Tag] | None = Field(default=None, max_length=20)
    note: Note = ""


class Undo(Change):
    """Take back your last change to the post or, given its span, all that was decided on one reaction."""

    start: int | None = Field(default=None, ge=0, le=MAX_POST_CHARACTERS)
    end: int | None = Field(default=None, ge=1, le=MAX_POST_CHARACTERS)


class CaseDetails(Change):
    """What the post says of the case, for a dossier. It replaces what was entered before."""

    dose: Name = ""
    onset: Name = ""
    outcome: Name = ""


class AlertDecision(BaseModel):
    """Acknowledge, dismiss, escalate or reopen an alert."""

    model_config = ConfigDict(extra="forbid")

    review: Literal["open", "acknowledged", "dismissed", "escalated"]
    revision: int = Field(ge=0, lt=2**31, description="The alert's `revision` when the reviewer loaded it.")
    reason: Note = Field(default="", description="A dismissal needs one.")


class Muting(Change):
    """Stop counting the post's author, or start again."""

    muted: bool = True
    note: Note = ""
