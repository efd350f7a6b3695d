"""A team's own synonyms and concepts, in a CSV file that the normaliser reads when it starts."""

import csv
import io
from pathlib import Path
from typing import NamedTuple

from .errors import UserError
from .files import read_text


class Entry(NamedTuple):
    """`phrase` means `concept`. A concept that is not SIDER's needs an id of the team's own."""

    phrase: str
    concept: str
    concept_id: str = ""


def load_vocabulary(path: Path) -> list[Entry]:
    """No file means no entries. Raises UserError for a file without the columns `phrase` and `concept`."""
    text = read_text(path) if path.exists() else ""
    if not text.strip():
        return []
    for delimiter in ",;\t":
        rows = [
            [cell.strip() for cell in row]
            for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        ]
        for number, row in enumerate(rows):
            header = [cell.lower().replace(" ", "_") for cell in row]
            if "phrase" in header and "concept" in header:
                records = (dict(zip(header, row, strict=False)) for row in rows[number + 1 :] if any(row))
                return [_entry(record, path) for record in records]
    raise UserError(f"{path} needs a header with the columns phrase, concept and optionally concept_id")


def save_vocabulary(path: Path, entries: list[Entry]) -> None:
    unfinished = path.with_name(f"{path.name}.part")
    try:
        with unfinished.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([Entry._fields, *entries])
        unfinished.replace(path)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None


def _entry(record: dict[str, str], path: Path) -> Entry:
    entry = Entry(*(record.get(name, "") for name in Entry._fields))
    if not entry.concept:
        raise UserError(f"{path}: the phrase {entry.phrase!r} has no concept")
    return entry._replace(phrase=entry.phrase or entry.concept)
