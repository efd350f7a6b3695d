"""What is usual: the share of a drug's posters who report a concept, and how much that share varies."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from .history import Floats, History, Indices, Stream
from .series import BASELINE_DAYS, SLOW_LOOKBACK_DAYS, Groups, Rise

_PRIOR_REPORTS = 0.5
_MOST_PRIOR_POSTS = 30
_PRIOR_DISPERSION = 0.1
_LEAST_DISPERSION = 0.02
_DISPERSION_PRIOR_WEIGHT = 100  # in pairs of reports expected on one day
_NEWLY_WATCHED_FACTOR = 4


@dataclass
class Baseline:
    """One stream's usual state in the weeks before `end`. Arrays are by series unless they say otherwise."""

    end: int
    share: Floats
    weight: Floats
    """The posts that the share rests on, the prior's included."""
    posts: Floats
    """The same without the prior's."""
    dispersion: Floats
    """The squared coefficient of variation of the share from day to day."""
    shares_by_drug: Floats
    """By concept and drug: what each drug's posts add to the count across all drugs."""
    daily_volume: Floats
    """By drug."""


class Baselines:
    """Fits a history's baselines when they are needed, and keeps known rises out of them."""

    def __init__(self, history: History, groups: Groups, rises: Iterable[Rise] = ()) -> None:
        self._history = history
        self._groups = groups
        self._fitted: dict[tuple[int, int], Baseline] = {}
        self._excluded: dict[int, list[tuple[int, int]]] = {}
        self.last_excluded = np.full(len(history.series), -SLOW_LOOKBACK_DAYS)
        """By series, the last day that was part of a rise: its own, or a narrower series'."""
        for rise in rises:
            self.exclude(rise)

    def exclude(self, rise: Rise) -> None:
        first, last = rise.first - self._history.origin, rise.last - self._history.origin
        for series in [rise.series, *rise.series.broader(self._groups)]:
            if (row := self._history.index.get(series)) is not None:
                spans, start = self._excluded.setdefault(row, []), first
                while spans and spans[-1][1] >= start - 1:  # rises come in order of their last days
                    start = min(start, spans.pop()[0])
                spans.append((start, last))
                self.last_excluded[row] = max(self.last_excluded[row], last)
        self._fitted = {key: fitted for key, fitted in self._fitted.items() if fitted.end <= first}

    def rises_of(self, row: int) -> list[tuple[int, int]]:
        """The first and last days of each run that is kept out of a series' baselines."""
        return self._excluded.get(row, [])

    def before(self, stream: Stream, day: int) -> Baseline:
        """The baseline of the whole weeks before `day`. Fitting once a week is what makes a replay quick."""
        end = day - (self._history.origin + day - 1) % 7
        if (id(stream), end) not in self._fitted:
            self._fitted = {key: fitted for key, fitted in self._fitted.items() if fitted.end >= end - 21}
            self._fitted[id(stream), end] = self._fit(stream, end)
        return self._fitted[id(stream), end]

    def _fit(self, stream: Stream, end: int) -> Baseline:
        history, start = self._history, end - BASELINE_DAYS
        size = len(history.series)
        volume = stream.volume[:, start:end]
        weights = _day_weights(stream, start, end)
        exposure = weights * volume
        cells = stream.between(start, end)
        series, day, people = stream.series[cells], stream.day[cells] - start, stream.people[cells]
        drug = history.drug_of[series]

        drug_posts = exposure.sum(1)[history.drug_of]
        posts = drug_posts.copy()
        rows, excluded = self._excluded_days(start, end, days_with_posts=int((volume[0] > 0).sum()))
        posts[rows] -= (exposure[history.drug_of[rows]] * excluded[:-1]).sum(1)
        row_of = np.full(size, -1)
        row_of[rows] = np.arange(len(rows))
        weight = weights[drug, day] * ~excluded[row_of[series], day]

        # A burst that raised nothing, as in the warm-up, must not pass for the usual level either.
        rough = np.bincount(series, weight * people, size) / np.maximum(posts, 1)
        people = np.minimum(people, 2 + 4 * rough[series] * volume[drug, day])
        reports = np.bincount(series, weight * people, size).astype(float)
        posts = np.maximum(posts, reports)

        # A pair starts from its concept's share with all drugs. That is worth only a few posts, and fewer
        # once the pair has been seen, because a drug's own reactions can be a hundred times commoner.
        overall = ((reports + _PRIOR_REPORTS) / (posts + 1))[history.concept_of]
        prior_posts = np.minimum(_PRIOR_REPORTS / overall, _MOST_PRIOR_POSTS / (1 + reports))
        share = (reports + _PRIOR_REPORTS) / (posts + prior_posts)
        shares_by_drug = np.zeros((history.concepts, len(history.drugs)))
        shares_by_drug[history.concept_of, history.drug_of] = reports / (posts + 1)
        shares_by_drug[:, [0, *np.flatnonzero(history.is_class)]] = 0

        # Overdispersion shows as more pairs of reports on one day than a steady share would give.
        post_pairs = (exposure * (volume - 1)).sum(1)[history.drug_of] * posts / np.maximum(drug_posts, 1)
        steady = np.maximum(reports * (reports - 1), 0) / np.maximum(posts, 1) ** 2 * post_pairs
        dispersion = _dispersion(np.bincount(series, weight * people * (people - 1), size), steady)
        daily_volume = volume.sum(1) / max((volume[0] > 0).sum(), 1)
        return Baseline(end, share, posts + prior_posts, posts, dispersion, shares_by_drug, daily_volume)

    def _excluded_days(self, start: int, end: int, days_with_posts: int) -> tuple[Indices, np.ndarray]:
        """The series with a rise in the baseline, and a row of days for each, then a row for all others."""
        spans = [(row, a, b) for row, own in self._excluded.items() for a, b in own if a < end and b >= start]
        rows = np.array(sorted({row for row, _, _ in spans}), np.intp)
        excluded = np.zeros((len(rows) + 1, end - start), bool)
        for row, first, last in spans:
            excluded[rows.searchsorted(row), max(first - start, 0) : last - start + 1] = True
        excluded[excluded.sum(1) > days_with_posts / 2] = False  # a rise that lasts becomes the usual level
        return rows, excluded


