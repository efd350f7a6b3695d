"""Finds rises, a day at a time. A day's verdict rests only on that day and those before it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import log10

import numpy as np

from .baseline import Baselines, expected_people
from .history import Floats, History, Indices, Stream
from .series import LONGEST_RISE_DAYS, QUIET_DAYS, WARM_UP_DAYS, Groups, Rise, Series
from .significance import Comparison, strength

Recount = Callable[[Series, int, int, tuple[str, ...]], int]
"""The different people behind a series' reports between two days, in some sources."""

# Each band of window lengths is compared with a baseline that ends before its longest window starts.
_BANDS = (slice(0, 2), slice(2, 7), slice(7, LONGEST_RISE_DAYS))
_WIDTHS = np.arange(1, LONGEST_RISE_DAYS + 1)

_DAILY_RISK = 0.006  # shared among the series tested on a day
_EXTRA_SERIES = 50  # so that a small stream gets far fewer false alerts than a large one
_LONG_WINDOW_PENALTY = np.minimum(0.3 * (_WIDTHS - 1), 0.55)  # for trying many lengths
_CONTINUING_STRENGTH = 2.3
_SPREAD_STRENGTH = 2.0
_LEAST_RATIO = 1.5
_DRIFT = 0.02  # the squared coefficient of variation of a share from month to month
_LEAST_BASELINE_POSTS = 10


@dataclass(frozen=True)
class Rules:
    groups: Groups
    min_people: int = 4
    sensitivity: float = 1.0


