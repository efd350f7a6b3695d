"""The small files that people edit: read however their editor saved them, and replaced in one step."""

import codecs
import csv
import io
import os
import shutil
import tempfile
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .errors import UserError

_MOST_TITLE_ROWS = 100


def read_text(path: Path) -> str:
    """Read UTF-8, UTF-16 with a byte-order mark, or Windows-1252. Raises UserError if unreadable."""
    try:
        return decode_text(path.read_bytes())
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None


def decode_text(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("cp1252", errors="replace")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}") from None


def read_csv(
    path: Path, is_header: Callable[[set[str]], bool], columns: str
) -> list[tuple[int, dict[str, str]]]:
    """Each row under the header, with its line. Commas, semicolons or tabs may separate the cells.

    Headings are compared in snake_case. Without a header, it raises UserError and asks for `columns`.
    """
    text = read_text(path).replace("\0", "")
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        try:
            rows = [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
        except csv.Error as error:
            raise UserError(f"{path}, line {reader.line_num}: {error}") from None
        for start, (_, cells) in enumerate(rows[:_MOST_TITLE_ROWS], 1):
            header = [cell.lower().replace(" ", "_").replace("-", "_") for cell in cells]
            if is_header(set(header)):
                places = {name: header.index(name) for name in header}
                return [
                    (line, {name: row[place] for name, place in places.items() if place < len(row)})
                    for line, row in rows[start:]
                    if any(row)
                ]
    raise UserError(f"{path} needs a header with the columns {columns}")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which then takes the file's place: nobody ever sees half of it.

    A link stays a link, and the file keeps its permissions. Raises UserError if it cannot be written.
    """
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".draft-") as folder:
            draft = Path(folder) / path.name
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None