def _day_weights(stream: Stream, start: int, end: int) -> Floats:
    """By drug and day. Gaps count for nothing, and news days for little: chatter would dilute the shares."""
    volume = stream.volume[:, start:end]
    weights = stream.coverage[start:end] * (volume > 0)
    for change in (day - start for day in stream.watchlist_changes if start < day < end):
        # Before a drug was watched, only the posts that also named another were collected.
        live = volume[0] > 0
        before, after = (volume[:, part].sum(1) / max(live[part].sum(), 1) for part in _around(change))
        weights[after > _NEWLY_WATCHED_FACTOR * before, :change] = 0
    at_least_one = np.maximum(volume, 1)
    typical = np.exp((np.log(at_least_one) * weights).sum(1) / np.maximum(weights.sum(1), 1e-9))
    calm: Floats = np.minimum(1, (2 * typical[:, None] + 5) / at_least_one)
    return weights * calm**2


def _around(day: int) -> tuple[slice, slice]:
    return slice(None, day), slice(day, None)


def _dispersion(seen: np.ndarray, steady: Floats) -> Floats:
    """Each series' own estimate, pulled towards the stream's, which is pulled towards a default."""
    own = np.clip(seen / np.maximum(steady, 1e-9) - 1, -1, 3)
    say = np.where(steady >= 5, np.minimum(steady, _DISPERSION_PRIOR_WEIGHT), 0)
    pooled = (own @ say + _PRIOR_DISPERSION * _DISPERSION_PRIOR_WEIGHT) / (
        say.sum() + _DISPERSION_PRIOR_WEIGHT
    )
    shrunk = (own * steady + pooled * _DISPERSION_PRIOR_WEIGHT) / (steady + _DISPERSION_PRIOR_WEIGHT)
    floored: Floats = np.maximum(shrunk, max(pooled / 2, _LEAST_DISPERSION))
    return floored


def expected_people(history: History, baseline: Baseline, rows: Indices, volume: Floats) -> Floats:
    """The reports expected of these series, for each column of a table of volumes by drug."""
    expected: Floats = baseline.share[rows, None] * volume[history.drug_of[rows]]
    # One drug in the news brings its own reactions with it, which is no rise across all drugs.
    overall = rows < history.concepts
    by_drug = np.minimum(baseline.shares_by_drug[rows[overall]] @ volume, volume[0])
    expected[overall] = np.maximum(expected[overall], by_drug)
    return expected
