"""`sidestream export`"""

import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import typer

from ...config import UserError
from ._sources import stored_source
from .app import Db, app

_Name = TypeVar("_Name", bound=str)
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
    criterion: Annotated[
        str | None, typer.Option(metavar="NAME", help="Serious for this reason, such as hospitalisation.")
    ] = None,
    possibly_serious: Annotated[
        bool, typer.Option("--possibly-serious", help="Only posts that may be serious.")
    ] = False,
    situation: Annotated[
        str | None, typer.Option(metavar="NAME", help="This special situation, such as pregnancy.")
    ] = None,
    label: Annotated[
        Literal["labelled", "related", "unlabelled", "unknown"] | None,
        typer.Option(help="`related` is a near term on the label, and `unknown` no label data."),
    ] = None,
    unlabelled: Annotated[bool, typer.Option("--unlabelled", help="Short for --label unlabelled.")] = False,
    group: Annotated[str | None, typer.Option(metavar="NAME", help="This group of concepts, or SMQ.")] = None,
    search: Annotated[str | None, typer.Option(metavar="WORDS", help="Posts that hold these words.")] = None,
    source: Annotated[str | None, typer.Option(metavar="NAME", help="This platform.")] = None,
    dataset: Annotated[str | None, typer.Option(metavar="NAME", help="This named archive.")] = None,
    db: Db = None,
) -> None:
    """Write a row for each reported reaction and suspect drug.

    --serious, --criterion, --possibly-serious and --situation also give posts that have no reaction.
    """
    from ...config import load_settings
    from ...models.records import CRITERIA, TAGS
    from .. import exports
    from ..exports.files import write_file
    from ..listings.filters import LONGEST_SEARCH, Filter
    from ..store import open_store
    from ..vocabulary.names import Names

    output = None if output == Path("-") else output
    suffix = output.suffix.lower() if output else ""
    if format is None and suffix in _OTHER_TABLES:
        raise UserError(f"cannot write a {suffix} file; end --output in .csv, .xlsx or .jsonl")
    format = format or _BY_SUFFIX.get(suffix, "jsonl")
    if format == "xlsx" and output is None and sys.stdout.isatty():
        raise UserError("a workbook cannot be shown in a terminal; give --output FILE")
    if search and len(search) > LONGEST_SEARCH:
        raise UserError(f"--search takes at most {LONGEST_SEARCH} characters")
    where = Filter(
        drug=drug,
        brand=brand,
        concept=concept,
        since=since.date() if since else None,
        until=until.date() if until else None,
        review=review,
        serious=serious,
        criterion=_one_of("--criterion", criterion, CRITERIA),
        possibly_serious=possibly_serious,
        situation=_one_of("--situation", situation, TAGS),
        label=label,
        unlabelled=unlabelled,
        group=group,
        q=search,
        source=source,
        dataset=dataset,
    )
    with open_store(load_settings(db=db), create=False) as store:
        where = where.model_copy(update={"source": stored_source(store, where.source)})
        pieces = exports.export(store, format, where.resolved(Names(store)), bom=output is not None)
        if output is None:
            sys.stdout.buffer.writelines(pieces)
        else:
            write_file(store, output, pieces)


def _one_of(flag: str, typed: str | None, names: tuple[_Name, ...]) -> _Name | None:
    if not typed:
        return None
    for name in names:
        if name == typed.strip().lower().replace("-", "_").replace(" ", "_"):
            return name
    raise UserError(f"{flag} must be one of {', '.join(names)}, not {typed!r}")
