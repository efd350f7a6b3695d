"""What there is to tell. A notice has a line and a link, and never a post's words."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, exists, select

from ...config import Settings
from ...models.records import CRITERIA
from ..cases.endings import is_ended
from ..cases.listing import open_cases
from ..signals.alerts import MAY_NOTIFY, Alert, read_alerts
from ..signals.watching import read_watches
from ..store.engines import among
from ..store.erasure import DEMO
from ..store.health import SILENCE, read_sources
from ..store.places import during
from ..store.tables import alerts, changed_posts, copies, findings, post_flags
from .recipients import Topic

CASE_WARNING = timedelta(days=3)

# A drug's name can be an archive's own field, so it must not be able to ping a channel or make a link.
_NOT_IN_A_NAME = re.compile(r"[^\w ,'()/+%-]|_|(?<=/)/")
_MARKUP = re.compile(r"[][<>@]")
_LONGEST_NAME = 160


class Notice(NamedTuple):
    subject: str
    """What it is about. A recipient hears of each subject once."""
    topic: Topic
    drugs: list[str]
    line: str
    link: str
    at: datetime
    """Of its newest evidence."""
    alert: Alert | None = None


def alert_notices(connection: Connection, settings: Settings, since: datetime) -> Iterator[Notice]:
    """One for each episode of an open alert."""
    for alert in read_alerts(connection, MAY_NOTIFY, alerts.c.last_at > since):
        assert alert.last_at is not None
        yield Notice(
            f"alert:{alert.id}-{alert.episode}",
            "rises" if alert.kind == "spike" else "serious",
            [alert.drug] if alert.drug else [],
            summary(alert, _plain(alert.title)),
            alert.link(settings.public_url),
            alert.last_at,
            alert,
        )


def people_notices(
    connection: Connection, settings: Settings, since: datetime, now: datetime
) -> list[Notice]:
    """People hear of a serious post once, however many alerts it raises."""
    site = settings.public_url.rstrip("/")
    rises = (notice for notice in alert_notices(connection, settings, since) if notice.topic == "rises")
    serious = _serious_posts(connection, settings, site, since)
    return [*serious, *rises, *_cases(connection, site, now), *_silent_sources(connection, site, now)]


def summary(alert: Alert, title: str) -> str:
    people = f"{alert.observed} {'person' if alert.observed == 1 else 'people'}"
    note = f" No evidence was kept of {alert.posts_withheld} of its posts." if alert.posts_withheld else ""
    if alert.kind == "serious":
        return f"Serious report: {title}, from {people}.{note}"
    return f"Spike: {title}, from {people} where {alert.expected:.1f} were expected.{note}"


def _serious_posts(
    connection: Connection, settings: Settings, site: str, since: datetime
) -> Iterator[Notice]:
    flag, found = post_flags.c, findings.c
    uncounted = exists().where(changed_posts.c.key == flag.post_key, ~changed_posts.c.in_counts)
    query = select(flag.post_key, flag.drug, flag.kind, flag.created_at).where(
        flag.kind.in_(CRITERIA),
        *during(post_flags, since, None),
        flag.counted,
        flag.dataset != DEMO,
        ~is_ended(flag.post_key),
        ~uncounted,  # it may prove to be a copy
        ~exists().where(copies.c.post_key == flag.post_key),
    )
    watches, by_post = read_watches(connection, settings.models), defaultdict(list)
    for row in connection.execute(query.order_by(flag.place)).all():
        if not row.drug or watches(row.drug):
            by_post[row.post_key].append(row)
    reactions = defaultdict(set)
    told = select(*found["post_key", "concept", "serious", "counted"]).where(
        among(connection, found.post_key, by_post)
    )
    for key, concept, serious, counted in connection.execute(told):
        if concept and serious and counted:
            reactions[key].add(_plain(concept))
    for key, rows in by_post.items():
        drugs = sorted({row.drug for row in rows} - {""})
        criteria = ", ".join(
            kind.replace("_", " ") for kind in CRITERIA if any(row.kind == kind for row in rows)
        )
        what = ", ".join(sorted(reactions[key])) or "an event"
        line = f"Serious post: {what} with {', '.join(map(_plain, drugs)) or 'no suspect drug'} ({criteria})."
        yield Notice(f"post:{key}", "serious", drugs, line, f"{site}/inbox/{key}", rows[0].created_at)


def _cases(connection: Connection, site: str, now: datetime) -> Iterator[Notice]:
    """Each is told twice: when it is nearly due, and when it is overdue."""
    for case in open_cases(connection, (now + CASE_WARNING).date()):
        if case.dataset != DEMO:
            late = case.due < now.date()
            drugs = ", ".join(map(_plain, case.drugs)) or "no suspect drug"
            about = f"{'Serious case' if case.serious else 'Case'} {case.id} ({drugs})"
            line = f"{about} {'is overdue: it was' if late else 'is'} due on {case.due}."
            subject = f"case:{case.id}:{case.due}:{'overdue' if late else 'due'}"
            yield Notice(subject, "cases", case.drugs, line, f"{site}/cases/{case.id}", now)


def _silent_sources(connection: Connection, site: str, now: datetime) -> Iterator[Notice]:
    for source in read_sources(connection, now):
        # One that has only just been started, or whose first try failed, is given its ten minutes.
        if source.silent_since and now - source.silent_since >= SILENCE:
            since = f"{source.silent_since:%Y-%m-%d %H:%M} UTC"
            cause = _MARKUP.sub(" ", source.cause or "")  # it can quote the service
            line = f"Nothing has come from {source.source} since {since}. {cause} {source.remedy}"
            yield Notice(f"source:{source.source}:{since}", "sources", [], line, f"{site}/", now)


def _plain(name: str) -> str:
    return _NOT_IN_A_NAME.sub(" ", name)[:_LONGEST_NAME].strip()
