"""`sidestream db`"""

import typer

from ._group import Group
from .app import Db, Json, app
from .output import print_json

database = typer.Typer(cls=Group, help="Look after the database.", no_args_is_help=True)
app.add_typer(database, name="db")


@database.command()
def upgrade(db: Db = None, json: Json = False) -> None:
    """Create the tables, or bring them up to date. SQLite does this by itself."""
    from ...config import load_settings
    from ..store import Store, migrations
    from ..store.database import refuse_half_restored

    with Store(load_settings(db=db), patient=True) as store, store.write() as connection:
        refuse_half_restored(store, connection)
        migrations.upgrade(connection)
    store.scrub(rebuild=True)  # gives back the room of what was rewritten
    version(db, json)


@database.command()
def version(db: Db = None, json: Json = False) -> None:
    """Show the database's schema version and the latest one. It changes nothing."""
    from ...config import load_settings
    from ..store import Store, migrations

    current, latest = None, migrations.latest_version()
    with Store(load_settings(db=db)) as store:
        if store.file is None or store.file.exists():
            with store.read() as connection:
                current = migrations.current_version(connection)
    if json:
        print_json({"database": store.name, "schema": current, "latest": latest})
    else:
        print(f"{store.name} has {f'schema {current}' if current else 'no schema'}; the latest is {latest}.")


@database.command()
def expire(db: Db = None, json: Json = False) -> None:
    """Remove text older than `retention_days` and keep the counts. Running commands do this hourly."""
    from ...config import load_settings
    from ..store import open_store, retention

    with open_store(load_settings(db=db), create=False) as store:
        expired = retention.expire(store)
        store.scrub(rebuild=bool(expired.posts or expired.dead_letters))
    if json:
        print_json(expired)
    else:
        print(f"Removed the text of {expired.posts:,} posts, and {expired.dead_letters:,} dead letters.")
