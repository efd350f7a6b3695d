"""One report of a serious event is enough: each drug and concept has one alert, which new reports reopen."""

from collections.abc import Collection
from datetime import date, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, select

from ..store.days import UNDATED
from ..store.tables import alert_posts, alerts, findings
from .copies import Report
from .counting import FINDINGS_WITH_POSTS, REPORT_COLUMNS
from .episodes import Evidence, save_alert, withdraw
from .series import QUIET_DAYS

_REOPENED = {"review": "open", "reviewer": None, "reason": None, "reviewed_at": None}


def update_serious(connection: Connection, dataset: str, days: Collection[date], now: datetime) -> None:
    """Bring a dataset's serious alerts in line with its findings, which have changed on these days.

    It leans to recall: undated posts, assumed drugs and reactions without a concept all count.
    """
    found = findings.c
    serious = found.counted, found.serious, found.dataset == dataset
    reported: dict[tuple[str, str], dict[str, date]] = {}
    for drug, concept, key, day in connection.execute(
        select(*found["drug", "concept_id", "post_key", "day"]).where(*serious)
    ):
        reported.setdefault((drug, concept or ""), {})[key] = day or UNDATED
    own = select(alerts).where(alerts.c.kind == "serious", alerts.c.dataset == dataset)
    standing = {(row.drug, row.concept_id): row for row in connection.execute(own)}
    changed = set(days)

    for pair in sorted(reported.keys() | standing.keys()):
        old, posts = standing.get(pair), reported.get(pair, {})
        if old and old.posts == len(posts) and changed.isdisjoint(posts.values()):
            continue
        if old and not posts:
            withdraw(connection, old.id, Evidence([]))
            continue
        drug, concept = pair
        query = select(found.concept, *REPORT_COLUMNS).select_from(FINDINGS_WITH_POSTS)
        rows = connection.execute(
            query.where(*serious, found.drug == drug, found.concept_id == (concept or None))
        ).all()
        if not rows:  # erased a moment ago, and then the day is queued again
            continue
        evidence = Evidence(list({row.post_key: Report(*row[1:]) for row in rows}.values()))
        values: dict[str, Any] = {"kind": "serious", "dataset": dataset, "drug": drug, "concept_id": concept}
        values.update(
            concept=rows[0].concept, changes=[], **_reopening(connection, old, evidence) if old else {}
        )
        save_alert(connection, old, values, evidence, now)


def _reopening(connection: Connection, old: Row[Any], evidence: Evidence) -> dict[str, Any]:
    """What a report that the reviewer has not seen changes. A copy of an old one is no news."""
    known = set(connection.scalars(select(alert_posts.c.post_key).where(alert_posts.c.alert_id == old.id)))
    news = [
        report.created_at
        for report, role in zip(evidence.reports, evidence.roles, strict=True)
        if report.post_key not in known and role != "copy"
    ]
    if not news:
        return {}
    # A decision that is being made on the older evidence must not close the alert unseen.
    changes: dict[str, Any] = {**_REOPENED, "revision": old.revision + 1}
    quiet = timedelta(QUIET_DAYS)
    after_a_lull = any(time and old.last_at and time - old.last_at > quiet for time in news)
    if old.review != "open" or old.withdrawn or after_a_lull:
        changes.update(episode=old.episode + 1, failed_attempts=0, next_attempt_at=None)
    return changes
