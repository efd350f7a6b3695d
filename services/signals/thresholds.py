"""How strong a rise must be. The constants were tuned on other streams than those they are reported on."""

from dataclasses import dataclass

import numpy as np

from .history import Flags, Floats, History, Indices
from .horizons import DAYS
from .series import SITUATION_PREFIX, Groups

CONTINUING = 2.3
SLOWLY_CONTINUING = 1.5

_DAILY_RISK = 0.006  # shared among the series tested on a day
_EXTRA_SERIES = 50  # so that a small stream gets far fewer false alerts than a large one
_LONG_WINDOW_PENALTY = np.minimum(0.3 * (DAYS - 1), 0.55)  # for trying many lengths
_SHARED_RISK_PENALTY = np.minimum(0.3 * DAYS, 0.9)  # where weeks are tested too, and catch what days miss
_SLOW_PENALTY = 0.6
_MORE_PEOPLE_IF_SLOW = 4
# A bad batch or a reformulation shows in these two, so they get as much of the risk as thirty reactions.
_QUALITY = {SITUATION_PREFIX + "lack_of_effect", SITUATION_PREFIX + "product_complaint"}
_QUALITY_RELIEF = 1.5


@dataclass(frozen=True)
class Rules:
    groups: Groups
    min_people: int = 4
    sensitivity: float = 1.0

    @property
    def min_people_if_slow(self) -> int:
        return self.min_people + _MORE_PEOPLE_IF_SLOW


class Thresholds:
    """`tested` and `with_weeks` are by day: the series with a report, and whether slow rises are sought."""

    def __init__(self, history: History, rules: Rules, tested: Floats, with_weeks: Flags) -> None:
        self._base = np.log10((tested + _EXTRA_SERIES) / (_DAILY_RISK * rules.sensitivity))
        self._with_weeks = with_weeks
        concepts = history.series[: history.concepts]
        self._of_quality = np.array([each.concept_id in _QUALITY for each in concepts], bool)[
            history.concept_of
        ]

    def fast(self, rows: Indices, days: Indices) -> Floats:
        """By series and day, and then by each length in DAYS."""
        shared = _SHARED_RISK_PENALTY * self._with_weeks[days, None]
        needed: Floats = self._base[days, None] + _LONG_WINDOW_PENALTY + shared
        return needed

    def slow(self, rows: Indices, days: Indices) -> Floats:
        """The same, in one column for all lengths."""
        needed: Floats = (
            self._base[days, None] + _SLOW_PENALTY - _QUALITY_RELIEF * self._of_quality[rows, None]
        )
        return needed
