"""The posts behind an alert, and what they add up to."""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import UTC, date, datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from ..store.tables import copies, posts

Role = Literal["counted", "same_author", "copy"]

_END_OF_TIME = datetime.max.replace(tzinfo=UTC)


class Report(NamedTuple):
    key: str
    source: str
    day: date | None
    created_at: datetime | None
    author: str | None
    thread: str | None
    echo: bool | None
    """None for a text of its own, False for a copy, and True for a few words that another just wrote."""


class Voices(NamedTuple):
    """How many independent reports there are."""

    people: int
    """Without echoes, and with the largest thread as one."""
    clusters: int
    """With every thread as one."""


def read_reports(connection: Connection, which: ColumnElement[bool]) -> list[Report]:
    """The posts that meet a condition on `posts`."""
    query = select(*posts.c[Report._fields[:-1]], copies.c.echo).outerjoin(
        copies, copies.c.post_key == posts.c.key
    )
    return [Report._make(row) for row in connection.execute(query.where(which))]


class Evidence:
    """Posts, each with its role. Those `counted` are the people of `figures.counts`, by their first posts.

    `heard` are authors who have been counted already.
    """

    def __init__(self, reports: Iterable[Report], heard: Collection[str] = ()) -> None:
        self.reports = sorted(reports, key=lambda report: (report.created_at or _END_OF_TIME, report.key))
        self.roles: dict[str, Role] = {}
        people = set(heard)
        for report in self.reports:
            person = report.author or report.key
            if report.echo is False:
                self.roles[report.key] = "copy"
            else:
                self.roles[report.key] = "same_author" if person in people else "counted"
                people.add(person)
        self._counted = [report for report in self.reports if self.roles[report.key] == "counted"]

    def figures(self) -> dict[str, Any]:
        times = [
            report.created_at for report in self.reports if report.created_at and report.echo is not False
        ]
        threads = Counter(report.thread for report in self._counted if report.thread)
        return {
            "started_at": min(times, default=None),
            "last_at": max(times, default=None),
            "observed": len(self._counted),
            "posts": len(self.reports),
            "sources": sorted({report.source for report in self.reports}),
            "one_thread": max(threads.values(), default=0) > max(len(self._counted) / 2, 1),
        }

    def voices(self) -> Voices:
        clusters = Counter(report.thread or report.key for report in self._counted if not report.echo)
        return Voices(clusters.total() - max(clusters.values(), default=1) + 1, len(clusters))