class Detector:
    """`known` are the rises that were found before the first day to be judged."""

    def __init__(
        self, history: History, rules: Rules, known: Iterable[Rise] = (), recount: Recount | None = None
    ) -> None:
        self._history = history
        self._rules = rules
        self._recount = recount
        self._baselines = Baselines(history, rules.groups)
        self._last_rise = np.full(len(history.series), -LONGEST_RISE_DAYS)
        for rise in known:
            self._remember(rise)

    def judge(self, ordinal: int) -> list[Rise]:
        """The rises that end on this day. Call it for the days in order."""
        day = ordinal - self._history.origin
        streams = [stream for stream in self._history.streams if stream.is_warm(day)]
        today = [stream.series[stream.between(day, day + 1)] for stream in streams]
        if not any(map(len, today)):
            return []
        tested = sum(map(len, today)) + _EXTRA_SERIES
        threshold = log10(tested / (_DAILY_RISK * self._rules.sensitivity))
        rises: list[Rise] = []
        reported = np.flatnonzero(np.bincount(np.concatenate(today)))
        candidates = self._candidates(streams, day, reported, threshold)
        # Narrow series come first, because a broad one alerts only for what they do not explain.
        for candidate in sorted(candidates, key=lambda each: self._breadth(each.row)):
            if rise := self._confirm(candidate, day, rises):
                rises.append(rise)
        for rise in rises:
            self._remember(rise)
        return rises

    def _remember(self, rise: Rise) -> None:
        self._baselines.exclude(rise)
        if (row := self._history.index.get(rise.series)) is not None:
            self._last_rise[row] = rise.last - self._history.origin

    def _breadth(self, row: int) -> tuple[int, Series]:
        series = self._history.series[row]
        return (row < self._history.concepts) + series.is_group, series

    def _candidates(
        self, streams: list[Stream], day: int, rows: Indices, threshold: float
    ) -> Iterator["_Candidate"]:
        """Each series' most surprising window that passes, in one source or in all of them together."""
        continuing = day - self._last_rise[rows] <= QUIET_DAYS
        least = np.where(continuing, 2, self._rules.min_people)
        free = day - self._baselines.last_excluded[rows, None] >= _WIDTHS  # a day is in one rise at most
        observed = [self._observed(stream, day, rows) for stream in streams]
        enough = (sum(observed) * free).max(1) >= least
        if not enough.any():
            return
        rows, continuing, least, free = rows[enough], continuing[enough], least[enough], free[enough]
        apart = [self._compare(s, day, rows, seen[enough]) for s, seen in zip(streams, observed, strict=True)]
        scopes = [streams, *([stream] for stream in streams if len(streams) > 1)]
        table = Comparison(*np.array([np.sum(apart, axis=0), *apart][: len(scopes)]).swapaxes(0, 1))

        needed = np.where(continuing[:, None], _CONTINUING_STRENGTH, threshold + _LONG_WINDOW_PENALTY)
        excess = table.observed - table.expected
        variance = table.expected * (1 - table.expected / np.maximum(table.posters, 1)) + table.doubt
        worth_testing = (
            free
            & (table.observed >= least[:, None])
            & (table.observed >= _LEAST_RATIO * table.expected)
            & (excess**2 > 2.2 * needed * variance)  # far laxer than the test, and far cheaper
        )
        scope, place, window = worth_testing.nonzero()
        if not len(place):
            return
        strengths = strength(table.at(scope, place, window))
        passing = np.flatnonzero(strengths >= needed[place, window])
        # The sources together are preferred, so that the evidence is whole.
        ranked = passing[np.lexsort((window[passing], -strengths[passing].round(6), scope[passing] > 0))]
        for best in ranked[np.unique(place[ranked], return_index=True)[1]]:
            at = place[best]
            yield _Candidate(
                int(rows[at]),
                scopes[scope[best]],
                int(_WIDTHS[window[best]]),
                table.at(scope[best], at),
                float(needed[at, window[best]]),
                int(least[at]),
            )

    def _observed(self, stream: Stream, day: int, rows: Indices) -> Floats:
        """By series and by the length of a window that ends on `day`."""
        cells = stream.between(day - LONGEST_RISE_DAYS + 1, day + 1)
        place = np.full(len(self._history.series), len(rows))
        place[rows] = np.arange(len(rows))
        table = np.zeros((len(rows) + 1, LONGEST_RISE_DAYS))
        table[place[stream.series[cells]], day - stream.day[cells]] = stream.people[cells]
        return table[:-1].cumsum(1)

    def _compare(self, stream: Stream, day: int, rows: Indices, observed: Floats) -> Comparison:
        history = self._history
        daily = stream.volume[:, day : day - LONGEST_RISE_DAYS : -1]
        volume, drugs = daily.cumsum(1), history.drug_of[rows]
        posters = np.maximum(volume[drugs], observed)
        # Good and bad days average out over a window, less so when one day has most of its posts.
        unevenness = (daily[drugs] ** 2).cumsum(1) / np.maximum(posters, 1) ** 2
        expected, uncertainty, dispersion = np.empty((3, *observed.shape))
        usable = np.ones(observed.shape, bool)
        for band in _BANDS:
            baseline = self._baselines.before(stream, day - band.stop + 1)
            expected[:, band] = expected_people(history, baseline, rows, volume[:, band])
            uncertainty[:, band] = 1 / (baseline.weight[rows, None] + 1)
            dispersion[:, band] = baseline.dispersion[rows, None]
            if band.start:
                usable[:, band] = baseline.posts[rows, None] >= _LEAST_BASELINE_POSTS
            if stream.watchlist_changed(baseline.end - 1, day):
                # A drug whose other posts jump is newly watched, and has no baseline yet.
                others_a_day = ((posters - observed) / _WIDTHS).max(1)
                usable[others_a_day > 3 + 3 * baseline.daily_volume[drugs], band] = False
        spread = expected * (posters - expected)
        share = expected / np.maximum(posters, 1)
        doubt = spread * (uncertainty + (dispersion * unevenness + _DRIFT) * share * (1 - share))
        return Comparison(observed * usable, posters * usable, expected * usable, doubt * usable)

    def _confirm(self, candidate: "_Candidate", day: int, found: list[Rise]) -> Rise | None:
        history = self._history
        series, width = history.series[candidate.row], candidate.width
        window = candidate.windows.at(slice(width - 1, width))
        for family in self._narrower(series):
            if not self._is_spread(candidate, day, family, {rise.series for rise in found}):
                return None
        last, sources = history.origin + day, tuple(stream.source for stream in candidate.streams)
        if self._recount and (width > 1 or len(sources) > 1):
            # Daily counts cannot know that the same people, or the same text, came back the next day.
            people = self._recount(series, last - width + 1, last, sources)
            window = window.without(max(float(window.observed[0]) - people, 0))
        power = float(strength(window)[0])
        if power < candidate.needed or window.observed[0] < candidate.least:
            return None
        expected = float(window.expected[0])
        since = day - max(self._last_rise[candidate.row], self._baselines.last_excluded[candidate.row])
        if width < since <= QUIET_DAYS and self._last_rise[candidate.row] == day - since:
            width = int(since)  # an episode has no holes
            expected = float(candidate.windows.expected[width - 1])
        return Rise(series, last - width + 1, last, sources, round(expected, 4), round(power, 2))

    def _narrower(self, series: Series) -> Iterator[Indices]:
        """Each way to split a series into narrower ones."""
        history = self._history
        row = history.index[series]
        of_one_drug = np.arange(len(history.series)) >= history.concepts
        if row < history.concepts:
            yield np.flatnonzero(of_one_drug & (history.concept_of == row))
        if series.is_group:
            members = [
                history.index.get(Series("", member)) for member in self._rules.groups[series.concept_id]
            ]
            in_group = np.isin(history.concept_of, [member for member in members if member is not None])
            yield np.flatnonzero(in_group & (history.drug_of == history.drug_of[row]))
            if row < history.concepts:
                yield np.flatnonzero(in_group & of_one_drug)

    def _is_spread(self, candidate: "_Candidate", day: int, family: Indices, rising: set[Series]) -> bool:
        """Whether a broad rise stands without the parts that alert themselves, and then without one more."""
        column = candidate.width - 1
        excess = np.zeros(len(family))
        explained = np.array([self._history.series[row] in rising for row in family], bool)
        for stream in candidate.streams:
            observed = self._observed(stream, day, family)
            judged = self._compare(stream, day, family, observed).at(slice(None), column)
            excess += observed[:, column] - judged.expected
            if stream.watchlist_changed(day - WARM_UP_DAYS, day):
                explained |= judged.observed < observed[:, column]  # by a newly watched drug
        rest = candidate.windows.at(slice(column, column + 1)).without(excess[explained].clip(0).sum())
        if rest.observed[0] < candidate.least or strength(rest)[0] < candidate.needed:
            return False
        return bool(strength(rest.without(excess[~explained].max(initial=0)))[0] >= _SPREAD_STRENGTH)


@dataclass
class _Candidate:
    row: int
    streams: list[Stream]
    width: int
    windows: Comparison
    """For each length of window."""
    needed: float
    least: int
