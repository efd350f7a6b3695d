"""A case. Its parts are dataclasses, which the API checks with pydantic and the store keeps with msgspec."""

import secrets
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Struct
from pydantic import AfterValidator, ConfigDict, Field, StringConstraints, with_config

from ...models.records import Criterion, Role, Tag
from ...streams.screening import repair_text

State = Literal["draft", "complete", "exported", "nullified", "merged", "erased"]
OPEN: tuple[State, ...] = ("draft", "complete")
"""The states in which the clock runs."""
CLOSED: tuple[State, ...] = ("nullified", "merged", "erased")

ReporterKind = Literal["patient", "relative", "physician", "pharmacist", "professional", "other", "unknown"]
Sex = Literal["female", "male", "unknown"]
AgeUnit = Literal["years", "months", "weeks", "days"]
AgeGroup = Literal["foetus", "neonate", "infant", "child", "adolescent", "adult", "elderly", "unknown"]
Action = Literal["stopped", "reduced", "increased", "continued", "not_applicable", "unknown"]
Rechallenge = Literal["recurred", "not_recurred", "outcome_unknown", "not_done", "unknown"]
Outcome = Literal["recovered", "recovering", "not_recovered", "recovered_with_sequelae", "fatal", "unknown"]
Fate = Literal["stored", "edited", "expired", "withheld", "deleted", "forgotten"]
Format = Literal["e2b", "cioms", "json"]

MOST_WORDS = 250
MOST_NARRATIVE = 100_000
"""Both in characters, as E2B(R3) has them."""


def today() -> date:
    return datetime.now(UTC).date()


def _check_day(written: str) -> str:
    if written:
        try:
            day = date.fromisoformat((written + "-01-01")[:10] if len(written) in (4, 7) else written)
        except ValueError:
            raise ValueError("give a date like 2026, 2026-03 or 2026-03-01") from None
        if not day.isoformat().startswith(written) or not date(1900, 1, 1) <= day <= today():
            raise ValueError("give a date like 2026, 2026-03 or 2026-03-01, and not in the future")
    return written


def _within(characters: int) -> StringConstraints:
    return StringConstraints(strip_whitespace=True, max_length=characters)


_REPAIRED = AfterValidator(repair_text)
Short = Annotated[str, _within(35), _REPAIRED]
Words = Annotated[str, _within(MOST_WORDS), _REPAIRED]
Prose = Annotated[str, _within(10_000), _REPAIRED]
Narrative = Annotated[str, _within(MOST_NARRATIVE), _REPAIRED]
Country = Annotated[str, StringConstraints(pattern=r"^([A-Za-z]{2})?$", to_upper=True)]
VagueDay = Annotated[str, _within(10), AfterValidator(_check_day)]
"""A year, a month or a day."""

_checked = with_config(ConfigDict(extra="forbid", revalidate_instances="always"))


def new_row_id() -> str:
    return secrets.token_hex(4)


@_checked
@dataclass(kw_only=True)
class Reporter:
    """Who wrote the post."""

    kind: ReporterKind = "unknown"
    identifiable: bool = False
    country: Country = ""


@_checked
@dataclass(kw_only=True)
class Patient:
    """Whom it happened to."""

    initials: Short = ""
    age: Annotated[int, Field(ge=0, le=150)] | None = None
    age_unit: AgeUnit = "years"
    age_group: AgeGroup = "unknown"
    sex: Sex = "unknown"
    history: Prose = ""


@_checked
@dataclass(kw_only=True)
class CaseDrug:
    """`name` is the generic name, and `product` what the writer called it. `brand` follows from that."""

    id: Short = field(default_factory=new_row_id)
    name: Words
    product: Words = ""
    brand: Words | None = None
    role: Role = "suspect"
    dose: Words = ""
    route: Short = ""
    batch: Short = ""
    indication: Words = ""
    started: VagueDay = ""
    stopped: VagueDay = ""
    action: Action = "unknown"
    rechallenge: Rechallenge = "unknown"


@dataclass(kw_only=True)
class MeddraCode:
    """A reaction's terms, in the release that it was coded in."""

    llt_code: str
    llt: str
    pt_code: str
    pt: str
    organ_class: str
    version: str


