"""`sidestream report`"""

import textwrap
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...config import UserError
from ._sources import stored_source
from .app import Db, Json, app
from .output import console, print_json, print_table, printable, warn

if TYPE_CHECKING:
    from ..reports import Report

_DAY = ["%Y-%m-%d"]
_WIDTH = 79


@app.command()
def report(
    drug: Annotated[str, typer.Argument(metavar="DRUG", help="A generic name, a brand or an alias.")],
    since: Annotated[
        datetime | None, typer.Option(formats=_DAY, metavar="DAY", help="The interval's first day.")
    ] = None,
    until: Annotated[datetime | None, typer.Option(formats=_DAY, metavar="DAY", help="Its last day.")] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a .docx, .xlsx, .html or .json file.")
    ] = None,
    brand: Annotated[str | None, typer.Option(metavar="NAME", help="Only where this brand is named.")] = None,
    source: Annotated[str | None, typer.Option(metavar="NAME", help="This platform.")] = None,
    dataset: Annotated[str | None, typer.Option(metavar="NAME", help="This named archive.")] = None,
    db: Db = None,
    json: Json = False,
) -> None:
    """Write a periodic report's section on digital media. It counts the posts that `export` lists."""
    from ...config import load_settings
    from ..exports.files import write_file
    from ..reports import format_of, make_report, write_report
    from ..signals.job import detect
    from ..store import open_store
    from ..vocabulary import Names

    format = format_of(output) if output else "json"
    if json and format != "json":
        raise UserError(f"--json and a .{format} file are two formats; give one of them")
    with open_store(load_settings(db=db), create=False) as store:
        detect(store)
        made = make_report(
            store,
            Names(store),
            drug,
            since=since.date() if since else None,
            until=until.date() if until else None,
            brand=brand,
            source=stored_source(store, source),
            dataset=dataset,
        )
        if not made.screened:
            warn(f"No stored post about {made.drug} fits, so the interval's counts are all 0.")
        if output:
            write_file(store, output, [write_report(made, format)])
        elif json:
            print_json(made)
        else:
            _print(made)


def _print(made: "Report") -> None:
    """A terminal has no room for the charts, or for every column of the widest tables."""
    from ..reports.blocks import Table
    from ..reports.layout import lay_out

    layout = lay_out(made)
    print(printable(f"{layout.title}\n{layout.subtitle}"))
    for heading, blocks in layout.sections.items():
        if heading == "Trends":
            continue
        console().print(f"\n{heading}", style="bold")
        for block in blocks:
            if isinstance(block, Table):
                shown = sum(not column.startswith("Cumulative: ") for column in block.columns)
                print_table(None, block.headings[:shown], [row[:shown] for row in block.rows])
            elif isinstance(block, str):
                print(textwrap.fill(printable(block), _WIDTH))
    print("\n--output FILE adds the charts, and each reaction's cumulative counts.")
