"""The glossary: a plain name and one short sentence for each concept, in a file that people edit."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .errors import UserError
from .files import guess_separator, read_text

if TYPE_CHECKING:
    from .settings import Settings

COLUMNS = ("concept", "plain", "meaning", "terms")
_REQUIRED = 3


class Gloss(NamedTuple):
    concept: str
    plain: str
    meaning: str
    terms: tuple[str, ...] = ()
    """The concept's medical names in the glossary's language, the usual one first."""


class Glossary:
    """Finds a concept by its name, in any case. A concept with no entry gets None, never a guess.

    >>> Glossary([Gloss("Myalgia", "Muscle pain", "Your muscles ache.")]).get("myalgia").plain
    'Muscle pain'
    """

    def __init__(self, glosses: Iterable[Gloss] = ()) -> None:
        self._glosses = {gloss.concept.casefold(): gloss for gloss in glosses}

    def get(self, concept: str) -> Gloss | None:
        return self._glosses.get(concept.casefold())

    def __iter__(self) -> Iterator[Gloss]:
        return iter(self._glosses.values())


def glossary_in(lang: str, settings: "Settings") -> Glossary:
    paths = {"en": settings.glossary, "fr": settings.glossary_fr}
    if lang not in paths:
        raise UserError(f"there are no plain words in the language {lang!r}; use {' or '.join(paths)}")
    return load_glossary(paths[lang])


def load_glossary(path: Path) -> Glossary:
    """Read its rows, as an editor or a spreadsheet saved them. Raises UserError for a bad row."""
    text = read_text(path)
    separator = "\t" if "\t" in text else guess_separator(text, _is_header)
    columns: Sequence[str] = COLUMNS
    glosses: dict[str, Gloss] = {}
    for number, line in enumerate(text.splitlines(), 1):
        if line.lstrip('" ').startswith("#"):
            continue
        try:
            cells = [" ".join(cell.split()) for cell in next(csv.reader([line], delimiter=separator), [])]
        except csv.Error as error:
            raise UserError(f"{path} line {number}: {error}; is this a glossary?") from None
        if _is_header(cells):
            given = [cell.casefold() for cell in cells]
            columns = [*given, *(name for name in COLUMNS if name not in given)]
        elif any(cells):
            row = dict(zip(columns, cells, strict=False))
            concept, plain, meaning, terms = (row.get(name, "") for name in COLUMNS)
            if any(cells[len(columns) :]) or not (concept and plain and meaning):
                raise UserError(
                    f"{path} line {number}: write a concept, a plain name and a meaning, with tabs between"
                )
            if concept.casefold() in glosses:
                raise UserError(f"{path} line {number}: {concept!r} is there twice; keep one row")
            names = tuple(filter(None, map(str.strip, terms.split("|"))))
            glosses[concept.casefold()] = Gloss(concept, plain, meaning, names)
    return Glossary(glosses.values())


def _is_header(cells: list[str]) -> bool:
    """Also one that lacks a column, so that its rows are refused and not read into the wrong ones."""
    return len({cell.strip().casefold() for cell in cells}.intersection(COLUMNS)) >= _REQUIRED
