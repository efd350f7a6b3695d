"""Judges changed days again, in order, and makes each episode of rises one alert."""

from collections.abc import Collection, Iterable
from datetime import date, datetime
from functools import partial
from itertools import takewhile
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select

from ..store.days import UNDATED
from ..store.engines import chunks
from ..store.tables import alert_posts, alerts, findings, pair_totals, rises
from .copies import Report, count_people
from .counting import FINDINGS_WITH_POSTS, REPORT_COLUMNS
from .coverage import read_changes
from .detector import Detector, Rules
from .episodes import Evidence, save_alert, withdraw
from .history import load_history, read_rises
from .series import ALL_DRUGS, BASELINE_DAYS, LOOKBACK_DAYS, QUIET_DAYS, Rise, Series, to_date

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
        changed = {day.toordinal() for day in days if day != UNDATED}
        if not changed:
            return
        stale = _reach(changed)
        touched: set[Series] = set()
        while stale:
            first = min(stale)
            run = list(takewhile(stale.__contains__, range(first, first + _MOST_DAYS_AT_ONCE)))
            different = self._judge(first, run[-1])
            touched.update(rise.series for rise in different)
            # A rise is kept out of later baselines, so one that comes or goes has a reach of its own.
            stale = {day for day in stale | _reach({rise.last for rise in different}) if day > run[-1]}
        since = read_rises(self._connection, self._dataset, rises.c.last_day >= to_date(min(changed)))
        touched.update(
            rise.series for rise in since if not changed.isdisjoint(range(rise.first, rise.last + 1))
        )
        for series in sorted(touched):
            self._update_alerts(series)

    def _judge(self, first: int, last: int) -> set[Rise]:
        """Replace the rises that end on these days, and return those that came or went."""
        last = min(last, date.max.toordinal())
        history = load_history(self._connection, self._dataset, first, last)
        near = rises.c.last_day.between(to_date(history.origin), to_date(last))
        stored = read_rises(self._connection, self._dataset, near)
        detector = Detector(history, self._rules, (r for r in stored if r.last < first), self._recount)
        active = {history.origin + day for stream in history.streams for day in set(stream.day.tolist())}
        found = [rise for day in sorted(active) if day >= first for rise in detector.judge(day)]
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

    def _recount(self, series: Series, first: int, last: int, sources: tuple[str, ...]) -> int:
        return count_people(self._reports(series, *_within(first, last, sources)))

    def _reports(self, series: Series, *conditions: ColumnElement[bool]) -> list[Report]:
        found = findings.c
        concepts = self._rules.groups.get(series.concept_id, [series.concept_id])
        query = (
            select(*REPORT_COLUMNS)
            .select_from(FINDINGS_WITH_POSTS)
            .where(found.concept_id.in_(concepts), found.counted, found.in_trends)
            .where(found.dataset == self._dataset, *conditions)
        )
        if series.drug != ALL_DRUGS:
            query = query.where(found.drug == series.drug)
        return list({row.post_key: Report(*row) for row in self._connection.execute(query)}.values())

    def _update_alerts(self, series: Series) -> None:
        connection = self._connection
        identity = {"dataset": self._dataset, **series._asdict()}
        own = select(alerts).filter_by(kind="spike", **identity)
        # When episodes merge, the alert that somebody has acted on is the one that lives on.
        unmatched = sorted(
            connection.execute(own),
            key=lambda old: (old.review == "open", old.withdrawn, -old.notified_episode, old.detected_on),
        )
        name = connection.scalar(select(pair_totals.c.concept).filter_by(**identity))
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
            reports = [
                report
                for rise in episode
                for report in self._reports(series, *_within(rise.first, rise.last, rise.sources))
            ]
            if reports:  # none if they were erased a moment ago, and then the day is queued again
                values = {"kind": "spike", **identity, "concept": name, **self._figures(episode)}
                save_alert(connection, matches.get(number), values, Evidence(reports), self._now)
        for old in unmatched:
            keys = select(alert_posts.c.post_key).where(alert_posts.c.alert_id == old.id)
            withdraw(connection, old.id, Evidence(self._reports(series, findings.c.post_key.in_(keys))))

    def _figures(self, episode: list[Rise]) -> dict[str, Any]:
        span = to_date(episode[0].first - BASELINE_DAYS), to_date(episode[-1].last)
        sources = {source for rise in episode for source in rise.sources}
        changes = read_changes(self._connection, self._dataset, *span)
        return {
            "detected_on": to_date(episode[0].last),
            "expected": round(sum(rise.expected for rise in episode), 3),
            "strength": max(rise.strength for rise in episode),
            "changes": sorted({f"{c.what} changed on {c.day}" for c in changes if c.source in sources}),
        }


def _reach(days: Iterable[int]) -> set[int]:
    """The days whose verdict may rest on these."""
    return {later for day in days for later in range(day, day + LOOKBACK_DAYS + 1)}


def _within(first: int, last: int, sources: Iterable[str]) -> list[ColumnElement[bool]]:
    start = datetime.combine(to_date(first), datetime.min.time())
    end = datetime.combine(to_date(last), datetime.max.time())
    return [findings.c.created_at.between(start, end), findings.c.source.in_(sources)]


def _episodes(ordered: Iterable[Rise]) -> list[list[Rise]]:
    episodes: list[list[Rise]] = []
    for rise in ordered:
        if episodes and rise.first - episodes[-1][-1].last <= QUIET_DAYS:
            episodes[-1].append(rise)
        else:
            episodes.append([rise])
    return episodes


def _overlaps(first: int, last: int, alert: Row[Any]) -> bool:
    return bool(alert.started_at.toordinal() <= last and first <= alert.last_at.toordinal())
