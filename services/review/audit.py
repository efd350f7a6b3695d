"""The audit trail. This module adds entries and reads them; nothing changes or removes one."""

import getpass
from datetime import UTC, date, datetime, time
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, RowMapping, case, exists, insert, or_, select

from ..store.documents import by_post
from ..store.tables import account_states, alerts, audit, post_drugs, posts

State = dict[str, Any]

_SIDES = ("before", "after")


class Entry(Struct, kw_only=True):
    """One thing that somebody did."""

    id: int
    at: datetime
    actor: str
    action: str
    post_key: str | None
    alert_id: str | None
    before: State | None
    after: State | None
    phrase: str | None
    note: str | None
    erased: bool
    """Its post has been erased, and with it `before`, `after`, `phrase` and `note`."""
    drug: str | None = None
    """The drugs that it concerns, with commas between."""
    concept: str | None = None


def record(
    connection: Connection,
    actor: str,
    action: str,
    *,
    dataset: str = "",
    post_key: str | None = None,
    alert_id: str | None = None,
    before: State | None = None,
    after: State | None = None,
    phrase: str | None = None,
    note: str | None = None,
) -> None:
    """Call it in the transaction that makes the change. A post's words go only in `phrase` and `note`."""
    connection.execute(
        insert(audit).values(
            at=datetime.now(UTC),
            actor=actor,
            action=action,
            dataset=dataset,
            post_key=post_key,
            alert_id=alert_id,
            before=before,
            after=after,
            phrase=phrase or None,
            note=note or None,
        )
    )


def read_trail(
    connection: Connection,
    *,
    post_keys: list[str] | None = None,
    alert_id: str | None = None,
    before_id: int | None = None,
    limit: int | None = None,
    actor: str | None = None,
    action: str | None = None,
    drug: str | None = None,
    concept: str | None = None,
    since: date | None = None,
    until: date | None = None,
) -> list[Entry]:
    """The newest entries first. `drug` is a generic name, and `concept` an id or a name."""
    erased = audit.c.post_key.is_not(None) & posts.c.key.is_(None)
    hidden = exists().where(account_states.c.author == posts.c.author, account_states.c.hidden)
    words = [case((~hidden, audit.c[name])).label(name) for name in ("phrase", "note")]
    query = (
        select(*audit.c["id", "at", "actor", "action", "post_key", "alert_id", *_SIDES], *words)
        .add_columns(erased.label("erased"))
        .add_columns(alerts.c.drug, alerts.c.concept)
        .outerjoin(posts, posts.c.key == audit.c.post_key)
        .outerjoin(alerts, alerts.c.id == audit.c.alert_id)
    )
    for name, wanted in {"alert_id": alert_id, "actor": actor, "action": action}.items():
        if wanted:
            query = query.where(audit.c[name] == wanted)
    if post_keys is not None:
        query = query.where(audit.c.post_key.in_(post_keys))
    if before_id is not None:
        query = query.where(audit.c.id < before_id)
    if since:
        query = query.where(audit.c.at >= datetime.combine(since, time.min, UTC))
    if until:
        query = query.where(audit.c.at <= datetime.combine(until, time.max, UTC))
    if drug:
        query = query.where(_concerns_drug(drug))
    if concept:
        named = [audit.c[side][name].as_string() for side in _SIDES for name in ("concept_id", "concept")]
        query = query.where(or_(*(one == concept for one in (*named, *alerts.c["concept_id", "concept"]))))
    rows = connection.execute(query.order_by(audit.c.id.desc()).limit(limit)).mappings().all()
    drugs = by_post(connection, post_drugs, {row["post_key"] for row in rows if row["post_key"]})
    return [_entry(row, [named["drug"] for named in drugs[row["post_key"]]]) for row in rows]


def _entry(row: RowMapping, in_post: list[str]) -> Entry:
    entry = Entry(**row)
    state = entry.after or entry.before or {}
    entry.drug = entry.drug or ", ".join(state.get("drugs", in_post)) or None
    entry.concept = entry.concept or state.get("concept")
    return entry


def _concerns_drug(drug: str) -> ColumnElement[bool]:
    """The drug of its alert, of its reaction before or after, or else of its post."""
    before, after = (audit.c[side]["drugs"].as_string() for side in _SIDES)
    quoted = msgspec.json.encode(drug).decode()
    in_post = exists().where(post_drugs.c.post_key == audit.c.post_key, post_drugs.c.drug == drug)
    return or_(
        alerts.c.drug == drug,
        *(listed.contains(quoted, autoescape=True) for listed in (before, after)),
        before.is_(None) & after.is_(None) & in_post,
    )


def local_actor() -> str:
    """Who is at this machine, for changes made without signing in."""
    try:
        return f"{getpass.getuser()} (local)"
    except (KeyError, OSError):  # a container's user may have no name
        return "local"
