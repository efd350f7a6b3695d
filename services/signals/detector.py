"""Finds rises, a day at a time. A day's verdict rests only on that day and those before it."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from .baseline import Baselines
from .breadth import breadth, is_spread
from .evidence import Voices
from .history import Flags, Floats, History, Indices
from .horizons import DAYS, WEEKS, compare_days, compare_weeks
from .screening import screen
from .series import BASELINE_DAYS, LOOKBACK_DAYS, QUIET_DAYS, SLOW_BASELINE_DAYS, WARM_UP_DAYS, Rise, Series
from .significance import Comparison, strength
from .sums import Sums
from .thresholds import CONTINUING, SLOWLY_CONTINUING, Rules, Thresholds

_LEAST_RATIO = 1.5
_SLOW_QUIET_DAYS = 28


Recount = Callable[[Series, int, int, tuple[str, ...]], Voices]
"""For a series between two days, in some sources."""


class _Candidate(NamedTuple):
    row: int
    scope: list[int]
    """The streams."""
    width: int
    window: Comparison
    needed: float
    least: int
    slow: bool


class Detector:
    """`known` are the rises that were found before `first`, the ordinal of the first day to be judged."""

    def __init__(
        self,
        history: History,
        rules: Rules,
        first: int,
        known: Iterable[Rise] = (),
        recount: Recount | None = None,
    ) -> None:
        self._history = history
        self._rules = rules
        self._recount = recount
        self._baselines = Baselines(history, rules.groups)
        self._sums = [Sums(history, stream) for stream in history.streams]
        self._last_rise = np.full(len(history.series), -SLOW_BASELINE_DAYS)
        for rise in known:
            self._remember(rise)

        self._first_post = min(
            (stream.volume[0].astype(bool).argmax() for stream in history.streams), default=0
        )
        shape = len(history.streams), history.days
        self._warm = np.array([stream.warm_days() for stream in history.streams], bool).reshape(shape)
        self._warm[:, : first - history.origin] = False
        quiet = np.array([sums.quiet for sums in self._sums], bool).reshape(shape)
        self._with_weeks = (self._warm & quiet).any(0)
        warm = zip(history.streams, self._warm, strict=True)
        cells = [np.array([s.day, s.series])[:, on[s.day]] for s, on in warm]
        self._days, self._rows = np.hstack([np.empty((2, 0), np.intp), *cells])
        tested = np.bincount(self._days, ~history.is_class[history.drug_of[self._rows]], history.days)
        self._thresholds = Thresholds(history, rules, tested.astype(float), self._with_weeks)

    def rises(self) -> Iterator[Rise]:
        """In order of their last days."""
        history, rules, size = self._history, self._rules, len(self._history.series) or 1
        days, rows = np.divmod(np.unique(self._days * size + self._rows), size)
        # A slow rise across all drugs would sooner be a change in who writes than in the medicines.
        weekly = self._with_weeks[days] & (rows >= history.concepts)
        fast = screen(self._sums, rows, days, self._thresholds.fast, DAYS, BASELINE_DAYS, rules.min_people)
        slow = np.zeros_like(weekly)
        slow[weekly] = screen(
            self._sums,
            rows[weekly],
            days[weekly],
            self._thresholds.slow,
            WEEKS,
            SLOW_BASELINE_DAYS,
            rules.min_people_if_slow,
        )
        edges = days.searchsorted(np.arange(history.days + 1))
        for day in np.flatnonzero(np.diff(edges)).tolist():
            today = slice(edges[day], edges[day + 1])
            # The screen knows nothing of rises, so a series that has had one is always tested.
            since = day - self._last_rise[rows[today]]
            by_days = rows[today][fast[today] | (since <= LOOKBACK_DAYS)]
            by_weeks = rows[today][slow[today] | (weekly[today] & (since <= SLOW_BASELINE_DAYS))]
            if len(by_days) or len(by_weeks):
                yield from self._judge(day, by_days, by_weeks)

    def _judge(self, day: int, by_days: Indices, by_weeks: Indices) -> list[Rise]:
        history, scope = self._history, np.flatnonzero(self._warm[:, day]).tolist()
        candidates = [*self._by_days(scope, day, by_days), *self._by_weeks(scope, day, by_weeks)]
        found: dict[Series, Rise] = {}
        # Narrow series come first, because a broad one alerts only for what they do not explain.
        for candidate in sorted(candidates, key=lambda each: breadth(history, self._rules.groups, each.row)):
            if history.series[candidate.row] not in found and (rise := self._confirm(candidate, day, found)):
                found[rise.series] = rise
        for rise in found.values():
            self._remember(rise)
        return list(found.values())

    def _remember(self, rise: Rise) -> None:
        self._baselines.exclude(rise)
        if (row := self._history.index.get(rise.series)) is not None:
            self._last_rise[row] = rise.last - self._history.origin

    def _by_days(self, scope: list[int], day: int, rows: Indices) -> Iterable[_Candidate]:
        continuing = day - self._last_rise[rows, None] <= QUIET_DAYS
        needed = np.where(continuing, CONTINUING, self._thresholds.fast(rows, np.array([day])))
        least = np.where(continuing, 2, self._rules.min_people)
        return self._best(scope, day, rows, DAYS, needed, least, slow=False) if len(rows) else ()

    def _by_weeks(self, scope: list[int], day: int, rows: Indices) -> Iterable[_Candidate]:
        # What has come since a recent rise is judged as a whole, as more of the same.
        since = day - self._last_rise[rows, None]
        continuing = since <= _SLOW_QUIET_DAYS
        for at in np.flatnonzero(continuing):  # until it has lasted as long as the time before it
            began, _ = self._baselines.rises_of(rows[at])[-1]
            continuing[at] = day - began <= min(began - self._first_post, SLOW_BASELINE_DAYS / 2)
        needed = np.where(continuing, SLOWLY_CONTINUING, self._thresholds.slow(rows, np.array([day])))
        least = np.where(continuing, 1, self._rules.min_people_if_slow)
        widths = np.where(continuing, since, WEEKS)
        return self._best(scope, day, rows, widths, needed, least, slow=True) if len(rows) else ()

    def _best(
        self,
        scope: list[int],
        day: int,
        rows: Indices,
        widths: Indices,
        needed: Floats,
        least: Indices,
        *,
        slow: bool,
    ) -> Iterator[_Candidate]:
        """Each series' most surprising window that passes, in one source or in all of them together."""
        free = day - self._baselines.last_excluded[rows, None] >= widths  # a day is in one rise at most
        observed = sum(self._sums[at].observed(rows[:, None], day + 1 - widths, day + 1) for at in scope)
        if not (enough := (observed * free >= least).any(1)).any():
            return
        rows = rows[enough]
        widths, needed, least, free = (
            each[enough] for each in np.broadcast_arrays(widths, needed, least, free)
        )
        apart = [self._compare(at, day, rows, widths, slow) for at in scope]
        scopes = [scope, *([at] for at in scope if len(scope) > 1)]
        table = Comparison(*np.array([np.sum(apart, axis=0), *apart][: len(scopes)]).swapaxes(0, 1))
        excess = table.observed - table.expected
        variance = table.expected * (1 - table.expected / np.maximum(table.posters, 1)) + table.doubt
        worth_testing = (
            free
            & (table.observed >= least)
            & (table.observed >= _LEAST_RATIO * table.expected)
            & (excess**2 > 2.2 * needed * variance)  # far laxer than the test, and far cheaper
        )
        among, place, window = worth_testing.nonzero()
        if not len(place):
            return
        strengths = strength(table.at(among, place, window))
        passing = np.flatnonzero(strengths >= needed[place, window])
        # The sources together are preferred, so that the evidence is whole.
        ranked = passing[np.lexsort((window[passing], -strengths[passing].round(6), among[passing] > 0))]
        for best in ranked[np.unique(place[ranked], return_index=True)[1]]:
            at = place[best], window[best]
            chosen = table.at(among[best], *at, None)
            limits = float(needed[at]), int(least[at])
            yield _Candidate(int(rows[at[0]]), scopes[among[best]], int(widths[at]), chosen, *limits, slow)

    def _compare(self, at: int, day: int, rows: Indices, widths: Indices, slow: bool) -> Comparison:
        """One stream's windows, by series and width."""
        history, stream, sums = self._history, self._history.streams[at], self._sums[at]
        if slow:
            return compare_weeks(history, self._baselines, stream, sums, day, rows, widths)
        observed = sums.observed(rows[:, None], day + 1 - DAYS, day + 1)
        return compare_days(history, self._baselines, stream, day, rows, observed).at(
            slice(None), widths[0] - 1
        )

    def _parts(self, candidate: _Candidate, day: int, rows: Indices) -> tuple[Floats, Floats, Flags]:
        """In the candidate's window, other series' reports and expectations, and whether they have any."""
        observed, expected, judged = np.zeros((3, len(rows)))
        for at in candidate.scope:
            compared = self._compare(at, day, rows, np.array([[candidate.width]]), candidate.slow)
            seen = self._sums[at].observed(rows, np.array(day + 1 - candidate.width), day + 1)
            observed += seen
            expected += compared.expected[:, 0]
            if candidate.slow or self._history.streams[at].watchlist_changed(day - WARM_UP_DAYS, day):
                judged += compared.observed[:, 0] < seen
        return observed, expected, judged > 0

    def _confirm(self, candidate: _Candidate, day: int, found: dict[Series, Rise]) -> Rise | None:
        history, row, width, window = self._history, candidate.row, candidate.width, candidate.window
        parts = partial(self._parts, candidate, day)
        if not is_spread(
            history, self._rules.groups, row, window, candidate.needed, candidate.least, parts, found
        ):
            return None
        series, last = history.series[row], history.origin + day
        sources = tuple(sorted(name for at in candidate.scope for name in history.streams[at].sources))
        calm = sum(self._sums[at].calm_reports(row, day + 1 - width, day + 1) for at in candidate.scope)
        worth = min(calm / float(window.observed[0]), 1)
        if self._recount:
            # Daily counts know nothing of threads, or that the same people came back the next day.
            voices = self._recount(series, last - width + 1, last, sources)
            window = window.without(max(float(window.observed[0]) - voices.people, 0))
            worth = min(worth, voices.clusters / max(voices.people, 1))
        independent = window.shrunk(worth)
        power = float(strength(independent)[0])
        if power < candidate.needed or independent.observed[0] < candidate.least:
            return None
        expected = float(window.expected[0])
        since = int(day - self._baselines.last_excluded[row])
        if width < since <= QUIET_DAYS and self._last_rise[row] == day - since:
            width = since  # an episode has no holes
            expected = float(self._parts(candidate._replace(width=width), day, np.array([row]))[1][0])
        return Rise(series, last - width + 1, last, sources, round(expected, 4), round(power, 2))


def _joined(some: list[int], others: Indices) -> Indices:
    return np.array(sorted({*some, *others.tolist()}), np.intp)
