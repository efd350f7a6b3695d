"""The one job that keeps counts and alerts in line with the stored posts.

Any number of processes may run it: each step is a transaction under one lock, so they take turns, do
nothing twice, and a crash loses nothing.
"""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime

from sqlalchemy import Connection, Table, delete, select, text

from ...streams import metrics
from ..store import Store
from ..store.counted import queue_all, take_changes
from ..store.engines import lock_posts, upsert
from ..store.erasure import DEMO
from ..store.tables import changed_days, changed_posts, daily_volumes, properties, unjudged_days
from ..vocabulary.groups import RULES_PROPERTY, load_groups, stored_rules
from .counting import apply_changes, clear_counts
from .repeats import mark_copies
from .series import ALL_DRUGS
from .serious import update_serious
from .spikes import Spikes
from .thresholds import Rules
from .watching import follow_watchlist, read_watches

_JOB_LOCK = (0x51DE, 7)
_POSTS_A_TRANSACTION = 10_000
_METHOD = 2  # of counting. Counts that were made by another are made afresh
_RECOUNTING = "recounting"  # a property that is there while the counts are partial, and must not be judged


def load_rules(store: Store) -> Rules:
    """The rules in the settings. Raises UserError for a bad file of groups."""
    settings = store.settings
    with store.read() as connection:
        groups = load_groups(settings, connection)
    return Rules(groups, settings.spike_min_people, settings.spike_sensitivity)


def adopt_rules(store: Store, rules: Rules) -> None:
    """Make these the database's rules. If they are new, every day is queued to be judged again."""
    new = {**asdict(rules), "method": _METHOD}
    with store.read() as connection:
        if stored_rules(connection) == new:
            return
    with _locked(store, writers_too=True) as connection:
        old = stored_rules(connection)
        upsert(connection, properties, [{"name": RULES_PROPERTY, "value": json.dumps(new)}], ["value"])
        counted = select(daily_volumes.c.dataset, daily_volumes.c.day).where(
            daily_volumes.c.drug == ALL_DRUGS
        )
        upsert(connection, unjudged_days, [row._asdict() for row in connection.execute(counted.distinct())])
        if any(old.get(name) != new[name] for name in ("groups", "method")):
            clear_counts(connection)
            queue_all(connection)
            if _has_rows(connection, changed_posts):
                upsert(connection, properties, [{"name": _RECOUNTING, "value": ""}])


def is_behind(connection: Connection) -> bool:
    """Whether some changes are not in the counts yet."""
    return _has_rows(connection, changed_posts) or _has_rows(connection, changed_days)


def count_changes(store: Store) -> bool:
    """Bring the counts, the totals and the serious alerts up to date. False means that they were.

    Its cost is that of the changed posts alone. It uses the rules that the database last adopted.
    """
    follow_watchlist(store)
    with store.read() as connection:
        behind, method = is_behind(connection), stored_rules(connection).get("method")
        outdated = method != _METHOD and (behind or _has_rows(connection, daily_volumes))
    if outdated:
        adopt_rules(store, load_rules(store))
    while (behind or outdated) and _count(store):
        pass
    return behind or outdated


def detect(store: Store) -> bool:
    """Count what has changed, and judge its days again, in order. False means that nothing had."""
    started = time.perf_counter()
    counted = count_changes(store)
    with store.read() as connection:
        waiting = sorted(connection.scalars(select(unjudged_days.c.dataset).distinct()))
    for dataset in waiting:
        _judge(store, dataset)
    if counted or waiting:
        metrics.DETECTION_SECONDS.observe(time.perf_counter() - started)
    return counted or bool(waiting)


def _count(store: Store) -> bool:
    """One step. True means that more is waiting."""
    with _locked(store, writers_too=True) as connection:
        changes = take_changes(connection, _POSTS_A_TRANSACTION)
        more = mark_copies(connection, changes) or len(changes) == _POSTS_A_TRANSACTION
        apply_changes(connection, changes, stored_rules(connection).get("groups", {}))
        update_serious(
            connection, changes, read_watches(connection, store.settings.models), datetime.now(UTC)
        )
        days = connection.execute(delete(changed_days).returning(changed_days.c.dataset, changed_days.c.day))
        upsert(connection, unjudged_days, [row._asdict() for row in days])
        if not more:
            connection.execute(delete(properties).where(properties.c.name == _RECOUNTING))
    return more


def _judge(store: Store, dataset: str) -> None:
    # Writers are kept out for the demo, or its alerts could outlive it.
    with _locked(store, writers_too=dataset == DEMO) as connection:
        if connection.scalar(select(properties.c.name).where(properties.c.name == _RECOUNTING)):
            return
        taken = delete(unjudged_days).where(unjudged_days.c.dataset == dataset).returning(unjudged_days.c.day)
        if days := connection.scalars(taken).all():
            stored = stored_rules(connection)
            rules = Rules(stored["groups"], stored["min_people"], stored["sensitivity"])
            Spikes(connection, dataset, rules, datetime.now(UTC)).update(days)


def _has_rows(connection: Connection, table: Table) -> bool:
    return connection.scalar(select(table.c.dataset).limit(1)) is not None


@contextmanager
def _locked(store: Store, *, writers_too: bool) -> Iterator[Connection]:
    with store.write() as connection:  # on SQLite, a writing transaction is alone already
        # In this order, so that writers are not held up while it waits for another process to judge.
        lock_job(connection)
        if writers_too:
            lock_posts(connection, None)
        yield connection


def lock_job(connection: Connection) -> None:
    """Keep the job from changing any alert until the transaction ends. Take it before any other lock."""
    if connection.dialect.name == "postgresql":
        connection.execute(text(f"SELECT pg_advisory_xact_lock{_JOB_LOCK}"))
