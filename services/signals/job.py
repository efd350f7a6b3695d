"""The one job that keeps counts and alerts in line with the stored posts."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, date, datetime
from itertools import groupby

from sqlalchemy import Connection, delete, select, text

from ...streams import metrics
from ..store import Store
from ..store.days import Day, clear_changed, mark_changed, read_changed
from ..store.engines import chunks, lock_posts, upsert
from ..store.erasure import DEMO
from ..store.tables import changed_days, daily_volumes, properties, unjudged_days
from ..vocabulary.groups import RULES_PROPERTY, load_groups, stored_rules
from .counting import recount
from .detector import Rules
from .series import ALL_DRUGS
from .serious import update_serious
from .spikes import Spikes

_JOB_LOCK = (0x51DE, 7)
_DAYS_A_TRANSACTION = 31


def load_rules(store: Store) -> Rules:
    """The rules in the settings. Raises UserError for a bad file of groups."""
    settings = store.settings
    return Rules(load_groups(settings), settings.spike_min_people, settings.spike_sensitivity)


def adopt_rules(store: Store, rules: Rules) -> None:
    """Make these the database's rules. If they are new, every day is queued to be counted again."""
    with store.read() as connection:
        if stored_rules(connection) == asdict(rules):
            return
    with _locked(store, "") as connection:
        upsert(
            connection, properties, [{"name": RULES_PROPERTY, "value": json.dumps(asdict(rules))}], ["value"]
        )
        counted = select(*daily_volumes.c[Day._fields]).where(daily_volumes.c.drug == ALL_DRUGS)
        mark_changed(connection, [Day(*row) for row in connection.execute(counted)])


def detect(store: Store) -> bool:
    """Recount the changed days and judge them again, in order. False means that none had changed.

    It uses the rules that the database last adopted. Any number of processes may call it: each step is a
    transaction under one lock, so they take turns, do nothing twice, and a crash loses nothing.
    """
    with store.read() as connection:
        queued = sorted(read_changed(connection))
        waiting = set(connection.scalars(select(unjudged_days.c.dataset).distinct()))
        if not (queued or waiting):
            return False
        has_rules = bool(stored_rules(connection))
    if not has_rules:
        adopt_rules(store, load_rules(store))
    with metrics.DETECTION_SECONDS.time():
        for (dataset, source), days in groupby(queued, key=lambda day: day[:2]):
            for chunk in chunks((day.day for day in days), _DAYS_A_TRANSACTION):
                _count(store, dataset, source, chunk)
        for dataset in sorted(waiting | {day.dataset for day in queued}):
            _judge(store, dataset)
    return True


def _count(store: Store, dataset: str, source: str, days: list[date]) -> None:
    with _locked(store, dataset) as connection:
        still_queued = select(changed_days.c.day, changed_days.c.mark).filter_by(
            dataset=dataset, source=source
        )
        marks = connection.execute(still_queued.where(changed_days.c.day.in_(days))).all()
        if marks:
            recount(
                connection, dataset, source, [day for day, _ in marks], stored_rules(connection)["groups"]
            )
            clear_changed(connection, {Day(dataset, source, day): mark for day, mark in marks})


def _judge(store: Store, dataset: str) -> None:
    with _locked(store, dataset) as connection:
        taken = delete(unjudged_days).where(unjudged_days.c.dataset == dataset).returning(unjudged_days.c.day)
        if days := connection.scalars(taken).all():
            now = datetime.now(UTC)
            update_serious(connection, dataset, days, now)
            Spikes(connection, dataset, Rules(**stored_rules(connection)), now).update(days)


@contextmanager
def _locked(store: Store, dataset: str) -> Iterator[Connection]:
    with store.write() as connection:  # on SQLite, a writing transaction is alone already
        if dataset == DEMO:
            lock_posts(connection, [])  # or its counts could outlive the demo
        if connection.dialect.name == "postgresql":
            connection.execute(text(f"SELECT pg_advisory_xact_lock{_JOB_LOCK}"))
        yield connection
