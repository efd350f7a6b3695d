"""What a report holds. Every count is of posts, and nothing here is a post's words."""

from datetime import date, datetime
from typing import Literal

from msgspec import Struct

from ...streams.events import Gap
from ..cases.listing import CaseSummary
from ..vocabulary.labels.status import LabelStatus

Step = Literal["day", "week", "month", "year"]


class Split(Struct):
    """A post that has both a serious and another reaction among those counted is serious."""

    serious: int
    non_serious: int

    @property
    def total(self) -> int:
        return self.serious + self.non_serious


class Posts(Struct):
    interval: int
    cumulative: int


class Tally(Struct, kw_only=True):
    interval: Split
    cumulative: Split
    """All dated posts up to the interval's end."""
    reviewed: Posts
    """Those in which a reviewer has confirmed such a reaction."""


class TermLine(Tally, kw_only=True):
    """A concept has a second line only where reviewers have coded it under another preferred term."""

    concept_id: str
    concept: str
    organ_class: str
    pt: str | None
    pt_code: str | None
    label: LabelStatus
    unlabelled_for: list[str]
    """Brands that the interval's posts blame, and whose own label lacks what another product's lists."""


class SourceLine(Struct, kw_only=True):
    source: str | None
    dataset: str | None
    screened: Posts
    first_day: date | None
    """Of its posts in the interval."""
    last_day: date | None


class AlertLine(Struct, kw_only=True):
    id: str
    kind: str
    concept: str | None
    first_day: date | None
    last_day: date | None
    observed: int
    """People, not posts, and over the whole alert."""
    expected: float | None
    review: str
    withdrawn: bool
    reviewer: str | None
    reviewed_on: date | None
    reason: str | None


class SignOffLine(Struct):
    since: date
    until: date
    reviewer: str
    signed_at: datetime


class Steps(Struct, kw_only=True):
    """Posts in each step of the interval. The first and last step may be partial."""

    step: Step
    starts: list[date]
    screened: list[int]
    serious: list[int]
    non_serious: list[int]
    reactions: dict[str, list[int]]
    """For the commonest, by name."""


class LabelUsed(Struct):
    product: str
    region: str
    dated: date
    source: str


class Method(Struct, kw_only=True):
    sidestream: str
    models: dict[str, list[str]]
    """Each version of each model and list that read one of the interval's posts."""
    meddra: str | None
    labels: list[LabelUsed]


class Report(Struct, kw_only=True):
    drug: str
    brand: str | None
    source: str | None
    dataset: str | None
    since: date | None
    until: date | None
    made_at: datetime
    screened: int
    """The interval's stored posts that name the drug or review it, with or without a reaction."""
    undated: int
    """Posts about the drug that no period can hold. Only a report with no period counts them."""
    sources: list[SourceLine]
    gaps: list[Gap]
    sign_offs: list[SignOffLine]
    total: Tally
    """Posts with any reaction."""
    by_label: dict[LabelStatus, Tally]
    organ_classes: dict[str, Tally]
    reactions: list[TermLine]
    uncoded: Tally
    """Posts with a reaction that has no concept. They are in `total`, and not in `reactions`."""
    serious: Posts
    """With or without a reaction."""
    possibly_serious: Posts
    criteria: dict[str, Posts]
    situations: dict[str, Posts]
    cases: list[CaseSummary]
    """Those whose day 0 is in the interval."""
    case_counts: Posts
    """Of cases, without those that were merged or nullified."""
    alerts: list[AlertLine]
    trend: Steps
    method: Method
