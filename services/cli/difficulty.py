"""`sidestream difficulty`."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...config import UserError
from ...config.limits import MAX_POST_CHARACTERS
from .app import Json, Models, app
from .output import console, print_json, printable, warn

if TYPE_CHECKING:
    from ...models.difficulty import Group

_TOO_LONG = f"over the limit of {MAX_POST_CHARACTERS:,} characters"


@app.command()
def difficulty(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A text on each line; - is standard input.")
    ] = None,
    text: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="Read this instead.")] = None,
    lang: Annotated[str, typer.Option(metavar="en|fr", help="The text's language.")] = "en",
    domain: Annotated[
        str | None,
        typer.Option(metavar="medical|general", help="English is medical by default, French general."),
    ] = None,
    json: Json = False,
    models: Models = None,
) -> None:
    """Find the groups of words that a lay reader will not understand."""
    from ...config import load_settings
    from ...config.glossary import glossary_in
    from ...models.difficulty import Detector

    if text and file:
        raise UserError("give a FILE or --text, not both")
    if not text and not file and sys.stdin.isatty():
        raise UserError("no text was given; pass a FILE, or --text")
    if any(len(given) > MAX_POST_CHARACTERS for given in text or []):
        raise UserError(f"--text is {_TOO_LONG}; split it")
    settings = load_settings(models=models)
    glossary = glossary_in(lang, settings)
    detector = Detector(lang, domain, glossary=glossary, models=settings.models)

    # Arguments that are not valid UTF-8 arrive with lone surrogates, which cannot be printed.
    lines = [given.encode(errors="replace").decode() for given in text] if text else _lines(file)
    for number, line in enumerate(lines, 1):
        if line is None:
            warn(f"line {number} is {_TOO_LONG}, and was skipped; split it")
            if json:  # so that results and lines stay in step
                print_json({"text": "", "groups": [], "skipped": _TOO_LONG})
        elif json:
            print_json({"text": line, "groups": detector.groups(line)})
        else:
            _show(line, detector.groups(line))


def _lines(file: Path | None) -> Iterator[str | None]:
    """Each line, or None for one that is too long. Only one line is held at a time."""
    from ...streams.archives.chunks import decode, read_chunks, split_lines

    try:
        with nullcontext(sys.stdin.buffer) if file is None or str(file) == "-" else file.open("rb") as raw:
            for line in split_lines(decode(read_chunks(raw))):
                if line and "\0" in line:
                    raise UserError(f"{file or 'the input'} is not plain text; save it as UTF-8")
                yield None if line is None or len(line) > MAX_POST_CHARACTERS else line
    except OSError as error:
        raise UserError(f"cannot read {file}: {error.strerror}") from None


def _show(line: str, groups: "list[Group]") -> None:
    from rich.text import Text

    shown, position = Text(), 0
    hard = [group for group in groups if group.difficult]
    for group in hard:
        shown.append(printable(line[position : group.start]))
        shown.append(f"[{printable(group.text)}]", "bold red")
        position = group.end
    console().print(shown.append(printable(line[position:])), soft_wrap=True)
    for term, plain in {term.text: term.plain for group in hard for term in group.terms}.items():
        print(printable(f"  {term}: {plain or '(not in the glossary)'}"))
