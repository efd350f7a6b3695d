"""The command tree, and the options that commands share."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    help="Find the side effects that people report in public posts, and say when one rises.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # its tracebacks show local variables, and so posts
    rich_markup_mode=None,
)
evaluate = typer.Typer(help="Measure the models on labelled data.", no_args_is_help=True)
train = typer.Typer(help="Rebuild the bundled models from a data folder.")
app.add_typer(evaluate, name="evaluate")
app.add_typer(train, name="train")

Db = Annotated[str | None, typer.Option("--db", metavar="URL", help="The database, as a SQLAlchemy URL.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
Data = Annotated[Path | None, typer.Option("--data", metavar="FOLDER", help="The folder of corpora.")]
Device = Annotated[str | None, typer.Option("--device", metavar="auto|cpu|cuda", help="Where models run.")]
Profile = Annotated[
    str | None, typer.Option("--profile", metavar="default|accurate", help="`accurate` is slower.")
]
Models = Annotated[Path | None, typer.Option("--models", metavar="FOLDER", help="Use retrained models.")]
