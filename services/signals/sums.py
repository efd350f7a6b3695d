"""Running totals of a stream, which give any series' window and its baseline in a few steps."""

from typing import NamedTuple

import numpy as np

from .history import Floats, History, Indices, Stream, quiet_days, trailing
from .series import BASELINE_DAYS


class Window(NamedTuple):
    """People who reported it and who posted, in a window and in its baseline. Arrays of one shape."""

    observed: Floats
    posters: Floats
    usual_reports: Floats
    usual_posters: Floats


class Sums:
    """In baselines, gaps count for nothing, news days for little, and a burst for no more than a good day."""

    def __init__(self, history: History, stream: Stream) -> None:
        self.quiet = quiet_days(stream.volume[0])
        self._drug_of = history.drug_of
        self._days = stream.volume.shape[1] + 1
        order = stream.series.argsort(kind="stable")
        series, day, people = stream.series[order], stream.day[order], stream.people[order]
        self._keys = series * self._days + day
        self._reports, self._posters = _running(people), _running(stream.volume)

        drug, start = history.drug_of[series], np.maximum(day - BASELINE_DAYS, 0)
        before = self._reports[:-1] - self._reports[self._place(series, start)]
        rough = before / np.maximum(self._posters[drug, day] - self._posters[drug, start], 1)
        at_least_one = np.maximum(stream.volume, 1)
        typical = np.exp(trailing(np.log(at_least_one)) / np.maximum(trailing(stream.volume > 0), 1))
        # In sixty-fourths, so that sums are exact and no verdict depends on where the history begins.
        weights = _coarse(stream.coverage * np.minimum(1, (2 * typical + 5) / at_least_one) ** 2)
        capped = np.minimum(people, np.floor(2 + 4 * rough * stream.volume[drug, day]))
        self._usual_reports = _running(weights[drug, day] * capped)
        self._usual_posters = _running(weights * stream.volume)

    def observed(self, rows: Indices, start: Indices, end: Indices | int) -> Floats:
        """Of the days from `start` up to, but not including, `end`. The arguments broadcast."""
        found: Floats = self._reports[self._place(rows, end)] - self._reports[self._place(rows, start)]
        return found

    def usual(self, rows: Indices, start: Indices, end: Indices) -> tuple[Floats, Floats]:
        """The reports and posters of those days, as they count in a baseline."""
        drugs, start, end = self._drug_of[rows], np.maximum(start, 0), np.maximum(end, 0)
        return (
            self._usual_reports[self._place(rows, end)] - self._usual_reports[self._place(rows, start)],
            self._usual_posters[drugs, end] - self._usual_posters[drugs, start],
        )

    def window(self, rows: Indices, start: Indices, end: Indices | int, baseline_days: int) -> Window:
        observed, drugs = self.observed(rows, start, end), self._drug_of[rows]
        posters = np.maximum(self._posters[drugs, end] - self._posters[drugs, start], observed)
        return Window(observed, posters, *self.usual(rows, start - baseline_days, start))

    def _place(self, rows: Indices, day: Indices | int) -> Indices:
        return self._keys.searchsorted(rows * self._days + day)


def _coarse(values: Floats) -> Floats:
    return np.round(values * 64) / 64


def _running(values: Floats) -> Floats:
    """Along the last axis, the sum of what comes before each place, and then of all."""
    return np.concatenate([np.zeros((*values.shape[:-1], 1)), values.cumsum(-1)], axis=-1)
