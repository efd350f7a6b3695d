"""Readies a database and the settings for the sample."""

from datetime import date
from pathlib import Path

from sqlalchemy import func, select

from ...config import Settings, UserError
from ..store import Store
from ..store.engines import lock_posts
from ..store.erasure import DEMO, clear_demo, has_real_posts
from ..store.tables import posts

_ALL_DRUGS = Path(__file__).parent / "watchlist.toml"


def demo_settings(settings: Settings) -> Settings:
    """The user's settings, with every drug watched."""
    return settings.model_copy(update={"watchlist": _ALL_DRUGS})


def make_room(store: Store, first_day: date) -> None:
    """Clear a sample that was dated on another day. Today's stays, with the reviews made on it.

    Raises UserError, and changes nothing, if the database holds real posts.
    """
    with store.write() as connection:
        lock_posts(connection, None)
        if has_real_posts(connection):
            raise UserError(
                f"{store.name} holds real posts; give the demo a database of its own with "
                "--db sqlite:///demo.db"
            )
        stored_from = connection.scalar(select(func.min(posts.c.day)).where(posts.c.dataset == DEMO))
        if stored_from not in (None, first_day):
            clear_demo(connection)
