"""Judges changed days again, in order, and makes each episode of rises one alert."""

from bisect import bisect
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, date, datetime, time
from functools import partial
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select

from ..store.days import UNDATED
from ..store.engines import chunks
from ..store.places import during
from ..store.tables import alerts, daily_volumes, findings, pair_totals, post_flags, posts, rises
from .coverage import read_changes
from .detector import Detector
from .episodes import record, reopening, save_alert, withdraw
from .evidence import Evidence, Report, Voices, read_reports
from .loading import drugs_in, load_history, read_rises, read_sources
from .series import (
    ALL_DRUGS,
    BASELINE_DAYS,
    QUIET_DAYS,
    SITUATION_PREFIX,
    SLOW_LOOKBACK_DAYS,
    Rise,
    Series,
    to_date,
)
from .thresholds import Rules

_GREAT_GROWTH = 2  # times the people that a dismissal was about, and as many more as make a spike
_MOST_DAYS_AT_ONCE = 366


class Spikes:
    """One dataset's spikes, inside one transaction."""

    def __init__(self, connection: Connection, dataset: str, rules: Rules, now: datetime) -> None:
        self._connection = connection
        self._dataset = dataset
        self._rules = rules
        self._now = now

    def update(self, days: Collection[date]) -> None:
        """Bring the alerts in line with the counts, which have changed on these days."""
        changed = sorted(day.toordinal() for day in days if day != UNDATED)
        if not changed:
            return
        connection, dataset, since = self._connection, self._dataset, to_date(changed[0])
        volume = daily_volumes.c
        posted = select(volume.day).where(
            volume.drug == ALL_DRUGS, volume.dataset == dataset, volume.day >= since
        )
        waiting = sorted({*changed, *(day.toordinal() for day in connection.scalars(posted.distinct()))})
        causes, reach = list(changed), self._reach(changed)
        touched: set[Series] = set()
        while stale := [day for day in waiting if _any_between(causes, day - reach, day)]:
            last = stale[bisect(stale, stale[0] + _MOST_DAYS_AT_ONCE) - 1]
            different = self._judge(stale[0], last)
            touched.update(rise.series for rise in different)
            # A rise is kept out of later baselines, so one that comes or goes has a reach of its own.
            causes = sorted({*causes, *(rise.last for rise in different)})
            waiting = waiting[bisect(waiting, last) :]
        # The evidence may have changed where no verdict has, even that of an alert that is withdrawn.
        recent = select(alerts).where(alerts.c.dataset == dataset, alerts.c.last_day >= since)
        for alert in connection.execute(recent):
            if _any_between(changed, alert.first_day.toordinal(), alert.last_day.toordinal()):
                touched.add(Series(alert.drug, alert.concept_id))
        for series in sorted(touched):
            self._update_alerts(series)

    def _reach(self, changed: Sequence[int]) -> int:
        """For how many days after these a verdict may rest on them."""
        years = {day // _MOST_DAYS_AT_ONCE * _MOST_DAYS_AT_ONCE for day in changed}
        spans = ((first, first + _MOST_DAYS_AT_ONCE + SLOW_LOOKBACK_DAYS) for first in years)
        return max(read_sources(self._connection, self._dataset, *span).lookback for span in spans)

    def _judge(self, first: int, last: int) -> set[Rise]:
        """Replace the rises that end on these days, and return those that came or went."""
        history = load_history(self._connection, self._dataset, first, last)
        near = rises.c.last_day.between(to_date(history.origin), to_date(last))
        stored = read_rises(self._connection, self._dataset, near)
        known = (rise for rise in stored if rise.last < first)
        found = list(Detector(history, self._rules, first, known, self._recount).rises())
        different = set(found) ^ {rise for rise in stored if rise.last >= first}
        if different:
            judged = rises.c.dataset == self._dataset, rises.c.last_day.between(to_date(first), to_date(last))
            self._connection.execute(delete(rises).where(*judged))
            for chunk in chunks(found):
                self._connection.execute(insert(rises), [self._row(rise) for rise in chunk])
        return different

    def _row(self, rise: Rise) -> dict[str, Any]:
        days = {"first_day": to_date(rise.first), "last_day": to_date(rise.last)}
        figures = {"sources": rise.sources, "expected": rise.expected, "strength": rise.strength}
        return {"dataset": self._dataset, **rise.series._asdict(), **days, **figures}

    def _recount(self, series: Series, first: int, last: int, sources: tuple[str, ...]) -> Voices:
        wanted = set(sources)
        return Evidence(each for each in self._reports(series, first, last) if each.source in wanted).voices()

    def _reports(self, series: Series, first: int, last: int) -> list[Report]:
        if series.is_situation:
            table, told = post_flags, post_flags.c.kind == series.concept_id.removeprefix(SITUATION_PREFIX)
        else:
            concepts = self._rules.groups.get(series.concept_id, [series.concept_id])
            table, told = findings, findings.c.concept_id.in_(concepts)
        start, end = (
            datetime.combine(to_date(first), time.min, UTC),
            datetime.combine(to_date(last), time.max, UTC),
        )
        keys = select(table.c.post_key).where(
            told, table.c.counted, table.c.in_trends, *during(table, start, end)
        )
        if series.drug != ALL_DRUGS:
            keys = keys.where(table.c.drug.in_(drugs_in(self._connection, series.drug)))
        keys = keys.where(table.c.dataset.concat("") == self._dataset)  # in a form that no index answers
        return read_reports(self._connection, posts.c.key.in_(keys))

    def _update_alerts(self, series: Series) -> None:
        connection = self._connection
        identity = {"dataset": self._dataset, **series._asdict()}
        own = select(alerts).filter_by(kind="spike", **identity)
        # When episodes merge, the alert that somebody has acted on is the one that lives on.
        unmatched = sorted(
            connection.execute(own),
            key=lambda old: (old.review == "open", old.withdrawn, old.raised_at, old.first_day),
        )
        name = connection.scalar(select(pair_totals.c.concept).filter_by(**identity | {"drug": ALL_DRUGS}))
        of_series = rises.c.drug == series.drug, rises.c.concept_id == series.concept_id
        episodes = _episodes(read_rises(connection, self._dataset, *of_series))
        matches = {}
        for slack in (0, QUIET_DAYS):
            for number, episode in enumerate(episodes):
                near = filter(
                    partial(_overlaps, episode[0].first - slack, episode[-1].last + slack), unmatched
                )
                if number not in matches and (old := next(near, None)):
                    matches[number] = old
                    unmatched.remove(old)
        for number, episode in enumerate(episodes):
            # There are none if they were erased a moment ago, and then the day is queued again.
            if (evidence := self._evidence(series, episode)).reports:
                values = {"kind": "spike", **identity, "concept": name, **self._figures(episode)}
                if old := matches.get(number):
                    values |= self._after_growth(old, evidence)
                save_alert(connection, old, values, evidence, self._now)
        for old in unmatched:
            merged = any(_overlaps(episode[0].first, episode[-1].last, old) for episode in episodes)
            left = self._reports(series, old.first_day.toordinal(), old.last_day.toordinal())
            because = "It has become part of a longer rise, which has its own alert." if merged else None
            withdraw(connection, old, Evidence(left), because)

    def _evidence(self, series: Series, episode: list[Rise]) -> Evidence:
        sources: dict[date, frozenset[str]] = {}
        for rise in episode:
            sources |= dict.fromkeys(map(to_date, range(rise.first, rise.last + 1)), frozenset(rise.sources))
        reports = self._reports(series, episode[0].first, episode[-1].last)
        return Evidence(each for each in reports if each.day and each.source in sources.get(each.day, ()))

    def _after_growth(self, old: Row[Any], evidence: Evidence) -> dict[str, Any]:
        """A dismissal was about the people who had reported by then."""
        then, now = old.reviewed_people or 0, evidence.figures()["observed"]
        if old.review != "dismissed" or now < max(_GREAT_GROWTH * then, then + self._rules.min_people):
            return {}
        why = f"It has grown from {then} to {now} people since it was dismissed."
        newest = next(each for each in reversed(evidence.reports) if evidence.roles[each.key] == "counted")
        record(self._connection, old, "reopen", "open", why, newest.key)
        return reopening(old)

    def _figures(self, episode: list[Rise]) -> dict[str, Any]:
        span = to_date(episode[0].first - BASELINE_DAYS), to_date(episode[-1].last)
        sources = {source for rise in episode for source in rise.sources}
        changes = read_changes(self._connection, self._dataset, *span)
        return {
            "first_day": to_date(episode[0].first),
            "last_day": to_date(episode[-1].last),
            "detected_on": to_date(episode[0].last),
            "expected": round(sum(rise.expected for rise in episode), 3),
            "strength": max(rise.strength for rise in episode),
            "changes": sorted({f"{c.what} changed on {c.day}" for c in changes if c.source in sources}),
        }


def _any_between(days: Sequence[int], first: int, last: int) -> bool:
    return bisect(days, last) > bisect(days, first - 1)


def _episodes(ordered: Iterable[Rise]) -> list[list[Rise]]:
    episodes: list[list[Rise]] = []
    for rise in ordered:
        if episodes and rise.first - episodes[-1][-1].last <= QUIET_DAYS:
            episodes[-1].append(rise)
        else:
            episodes.append([rise])
    return episodes


def _overlaps(first: int, last: int, alert: Row[Any]) -> bool:
    return bool(alert.first_day.toordinal() <= last and first <= alert.last_day.toordinal())
