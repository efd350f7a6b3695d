"""Which of the stored drugs the watchlist covers now."""

from functools import lru_cache
from pathlib import Path

from sqlalchemy import Connection, func, select

from ...config import Settings
from ...config.watchlist import Watchlist, load_watchlist
from ...models.drugs import DrugFinder
from ..store.erasure import has_demo_posts
from ..store.tables import post_drugs


def watched_drugs(connection: Connection, settings: Settings) -> list[str] | None:
    """Generic names, with the combinations and the members of classes. None means all drugs."""
    if has_demo_posts(connection):
        return None
    watchlist = load_watchlist(settings.watchlist)
    if not watchlist.drugs:
        return None
    # Stepping from each name to the next reads one index entry a drug, where DISTINCT reads one a post.
    drug = post_drugs.c.drug
    names = select(func.min(drug).label("name")).cte("names", recursive=True)
    following = select(func.min(drug)).where(drug > names.c.name).scalar_subquery()
    names = names.union_all(select(following).where(names.c.name.is_not(None)))
    watches = _finder(watchlist, settings.models).watches
    return [name for name in connection.scalars(select(names.c.name)) if name and watches(name)]


@lru_cache(maxsize=1)
def _finder(watchlist: Watchlist, models: Path | None) -> DrugFinder:
    return DrugFinder(watchlist, models)
