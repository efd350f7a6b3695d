"""Writing an alert: its evidence and figures are replaced, and its id and review are kept."""

from collections.abc import Collection, Mapping
from datetime import datetime
from hashlib import blake2b
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from ..review import audit
from ..store.days import UNDATED
from ..store.engines import among, insert_rows
from ..store.tables import alert_posts, alerts
from .alerts import title_of
from .evidence import Evidence, Role

SYSTEM = "sidestream"
"""The actor and the reviewer of what no person did."""


def reopening(old: Row[Any]) -> dict[str, Any]:
    """The values that put an alert before the reviewers again, and have it sent again."""
    unreviewed = dict.fromkeys(("reviewer", "reason", "reviewed_at", "reviewed_people"))
    return {**unreviewed, "review": "open", "revision": old.revision + 1, "episode": old.episode + 1}


def save_alert(
    connection: Connection, old: Row[Any] | None, values: dict[str, Any], evidence: Evidence, now: datetime
) -> str:
    """Update `old`, or raise a new alert, and return its id. `values` say what it is about."""
    values = {**evidence.figures(), **values, "withdrawn": False, "withdrawn_because": None}
    values["most_posts"] = max(values["posts"], old.most_posts if old else 0)
    if old is None:
        alert_id = _new_id(connection, values)
        connection.execute(insert(alerts), {**values, "id": alert_id, "raised_at": now})
        add_evidence(connection, alert_id, values["dataset"], evidence)
        return alert_id
    if old.withdrawn or values["observed"] > old.observed:
        values["revision"] = old.revision + 1  # a decision that is being made on less must not close it
    if old.withdrawn and "episode" not in values:
        record(
            connection, old, "restore", old.review, "It holds again, now that its posts have been recounted."
        )
    update_alert(connection, old.id, values)
    _replace_evidence(connection, old, evidence)
    return str(old.id)


def update_alert(connection: Connection, alert_id: str, values: Mapping[str, Any]) -> None:
    connection.execute(update(alerts).where(alerts.c.id == alert_id), values)


def withdraw(connection: Connection, old: Row[Any], evidence: Evidence, because: str | None = None) -> None:
    """Keep the alert as a record, with the figures and dates of whatever is left of its evidence."""
    linked = _replace_evidence(connection, old, evidence)
    values = {**evidence.figures(), "withdrawn": True, "strength": None, "detected_on": None}
    if not old.withdrawn:
        because = because or _why(
            old.posts - len(linked), len(linked - evidence.roles.keys()), len(evidence.reports)
        )
        values.update(withdrawn_because=because, revision=old.revision + 1)
        record(connection, old, "withdraw", "withdrawn", because)
    update_alert(connection, old.id, values | {"most_posts": max(old.most_posts, values["posts"])})


def add_evidence(
    connection: Connection, alert_id: str, dataset: str, evidence: Evidence, known: Collection[str] = ()
) -> None:
    shared = {"alert_id": alert_id, "dataset": dataset}
    rows = [
        {**shared, "post_key": report.key, "day": report.day or UNDATED, "role": evidence.roles[report.key]}
        for report in evidence.reports
        if report.key not in known
    ]
    insert_rows(connection, alert_posts, rows)


def record(
    connection: Connection, alert: Row[Any], action: str, state: str, why: str, post_key: str | None = None
) -> None:
    """Add what the system did to the alert's history. `why` holds no post's words or date."""
    title = title_of(alert.kind, alert.drug, alert.concept)
    audit.record(
        connection,
        SYSTEM,
        action,
        dataset=alert.dataset,
        alert_id=alert.id,
        post_key=post_key,
        before={"alert": title, "review": "withdrawn" if alert.withdrawn else alert.review},
        after={"alert": title, "review": state, "why": why},
    )


def _replace_evidence(connection: Connection, old: Row[Any], evidence: Evidence) -> set[str]:
    """Write only what differs, and return the posts that were behind it until now."""
    link = alert_posts.c
    own = link.alert_id == old.id
    linked: dict[str, Role] = dict(connection.execute(select(link.post_key, link.role).where(own)).all())
    different: dict[Role | None, list[str]] = {}
    for key, role in linked.items():
        if evidence.roles.get(key) != role:
            different.setdefault(evidence.roles.get(key), []).append(key)
    for new_role, keys in different.items():
        change = update(alert_posts).values(role=new_role) if new_role else delete(alert_posts)
        connection.execute(change.where(own, among(connection, link.post_key, keys)))
    add_evidence(connection, old.id, old.dataset, evidence, linked)
    return set(linked)


def _why(erased: int, ruled_out: int, left: int) -> str:
    fates = " or ".join(fate for fate, count in (("erased", erased), ("ruled out", ruled_out)) if count > 0)
    if not fates:
        return "Its days were counted again, with other posts or other rules, and show no rise."
    return (
        f"Some of its posts were {fates}, and the rest are no rise." if left else f"Its posts were {fates}."
    )


def _new_id(connection: Connection, values: dict[str, Any]) -> str:
    """The same in any database that got the same posts at once."""
    name = repr([str(values.get(name)) for name in ("kind", "dataset", "drug", "concept_id", "detected_on")])
    while True:
        name = blake2b(name.encode(), digest_size=6).hexdigest()
        if connection.scalar(select(alerts.c.id).where(alerts.c.id == name)) is None:
            return name