@dataclass(kw_only=True)
class LabelAtReceipt:
    """Whether a suspect drug's label listed the reaction when the case first had both."""

    drug: str
    status: str
    source: str | None = None
    dated: date | None = None


@_checked
@dataclass(kw_only=True)
class CaseReaction:
    """To recode it, change `concept`. `concept_id`, `chosen_llt`, `meddra` and `labels` follow."""

    id: Short = field(default_factory=new_row_id)
    words: Words = ""
    concept: Words = ""
    concept_id: Words | None = None
    chosen_llt: Short | None = None
    meddra: MeddraCode | None = None
    onset: Words = ""
    started: VagueDay = ""
    criteria: list[Criterion] = field(default_factory=list)
    outcome: Outcome = "unknown"
    labels: list[LabelAtReceipt] = field(default_factory=list)

    @property
    def term(self) -> str:
        return self.meddra.pt if self.meddra else self.concept


class Source(Struct, kw_only=True):
    """The case's own copy of a post, or of one revision of it."""

    key: str
    post_id: str | None
    source: str
    author: str | None
    url: str | None
    created_at: datetime | None
    revised_at: datetime | None
    received_on: date
    version: int
    """Of the case, once this was added."""
    text: str | None
    fate: Fate = "stored"
    """What has become of the post itself."""


class Validity(Struct):
    """ICH E2D's four criteria."""

    reporter: bool = False
    patient: bool = False
    drug: bool = False
    reaction: bool = False

    @property
    def unmet(self) -> list[str]:
        return [name for name in self.__struct_fields__ if not getattr(self, name)]


class CaseExport(Struct):
    at: datetime
    actor: str
    format: Format
    version: int
    draft: bool
    batch: str


class Difference(Struct):
    field: str
    before: Any
    after: Any


class CaseEvent(Struct):
    """One change, with its values."""

    revision: int
    at: datetime
    actor: str
    action: str
    version: int
    changes: list[Difference]
    note: str | None


class Case(Struct, kw_only=True):
    """An individual case safety report."""

    id: str
    dataset: str = ""
    state: State = "draft"
    owner: str | None = None
    day_zero: date
    due: date
    overdue: bool = False
    serious: bool = False
    validity: Validity = msgspec.field(default_factory=Validity)
    version: int = 1
    """Rises with each follow-up, and with the first change after it was handed on."""
    revision: int = 0
    """Rises with every change. A change must quote it."""
    reporter: Reporter = msgspec.field(default_factory=Reporter)
    patient: Patient = msgspec.field(default_factory=Patient)
    drugs: list[CaseDrug] = []
    reactions: list[CaseReaction] = []
    situations: list[Tag] = []
    narrative: str = ""
    narrative_edited: bool = False
    """Until then it is drafted afresh with every change."""
    comments: str = ""
    sources: list[Source] = []
    linked: list[str] = []
    merged_into: str | None = None
    replaces: list[str] = []
    """The E2B identifiers of duplicates that were merged into it."""
    reason: str | None = None
    """Why this version amends or nullifies the one before."""
    clock_from: date | None = None
    """The day of a follow-up or an amendment that started the clock again."""
    report_id: str | None = None
    """Its E2B identifier, which its first E2B export fixes."""
    handed_on: int = 0
    """The last version that was exported as E2B or CIOMS, and not as a draft."""
    exports: list[CaseExport] = []

    @property
    def suspects(self) -> list[CaseDrug]:
        return [drug for drug in self.drugs if drug.role == "suspect"]

    @property
    def criteria(self) -> list[Criterion]:
        return list(dict.fromkeys(one for reaction in self.reactions for one in reaction.criteria))

    @property
    def last_received(self) -> date:
        return max([self.day_zero, *(source.received_on for source in self.sources[1:])])

    @property
    def withdrawn(self) -> bool:
        return self.state in ("nullified", "merged")

    @property
    def ready(self) -> bool:
        """It is complete, or withdrawn after a receiver may have got it, and that has not been handed on."""
        known_outside = bool(self.report_id or self.handed_on)
        return self.state == "complete" or (
            self.withdrawn and known_outside and self.handed_on < self.version
        )
