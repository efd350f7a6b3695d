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
        self._drug_of, self._volume = history.drug_of, stream.volume
        self._days = stream.volume.shape[1] + 1
        order = stream.series.argsort(kind="stable")
        series, day, people = stream.series[order], stream.day[order], stream.people[order]
        self._keys = series * self._days + day
        self._reports, self._posters = _running(people), _running(stream.volume)

        drug, start = history.drug_of[series], np.maximum(day - BASELINE_DAYS, 0)
        before = self._reports[:-1] - self._reports[self._place(series, start)]
        rough = before / np.maximum(self._posters[drug, day] - self._posters[drug, start], 1)
        # In sixty-fourths, so that sums are exact and no verdict depends on where the history begins.
        weights = _coarse(stream.coverage * _calm(stream.volume, stream.volume) ** 2)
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

    def calm_reports(self, row: int, start: int, end: int) -> float:
        """A window's reports, with those of a day on which the drug's other posts surge worth less.

        Such a day is one conversation, about a thread or a piece of news, even where no thread is named.
        In a quiet stream that comes in such surges, every day is one, and is worth a typical day's posts.
        """
        days, volume = np.arange(start, end), self._volume[self._drug_of[row]]
        others, reports = volume.copy(), self.observed(np.array([row]), days, days + 1)
        others[days] -= reports
        calm = _calm(volume, others)
        if self.quiet[end - 1] and self._comes_in_surges(row, start):
            calm = np.minimum(1, _typical(volume) / np.maximum(volume, 1))
        return float(reports @ np.minimum(calm[days], calm[days - 1]))  # it runs on past midnight

    def _comes_in_surges(self, row: int, start: int) -> bool:
        """Whether most of a baseline's posts did. The series' reports may be a rise, so are left out."""
        days = np.arange(max(start - BASELINE_DAYS, 0), start)
        others = self._volume[0, days] - self.observed(np.array([row]), days, days + 1)
        others = others[others > 0]
        surges = others[others > _most_if_calm(np.exp(np.log(others).sum() / max(len(others), 1)))]
        return len(surges) > 1 and surges.sum() > others.sum() / 2

    def _place(self, rows: Indices, day: Indices | int) -> Indices:
        places: Indices = self._keys.searchsorted(rows * self._days + day)
        return places


def _calm(volume: Floats, posters: Floats) -> Floats:
    """By day, 1 for ordinary numbers of `posters`, and less the further they are above the usual volume."""
    calm: Floats = np.minimum(1, _most_if_calm(_typical(volume)) / np.maximum(posters, 1))
    return calm


def _typical(volume: Floats) -> Floats:
    return np.exp(trailing(np.log(np.maximum(volume, 1))) / np.maximum(trailing(volume > 0), 1))


def _most_if_calm(typical: Floats) -> Floats:
    return 2 * typical + 5


def _coarse(values: Floats) -> Floats:
    return np.round(values * 64) / 64


def _running(values: Floats) -> Floats:
    """Along the last axis, the sum of what comes before each place, and then of all."""
    return np.concatenate([np.zeros((*values.shape[:-1], 1)), values.cumsum(-1)], axis=-1)
