"""The command tree, and the options that commands share."""

from pathlib import Path
from typing import Annotated

import typer

from ...config import UserError
from ._group import Group

app = typer.Typer(
    cls=Group,
    help="Find the side effects that people report in public posts, and say when one rises.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,  # its tracebacks show local variables, and so posts
    rich_markup_mode=None,
)
evaluate = typer.Typer(cls=Group, help="Measure the models on labelled data.", no_args_is_help=True)
train = typer.Typer(cls=Group, help="Rebuild the bundled models from a data folder.")
app.add_typer(evaluate, name="evaluate")
app.add_typer(train, name="train")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"sidestream {version('sidestream')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


Db = Annotated[str | None, typer.Option("--db", metavar="URL", help="The database, as a SQLAlchemy URL.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
Data = Annotated[Path | None, typer.Option("--data", metavar="FOLDER", help="The folder of corpora.")]
Device = Annotated[str | None, typer.Option("--device", metavar="auto|cpu|cuda", help="Where models run.")]
Profile = Annotated[
    str | None, typer.Option("--profile", metavar="fast|default|accurate", help="Trades speed for accuracy.")
]
Models = Annotated[Path | None, typer.Option("--models", metavar="FOLDER", help="Use retrained models.")]


def data_folder(flag: Path | None) -> Path:
    """The folder of corpora, from `--data` or the settings. Raises UserError if there is none."""
    from ...config import load_settings

    folder = load_settings(data=flag).data
    if folder is None:
        raise UserError("name the folder of corpora with --data or SIDESTREAM_DATA; see docs/models.md")
    if not folder.is_dir():
        raise UserError(f"there is no folder of corpora at {folder}; see docs/models.md")
    return folder
