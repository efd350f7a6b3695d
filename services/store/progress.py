"""Where each live source has got to, and what it missed."""

from collections.abc import Iterator
from datetime import timedelta

from msgspec.structs import asdict
from sqlalchemy import Connection

from ...streams.events import Gap
from ...streams.messages import Batch
from ...streams.screening import in_utc, repair_text
from .days import Day, mark_changed
from .engines import upsert
from .tables import gaps, sources

_LONGEST_GAP = timedelta(days=3660)


def save_progress(connection: Connection, batch: Batch) -> None:
    latest: dict[str, dict[str, object]] = {}
    for position in batch.positions:
        row = latest.setdefault(position.source, {"source": position.source})
        row["last_event_at"] = position.at
        if position.cursor is not None:  # a bare sign of life leaves the cursor where it was
            row["cursor"] = position.cursor
    for _, row in sorted(latest.items()):
        upsert(connection, sources, [row], update=[name for name in row if name != "source"])
    rows = [{**asdict(gap), "reason": repair_text(gap.reason)} for gap in batch.gaps]
    upsert(connection, gaps, rows, update=["ended_at", "reason"])
    mark_changed(connection, {day for gap in batch.gaps for day in _days_in(gap)})


def _days_in(gap: Gap) -> Iterator[Day]:
    last = in_utc(gap.ended_at).date()
    length = min(last - in_utc(gap.started_at).date(), _LONGEST_GAP)
    return (Day("", gap.source, last - timedelta(back)) for back in range(length.days + 1))
