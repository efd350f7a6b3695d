"""`sidestream backup` and `sidestream restore`"""

from pathlib import Path
from typing import Annotated

import typer

from .app import Db, Json, app
from .output import print_json, printable


@app.command()
def backup(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new or empty folder.")],
    erasures_only: Annotated[
        bool, typer.Option("--erasures-only", help="Bring the erasures of an earlier backup up to date.")
    ] = False,
    db: Db = None,
    json: Json = False,
) -> None:
    """Copy the database, its pseudonym key and its erasures. Writers may keep running."""
    from ...config import load_settings
    from ..erasure import backups
    from ..store import open_store

    with open_store(load_settings(db=db), create=False) as store:
        erasures = (backups.update_erasures if erasures_only else backups.back_up)(store, folder)
    if json:
        print_json({"folder": str(folder), "erasures": erasures})
    else:
        saved = "" if erasures_only else f"{store.name}, its key and "
        print(printable(f"Saved {saved}{erasures:,} erasures in {folder}."))


@app.command()
def restore(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A folder that `backup` wrote.")],
    erasures_from: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Also apply a later backup's erasures.")
    ] = None,
    rewind: Annotated[
        bool, typer.Option("--rewind", help="Have the workers read again what Kafka still keeps.")
    ] = False,
    db: Db = None,
    json: Json = False,
) -> None:
    """Restore a backup and its key into an empty database, and erase again what was erased since."""
    from ...config import load_settings
    from ..erasure import backups

    settings = load_settings(db=db)
    waiting = 0
    if rewind:  # first, because it can be repeated and a finished restore cannot
        from ...streams.kafka import admin

        waiting = admin.rewind(settings)
    erased = backups.restore(settings, folder, erasures_from)
    if json:
        print_json({"folder": str(folder), "erased": erased, "rewound": waiting})
    else:
        replayed = f" The workers will read {waiting:,} messages again." * rewind
        print(printable(f"Restored {folder}, and erased {erased:,} posts again.{replayed}"))
