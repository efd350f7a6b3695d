"""Signs that a monitor is not seeing what it should: recent gaps, and watched drugs that match nothing."""

from typing import Any

from sqlalchemy import Connection, select

from ...config import Settings
from ...config.watchlist import load_watchlist
from .erasure import DEMO
from .reports import stream
from .tables import gaps, post_drugs

_RECENT_GAPS = 5


def recent_gaps(connection: Connection) -> list[dict[str, Any]]:
    return list(stream(connection, select(gaps).order_by(gaps.c.ended_at.desc()).limit(_RECENT_GAPS)))


def unmatched_drugs(connection: Connection, settings: Settings) -> list[str]:
    """The watched drugs that no stored post names, alone or in a combination. They may need an alias."""
    watchlist = load_watchlist(settings.watchlist)
    if not watchlist.drugs:
        return []
    from ...models.drugs import DrugFinder

    finder = DrugFinder(watchlist)
    stored = connection.scalars(select(post_drugs.c.drug).where(post_drugs.c.dataset != DEMO).distinct())
    matched = {name for drug in stored for name in (drug, *drug.split("/"))}
    return sorted({finder.resolve(name) or name for name in watchlist.names} - matched)
