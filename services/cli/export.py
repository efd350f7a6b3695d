"""`sidestream export`"""

import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from ...config import UserError
from ._sources import stored_source
from .app import Db, app

_Format = Literal["csv", "xlsx", "jsonl", "labelled"]
_BY_SUFFIX: dict[str, _Format] = {".csv": "csv", ".xlsx": "xlsx"}
_OTHER_TABLES = {".xls", ".xlsm", ".ods", ".tsv", ".parquet"}
_DAY = ["%Y-%m-%d"]


@app.command()
def export(
    format: Annotated[
        _Format | None,
        typer.Option(help="By default the output's, or jsonl. `labelled` is reviewed posts, for training."),
    ] = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Write here, not to stdout.")] = None,
    drug: Annotated[str | None, typer.Option(metavar="NAME", help="This drug, under any name.")] = None,
    brand: Annotated[str | None, typer.Option(metavar="NAME", help="Only where this brand is named.")] = None,
    concept: Annotated[str | None, typer.Option(metavar="NAME|ID", help="This reaction.")] = None,
    since: Annotated[
        datetime | None, typer.Option(formats=_DAY, metavar="DAY", help="From this day.")
    ] = None,
    until: Annotated[datetime | None, typer.Option(formats=_DAY, metavar="DAY", help="To its end.")] = None,
    review: Annotated[
        Literal["open", "unreviewed", "reopened", "confirmed", "rejected", "muted"] | None,
        typer.Option(help="This review state. Rejected and muted rows appear only when asked for."),
    ] = None,
    serious: Annotated[bool, typer.Option("--serious", help="Only serious events.")] = False,
    source: Annotated[str | None, typer.Option(metavar="NAME", help="This platform.")] = None,
    dataset: Annotated[str | None, typer.Option(metavar="NAME", help="This named archive.")] = None,
    db: Db = None,
) -> None:
    """Write a row for each reported reaction and suspect drug."""
    from ...config import load_settings
    from .. import exports
    from ..listings.filters import Filter
    from ..store import open_store
    from ..store.database import key_path
    from ..vocabulary.names import Names

    output = None if output == Path("-") else output
    suffix = output.suffix.lower() if output else ""
    if format is None and suffix in _OTHER_TABLES:
        raise UserError(f"cannot write a {suffix} file; end --output in .csv, .xlsx or .jsonl")
    format = format or _BY_SUFFIX.get(suffix, "jsonl")
    if format == "xlsx" and output is None and sys.stdout.isatty():
        raise UserError("a workbook cannot be shown in a terminal; give --output FILE")
    where = Filter(
        drug=drug,
        brand=brand,
        concept=concept,
        since=since.date() if since else None,
        until=until.date() if until else None,
        review=review,
        serious=serious,
        source=source,
        dataset=dataset,
    )
    with open_store(load_settings(db=db), create=False) as store:
        where = where.model_copy(update={"source": stored_source(store, where.source)})
        pieces = exports.export(store, format, where.resolved(Names(store)), bom=output is not None)
        if output is None:
            sys.stdout.buffer.writelines(pieces)
            return
        try:
            if store.file and output.exists() and output.samefile(store.file):
                raise UserError(f"{output} is the database itself; give --output another file")
            if output.resolve() == key_path(store.settings).resolve():
                raise UserError(f"{output} is the pseudonym key; give --output another file")
            with output.open("wb") as file:
                file.writelines(pieces)
        except OSError as error:
            raise UserError(f"cannot write {output}: {error.strerror}") from None
