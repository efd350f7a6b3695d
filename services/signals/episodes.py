"""Writing an alert: its evidence and figures are replaced, and its id and review are kept."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from hashlib import blake2b
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from ..store.days import UNDATED
from ..store.tables import alert_posts, alerts
from .copies import Report, in_order, roles


class Evidence:
    """An alert's posts, each with its role."""

    def __init__(self, reports: Sequence[Report]) -> None:
        self.reports = in_order(reports)
        self.roles = roles(self.reports)

    def figures(self) -> dict[str, Any]:
        counted = [report for report, role in zip(self.reports, self.roles, strict=True) if role == "counted"]
        times = [
            report.created_at
            for report, role in zip(self.reports, self.roles, strict=True)
            if report.created_at and role != "copy"
        ]
        threads = Counter(report.thread for report in counted if report.thread)
        return {
            "started_at": min(times, default=None),
            "last_at": max(times, default=None),
            "observed": len(counted),
            "posts": len(self.reports),
            "sources": sorted({report.source for report in self.reports}),
            "one_thread": max(threads.values(), default=0) > max(len(counted) / 2, 1),
        }


def save_alert(
    connection: Connection, old: Row[Any] | None, values: dict[str, Any], evidence: Evidence, now: datetime
) -> None:
    """Update `old`, or raise a new alert. `values` name its kind, dataset, drug and concept."""
    values = {**evidence.figures(), **values, "withdrawn": False}
    values["most_posts"] = max(values["posts"], old.most_posts if old else 0)
    if old:
        alert_id = old.id
        connection.execute(update(alerts).where(alerts.c.id == alert_id), values)
        connection.execute(delete(alert_posts).where(alert_posts.c.alert_id == alert_id))
    else:
        alert_id = _new_id(connection, values)
        connection.execute(insert(alerts), {**values, "id": alert_id, "raised_at": now})
    shared = {"alert_id": alert_id, "dataset": values["dataset"]}
    rows = [
        {**shared, "post_key": report.post_key, "day": report.day or UNDATED, "role": role}
        for report, role in zip(evidence.reports, evidence.roles, strict=True)
    ]
    if rows:
        connection.execute(insert(alert_posts), rows)


def withdraw(connection: Connection, alert_id: str, evidence: Evidence) -> None:
    """Keep the alert as a record, with the counts of whatever is left of its evidence."""
    figures = evidence.figures()
    left = {name: figures[name] for name in ("observed", "posts")}
    connection.execute(update(alerts).where(alerts.c.id == alert_id).values(withdrawn=True, **left))
    own = alert_posts.c.alert_id == alert_id
    kept = {report.post_key for report in evidence.reports}
    for key in set(connection.scalars(select(alert_posts.c.post_key).where(own))) - kept:
        connection.execute(delete(alert_posts).where(own, alert_posts.c.post_key == key))


def _new_id(connection: Connection, values: dict[str, Any]) -> str:
    """The same in any database that got the same posts at once."""
    name = repr([str(values.get(name)) for name in ("kind", "dataset", "drug", "concept_id", "detected_on")])
    while True:
        name = blake2b(name.encode(), digest_size=6).hexdigest()
        if connection.scalar(select(alerts.c.id).where(alerts.c.id == name)) is None:
            return name
