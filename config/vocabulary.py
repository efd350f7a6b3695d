"""A team's own synonyms and concepts, in a CSV file that the normaliser reads when it starts."""

import csv
from pathlib import Path
from typing import NamedTuple

from .errors import UserError
from .files import read_csv, read_text, replacing


class Entry(NamedTuple):
    """`phrase` means `concept`. A concept that is not SIDER's needs an id of the team's own."""

    phrase: str
    concept: str
    concept_id: str = ""


def load_vocabulary(path: Path) -> list[Entry]:
    """No file means no entries. Raises UserError for a file without the columns `phrase` and `concept`."""
    if not (path.exists() and read_text(path).strip()):
        return []
    rows = read_csv(path, {"phrase", "concept"}.issubset, "phrase, concept and optionally concept_id")
    return [_entry(record, path) for _, record in rows]


def save_vocabulary(path: Path, entries: list[Entry]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([Entry._fields, *entries])


def _entry(record: dict[str, str], path: Path) -> Entry:
    entry = Entry(*(record.get(name, "") for name in Entry._fields))
    if not entry.concept:
        raise UserError(f"{path}: the phrase {entry.phrase!r} has no concept")
    return entry._replace(phrase=entry.phrase or entry.concept)
