"""Keeps, for a while, the two answers whose cost grows with the database: summaries and all-drug trends."""

import threading
import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from sqlalchemy import Connection, func, select

from ..store.tables import audit, drug_totals, pair_totals
from ..vocabulary.labels.status import read_label_sources

T = TypeVar("T")

SLOW_S = 0.15
KEPT_S = 300
_MOST_KEPT = 256


class Kept:
    """A quick answer is never kept, so a small database is always up to date."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._answers: dict[Hashable, tuple[float, object, Any]] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], T], basis: object = None) -> T:
        """An answer is dropped once its `basis` differs. Callers share it, so they must not change it."""
        with self._lock:
            started = self._clock()
            self._answers = {k: kept for k, kept in self._answers.items() if started - kept[0] < KEPT_S}
            if key in self._answers and self._answers[key][1] == basis:
                answer: T = self._answers[key][2]
                return answer
            self._answers.pop(key, None)
        answer = compute()
        with self._lock:
            if self._clock() - started >= SLOW_S and len(self._answers) < _MOST_KEPT:
                self._answers[key] = started, basis, answer
        return answer


def stamp(connection: Connection, drug: str, concept_id: str | None = None) -> object:
    """A basis that changes with any decision or erasure, a new label, and the totals of a drug or a pair."""
    pairs = select(pair_totals).filter_by(drug=drug, **({"concept_id": concept_id} if concept_id else {}))
    volumes = [] if concept_id else connection.execute(select(drug_totals).filter_by(drug=drug)).all()
    last_entry = connection.scalar(select(func.max(audit.c.id)))
    return last_entry, {*connection.execute(pairs), *volumes}, read_label_sources(connection)
