"""An interval's counts, step by step."""

from collections import Counter
from collections.abc import Mapping
from datetime import date, timedelta
from functools import cache

from .counting import Found, count, grouped
from .record import Step, Steps

COMMONEST = 4

_LONGEST: dict[Step, int] = {"day": 45, "week": 400, "month": 6 * 366}  # days; a longer interval goes by year


def make_trend(
    rows: list[Found], screened: Mapping[date, int], since: date | None, until: date | None
) -> Steps:
    days = [*screened, *(row.day for row in rows if row.day)]
    if not days:
        return Steps(step="day", starts=[], screened=[], serious=[], non_serious=[], reactions={})
    first, last = since or min(days), until or max(days)
    if (last - first).days > _LONGEST["month"]:  # a period that stands for "always" would be mostly empty
        first, last = min(days), max(days)
    fitting = [step for step, most in _LONGEST.items() if (last - first).days <= most]
    step: Step = fitting[0] if fitting else "year"

    @cache
    def start(day: date | None) -> date | None:
        return day and _start(day, step)

    starts = _starts(first, last, step)
    volumes: Counter[date | None] = Counter()
    for day, posts in screened.items():
        volumes[start(day)] += posts

    def by_step(found: list[Found]) -> list[list[Found]]:
        groups = grouped(found, lambda row: start(row.day))
        return [groups.get(day, []) for day in starts]

    totals = [count(found) for found in by_step(rows)]
    terms = grouped(rows, lambda row: row.coding.pt or row.concept or "")
    commonest = sorted(filter(None, terms), key=lambda term: (-count(terms[term]).total, term))[:COMMONEST]
    return Steps(
        step=step,
        starts=starts,
        screened=[volumes[day] for day in starts],
        serious=[total.serious for total in totals],
        non_serious=[total.non_serious for total in totals],
        reactions={term: [count(found).total for found in by_step(terms[term])] for term in commonest},
    )


def _start(day: date, step: Step) -> date:
    if step == "week":
        return day - timedelta(day.weekday())
    if step == "day":
        return day
    return day.replace(day=1) if step == "month" else date(day.year, 1, 1)


def _starts(first: date, last: date, step: Step) -> list[date]:
    if step == "year":
        return [date(year, 1, 1) for year in range(first.year, last.year + 1)]
    return sorted({_start(first + timedelta(days), step) for days in range((last - first).days + 1)})
