"""`sidestream difficulty`."""

import io
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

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
        typer.Option(metavar="medical|general", help="English is medical by default; French is general."),
    ] = None,
    json: Json = False,
    models: Models = None,
) -> None:
    """Find the groups of words that a lay reader will not understand."""
    from ...config import load_settings
    from ...config.glossary import load_glossary
    from ...models.difficulty import Detector

    if text and file:
        raise UserError("give a FILE or --text, not both")
    if not text and not file and sys.stdin.isatty():
        raise UserError("no text was given; pass a FILE, or --text")
    if any(len(given) > MAX_POST_CHARACTERS for given in text or []):
        raise UserError(f"--text is {_TOO_LONG}; split it")
    settings = load_settings(models=models)
    glossary = load_glossary(settings.glossary) if lang == "en" else None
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
    from ...config.files import decode_text

    try:
        with nullcontext(sys.stdin.buffer) if file is None or str(file) == "-" else file.open("rb") as raw:
            reader = _reader(raw)
            while line := reader.readline(MAX_POST_CHARACTERS + 2):
                whole = line
                while whole and not whole.endswith("\n"):
                    whole = reader.readline(MAX_POST_CHARACTERS)
                line = line.removesuffix("\n")
                if "\0" in line:
                    raise UserError(f"{file or 'the input'} is not plain text; save it as UTF-8")
                too_long = len(line) > MAX_POST_CHARACTERS
                yield None if too_long else decode_text(line.encode(errors="surrogateescape"))
    except OSError as error:
        raise UserError(f"cannot read {file}: {error.strerror}") from None


def _reader(raw: BinaryIO) -> io.TextIOWrapper:
    """Bytes that are not UTF-8 are kept, so that their line can be decoded another way."""
    if isinstance(raw, io.BufferedReader) and raw.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return io.TextIOWrapper(raw, "utf-16", "replace")
    return io.TextIOWrapper(raw, "utf-8-sig", "surrogateescape")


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
