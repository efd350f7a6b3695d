"""`sidestream export`"""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal

import typer

from ...config import UserError
from .app import Db, app


@app.command()
def export(
    format: Annotated[Literal["jsonl"], typer.Option(help="The file format.")] = "jsonl",
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Write here, not to stdout.")] = None,
    db: Db = None,
) -> None:
    """Write a row for each reported reaction and suspect drug."""
    import msgspec

    from ...config import load_settings
    from ..store import open_store
    from ..store.reports import line_listing, stream

    with open_store(load_settings(db=db), create=False) as store, store.read() as connection:
        try:
            destination = output.open("wb") if output else nullcontext(sys.stdout.buffer)
        except OSError as error:
            raise UserError(f"cannot write {output}: {error.strerror}") from None
        with destination as file:
            for row in stream(connection, line_listing()):
                file.write(msgspec.json.encode(row) + b"\n")
