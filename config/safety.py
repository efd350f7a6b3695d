"""The editable lists that decide what is serious and what is a drug's intended effect."""

from contextlib import closing
from pathlib import Path
from typing import TypeVar
from zipfile import BadZipFile

import msgspec

from .errors import UserError
from .files import read_csv, read_toml

BUNDLED_SERIOUS = Path(__file__).with_name("serious.toml")

_File = TypeVar("_File")
_TERM_COLUMNS = ("pt_name", "preferred_term", "pt", "meddra_pt", "concept", "term", "event", "name")
_WANTED = "PT Name, preferred term or concept"
_MOST_ROWS, _MOST_COLUMNS = 100_000, 50


class SeriousEvents(msgspec.Struct, forbid_unknown_fields=True):
    groups: dict[str, list[str]] = {}
    """Concept names, in groups that are only for the reader."""
    admission_phrases: list[str] = []
    """A post that reports a reaction and has one of these, undenied, is at least possibly serious."""
    published: list[str] = []
    """The terms of a list such as EMA's. Those that are no known concept are passed over."""


class IntendedEffect(msgspec.Struct, forbid_unknown_fields=True):
    drugs: list[str]
    concepts: list[str]


class _IntendedEffects(msgspec.Struct, forbid_unknown_fields=True):
    effect: list[IntendedEffect] = []


def load_serious(path: Path) -> SeriousEvents:
    """From TOML, or from a CSV or workbook with a column of preferred terms, such as EMA's IME list."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return SeriousEvents(published=_terms_in_workbook(path))
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        rows = read_csv(path, lambda header: not header.isdisjoint(_TERM_COLUMNS), _WANTED)
        column = next((name for name in _TERM_COLUMNS if rows and name in rows[0][1]), "")
        return SeriousEvents(published=_checked(path, [row.get(column, "") for _, row in rows]))
    return _load(path, SeriousEvents)


def load_intended(path: Path) -> list[IntendedEffect]:
    return _load(path, _IntendedEffects).effect


def _load(path: Path, kind: type[_File]) -> _File:
    try:
        return msgspec.convert(read_toml(path), kind)
    except msgspec.ValidationError as error:
        raise UserError(f"{path}: {error}") from None


def _terms_in_workbook(path: Path) -> list[str]:
    from openpyxl import load_workbook

    try:
        with closing(load_workbook(path, read_only=True, data_only=True)) as workbook:
            for sheet in workbook:
                cells = sheet.iter_rows(max_row=_MOST_ROWS, max_col=_MOST_COLUMNS, values_only=True)
                rows = ([" ".join(str(cell or "").split()) for cell in row] for row in cells)
                for row in rows:
                    header = [cell.lower().replace(" ", "_") for cell in row]
                    if columns := [header.index(name) for name in _TERM_COLUMNS if name in header]:
                        return _checked(path, [below[columns[0]] for below in rows])
    except (OSError, BadZipFile, KeyError, ValueError) as error:
        raise UserError(f"cannot read {path} as a workbook: {error}") from None
    raise UserError(f"{path} needs a header with the columns {_WANTED}")


def _checked(path: Path, terms: list[str]) -> list[str]:
    if not any(terms):
        raise UserError(f"{path} has no term under its header")
    return list(filter(None, terms))
