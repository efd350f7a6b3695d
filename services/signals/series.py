"""What is watched: a drug, a class or all drugs, with a concept, a group of concepts or a situation."""

from datetime import date
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import ColumnElement

from ..store.counted import SITUATION_PREFIX as SITUATION_PREFIX
from ..vocabulary.groups import Groups as Groups
from ..vocabulary.labels.status import GROUP_PREFIX

if TYPE_CHECKING:
    from ...models.drugs import DrugFinder

ALL_DRUGS = ""

WARM_UP_DAYS = 21
BASELINE_DAYS = 84
LONGEST_RISE_DAYS = 14
LOOKBACK_DAYS = BASELINE_DAYS + LONGEST_RISE_DAYS + 7
"""How far back one day's judgement reads. Baselines end on a Sunday, hence the extra week."""
SLOW_WARM_UP_DAYS = 77
SLOW_BASELINE_DAYS = 364
LONGEST_SLOW_RISE_DAYS = 91
SLOW_LOOKBACK_DAYS = SLOW_BASELINE_DAYS + LONGEST_SLOW_RISE_DAYS + BASELINE_DAYS
"""The same in a quiet stream. Each day of its baseline is weighed against the weeks before."""
QUIET_DAYS = 7
"""A rise that starts within this many days of the last one belongs to the same episode."""

_SITUATION_NAMES = {"withdrawal": "Withdrawal effects", "interaction": "Drug interaction"}


class Series(NamedTuple):
    drug: str
    concept_id: str

    @property
    def is_group(self) -> bool:
        return self.concept_id.startswith(GROUP_PREFIX)

    @property
    def is_situation(self) -> bool:
        return self.concept_id.startswith(SITUATION_PREFIX)

    def broader(self, groups: Groups) -> list["Series"]:
        """The other series that count some of this one's reports."""
        own = set(groups.get(self.concept_id, [self.concept_id]))
        holding = [
            name for name, held in groups.items() if name != self.concept_id and not own.isdisjoint(held)
        ]
        drugs = dict.fromkeys([self.drug, *classes_of(self.drug), ALL_DRUGS])
        return [Series(drug, concept) for drug in drugs for concept in [self.concept_id, *holding]][1:]


class Rise(NamedTuple):
    """A run of days with too many reports, as judged on the last of them. Days are ordinals."""

    series: Series
    first: int
    last: int
    sources: tuple[str, ...]
    expected: float
    strength: float


def is_reaction(concept_id: ColumnElement[str]) -> ColumnElement[bool]:
    """Whether a row of counts or totals is of one concept, and not of a group or a situation."""
    return ~concept_id.startswith(GROUP_PREFIX) & ~concept_id.startswith(SITUATION_PREFIX)


def situation_name(tag: str) -> str:
    """
    >>> situation_name("lack_of_effect")
    'Lack of effect'
    """
    return _SITUATION_NAMES.get(tag, tag.replace("_", " ").capitalize())


def name_of(concept_id: str) -> str:
    """The name of a group or a situation."""
    if concept_id.startswith(SITUATION_PREFIX):
        return situation_name(concept_id.removeprefix(SITUATION_PREFIX))
    return concept_id.removeprefix(GROUP_PREFIX)


def classes_of(drug: str) -> tuple[str, ...]:
    """Narrowest first."""
    return _finder().classes_of(drug)


def is_class(drug: str) -> bool:
    return _finder().is_class(drug)


@cache
def _finder() -> "DrugFinder":
    from ...models.drugs import DrugFinder

    return DrugFinder()


def to_date(ordinal: int) -> date:
    """Clamped, because a post may claim any year and arithmetic on its day must not overflow."""
    return date.fromordinal(min(max(ordinal, date.min.toordinal() + 1), date.max.toordinal()))
