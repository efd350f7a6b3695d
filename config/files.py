"""The small files that people edit: read however their editor saved them, and replaced in one step."""

import csv
import io
import os
import re
import shutil
import tempfile
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .errors import UserError

# Unicode, what Excel writes on Windows, on a Mac and for MS-DOS, and the usual ones of other scripts
_ENCODINGS = """utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 mac_roman cp850
    cp1251 koi8-r cp1253 cp1255 cp1256 cp932 euc_jp gb18030 cp949""".split()  # noqa: SIM905
# In nearly plain English the scores are close, and the commonest encodings should win.
_ODDS: dict[str | None, float] = {"Windows-1252": 1.106, "MacRoman": 1.1}

_MOST_TITLE_ROWS = 100
_DECLARED = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE | re.MULTILINE)


def read_text(path: Path) -> str:
    """Raises UserError if it cannot be read."""
    try:
        return decode_text(path.read_bytes())
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None


def decode_text(raw: bytes) -> str:
    return raw.decode(guess_encoding(raw), errors="replace")


def guess_encoding(sample: bytes) -> str:
    """The encoding of a text that begins with `sample`.

    >>> guess_encoding("can’t sleep".encode("cp1252"))
    'Windows-1252'
    """
    # chardet gives up on UTF-8 at one damaged byte, which would garble every other post in the file.
    text = sample.decode(errors="replace")
    if "\0" not in text and 2 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", "ignore")):
        return "utf-8-sig"
    from chardet import detect_all

    guesses = detect_all(sample, ignore_threshold=True, include_encodings=_ENCODINGS)
    best = max(guesses, key=lambda guess: guess["confidence"] * _ODDS.get(guess["encoding"], 1))
    return best["encoding"] or "utf-8-sig"


def guess_separator(text: str, known: Callable[[list[str]], int]) -> str:
    """That of a `sep=` line, or under which a row has most `known` headings, or the rows are most even.

    >>> guess_separator("Export, March\\nid;text\\n1;dizzy, sick", lambda cells: "text" in cells)
    ';'
    """
    if declared := _DECLARED.match(text):
        return declared[1]
    lines = [line for line in text[: 2**16].splitlines() if line.strip()][:_MOST_TITLE_ROWS]

    def fit(separator: str) -> tuple[int, int]:
        rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
        header = max(((known(row), len(row)) for row in rows), default=(0, 0))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return header if header[0] else (0, max(widths.values(), default=0))

    return max(",\t;|", key=fit)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}") from None


def read_csv(
    path: Path, is_header: Callable[[set[str]], bool], columns: str
) -> list[tuple[int, dict[str, str]]]:
    """Each row under the header, with its line.

    Headings are compared in snake_case. Without a header, it raises UserError and asks for `columns`.
    """
    text = read_text(path).replace("\0", "")
    separator = guess_separator(text, lambda cells: is_header(set(_headings(cells))))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    try:
        rows = [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
    except csv.Error as error:
        raise UserError(f"{path}, line {reader.line_num}: {error}") from None
    for start, (_, cells) in enumerate(rows[:_MOST_TITLE_ROWS], 1):
        if is_header(set(header := _headings(cells))):
            places = {name: header.index(name) for name in header}
            return [
                (line, {name: row[place] for name, place in places.items() if place < len(row)})
                for line, row in rows[start:]
                if any(row)
            ]
    raise UserError(f"{path} needs a header with the columns {columns}")


def _headings(cells: list[str]) -> list[str]:
    return ["_".join(cell.lower().split()).replace("-", "_") for cell in cells]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which then takes the file's place: nobody ever sees half of it.

    A link stays a link, and the file keeps its permissions. Raises UserError if it cannot be written.
    """
    target = path.resolve()
    try:
        if path.exists() and not path.is_file():  # a pipe or a device, which must stay what it is
            yield path
            return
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


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file whole or not at all. Raises UserError if it cannot be written."""
    with replacing(path) as draft:
        draft.write_bytes(content)
