"""What is watched: one drug or all of them, with one concept or a group of concepts."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from ..vocabulary.labels.status import GROUP_PREFIX

ALL_DRUGS = ""

Groups = Mapping[str, list[str]]
"""The concept ids of each group, by the group's id."""

WARM_UP_DAYS = 21
BASELINE_DAYS = 84
LONGEST_RISE_DAYS = 14
LOOKBACK_DAYS = BASELINE_DAYS + LONGEST_RISE_DAYS + 7
"""How far back one day's judgement reads. Baselines end on a Sunday, hence the extra week."""
QUIET_DAYS = 7
"""A rise that starts within this many days of the last one belongs to the same episode."""


class Series(NamedTuple):
    drug: str
    concept_id: str

    @property
    def is_group(self) -> bool:
        return self.concept_id.startswith(GROUP_PREFIX)

    def broader(self, groups: Groups) -> list["Series"]:
        """The other series that count this one's reports."""
        holding = [group for group, members in groups.items() if self.concept_id in members]
        drugs = dict.fromkeys([self.drug, ALL_DRUGS])
        return [Series(drug, concept) for drug in drugs for concept in [self.concept_id, *holding]][1:]


class Rise(NamedTuple):
    """A run of days with too many reports, as judged on the last of them. Days are ordinals."""

    series: Series
    first: int
    last: int
    sources: tuple[str, ...]
    expected: float
    strength: float


def to_date(ordinal: int) -> date:
    """Clamped, because a post may claim any year and arithmetic on its day must not overflow."""
    return date.fromordinal(min(max(ordinal, date.min.toordinal() + 1), date.max.toordinal()))
