"""`sidestream watchlist`: which drugs are watched."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...config import UserError
from ._group import Group
from .app import Json, app
from .output import print_json, print_table, printable, warn

if TYPE_CHECKING:
    from ...config.watchlist import WatchedDrug
    from ...models.drugs.editing import WatchlistEditor

watchlist = typer.Typer(
    cls=Group, help="Choose the watched drugs. With none, all drugs are watched.", no_args_is_help=True
)
app.add_typer(watchlist, name="watchlist")

Names = Annotated[list[str], typer.Argument(metavar="NAME...", help="Generic names, brands or classes.")]
Aliases = Annotated[list[str] | None, typer.Option("--alias", metavar="NAME", help="Another name for it.")]
Exclusions = Annotated[
    list[str] | None,
    typer.Option("--exclude", metavar="PHRASE", help="A phrase that shows that a name means something else."),
]
Custom = Annotated[bool, typer.Option("--custom", help="Accept names that the dictionary lacks.")]


@watchlist.command()
def add(
    names: Names,
    aliases: Aliases = None,
    exclusions: Exclusions = None,
    custom: Custom = False,
    as_json: Json = False,
) -> None:
    """Watch drugs, or give a watched drug more aliases and exclusions."""
    from ...config.watchlist import WatchedDrug

    _one_name_for_options(names, aliases, exclusions)
    editor = _editor()
    added = [
        editor.add(WatchedDrug(name, tuple(aliases or ()), tuple(exclusions or ()), custom)) for name in names
    ]
    _save(editor, "Watching", added, as_json)


@watchlist.command()
def remove(
    names: Names, aliases: Aliases = None, exclusions: Exclusions = None, as_json: Json = False
) -> None:
    """Stop watching drugs. With --alias or --exclude, remove only those from one drug."""
    _one_name_for_options(names, aliases, exclusions)
    editor = _editor()
    if aliases or exclusions:
        _save(editor, "Watching", [editor.trim(names[0], aliases or [], exclusions or [])], as_json)
    else:
        _save(editor, "Removed", editor.remove(names), as_json)


@watchlist.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A list of names, or a CSV file. `-` is standard input.")],
    custom: Custom = False,
    as_json: Json = False,
) -> None:
    """Watch every drug in a file. A CSV file may have the columns drug, aliases and exclusions."""
    from ...config.files import decode_text, read_text
    from ...config.watchlist_import import parse_drug_list

    text = decode_text(sys.stdin.buffer.read()) if str(file) == "-" else read_text(file)
    editor = _editor()
    added, skipped = [], 0
    for line, drug in parse_drug_list(text, str(file), custom=custom):
        try:
            entry, refusals = editor.add_usable(drug)
        except UserError as error:
            skipped += 1
            warn(f"{file}, line {line}, skipped: {error}")
            continue
        added.append(entry)
        for refusal in refusals:
            warn(f"{file}, line {line}: {refusal}; {entry.name} is watched without it")
    if not added:
        raise UserError(f"{file} names no known drug; give one name a line, or a CSV column headed `drug`")
    _save(editor, "Watching", added, as_json)
    if skipped:
        warn(f"Not watched: {skipped:,} of the {skipped + len(added):,} names in {file}, listed above.")


@watchlist.command()
def show(as_json: Json = False) -> None:
    """List the watched drugs, with the names that find them."""
    editor = _editor()
    finder = editor.finder()
    drugs = editor.watchlist.drugs
    if not drugs:
        (warn if as_json else print)("Watching all drugs. Narrow that with `sidestream watchlist add NAME`.")
    elif as_json:
        for drug in drugs:
            print_json({**_record(drug), "terms": finder.terms(drug.name)})
    else:
        rows = [
            (
                drug.name,
                ", ".join(finder.terms(drug.name)),
                ", ".join(drug.aliases),
                ", ".join(drug.exclusions),
            )
            for drug in drugs
        ]
        print_table(None, ["drug", "main names", "aliases", "exclusions"], rows)


def _editor() -> "WatchlistEditor":
    from ...config import load_settings
    from ...models.drugs.editing import WatchlistEditor

    settings = load_settings()
    return WatchlistEditor(settings.watchlist, settings.models)


def _one_name_for_options(names: list[str], aliases: list[str] | None, exclusions: list[str] | None) -> None:
    if len(names) > 1 and (aliases or exclusions):
        raise UserError(f"--alias and --exclude are for one drug, not {len(names)}; quote a name with spaces")


def _save(editor: "WatchlistEditor", verb: str, drugs: "list[WatchedDrug]", as_json: bool) -> None:
    editor.save()
    for drug in {drug.name: drug for drug in drugs}.values():
        if as_json:
            print_json(_record(drug))
        else:
            aliases = f" (also {', '.join(drug.aliases)})" if drug.aliases else ""
            print(printable(f"{verb} {drug.name}{aliases}"))
    if not editor.watchlist.drugs:
        warn("The watchlist is now empty, so all drugs are watched.")


def _record(drug: "WatchedDrug") -> dict[str, object]:
    return {"name": drug.name, "aliases": drug.aliases, "exclusions": drug.exclusions, "custom": drug.custom}
