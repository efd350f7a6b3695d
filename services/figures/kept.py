"""Keeps, for a while, the two answers whose cost grows with the database: summaries and all-drug trends."""

import threading
import time
from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, func, select

from ..store.tables import audit, drug_totals, pair_totals
from ..vocabulary.labels.status import read_label_sources

T = TypeVar("T")

SLOW_S = 0.15
KEPT_S = 300
_MOST_KEPT = 256


class Basis(NamedTuple):
    """What an answer was counted from."""

    acts: object = None
    """It changes with any decision, `forget` or import of labels."""
    totals: Mapping[Hashable, int] = {}

    def stands(self, now: "Basis") -> bool:
        """New posts may wait for a while, or nothing could be kept beside a live source. A loss may not."""
        return self.acts == now.acts and all(now.totals.get(key, 0) >= n for key, n in self.totals.items())


def read_basis(connection: Connection, drug: str, concept_id: str | None = None) -> Basis:
    """Of one pair, or of a drug with all of its reactions."""
    pairs = select(pair_totals).filter_by(drug=drug, **({"concept_id": concept_id} if concept_id else {}))
    totals: dict[Hashable, int] = {}
    for query in [pairs] if concept_id else [pairs, select(drug_totals).filter_by(drug=drug)]:
        for row in connection.execute(query).mappings():
            totals |= {
                (row.get("concept_id"), row["dataset"], name): row[name] for name in ("posts", "people")
            }
    last_entry = connection.scalar(select(func.max(audit.c.id)))
    return Basis((last_entry, read_label_sources(connection)), totals)


_NO_BASIS = Basis()


class Kept:
    """A quick answer is never kept, so a small database is always up to date."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._answers: dict[Hashable, tuple[float, Basis, Any]] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], T], basis: Basis = _NO_BASIS) -> T:
        """`basis` is the present one. Callers share the answer, so they must not change it."""
        with self._lock:
            started = self._clock()
            self._answers = {k: kept for k, kept in self._answers.items() if started - kept[0] < KEPT_S}
            if key in self._answers and self._answers[key][1].stands(basis):
                answer: T = self._answers[key][2]
                return answer
            self._answers.pop(key, None)
        answer = compute()
        with self._lock:
            if self._clock() - started >= SLOW_S and len(self._answers) < _MOST_KEPT:
                self._answers[key] = started, basis, answer
        return answer
