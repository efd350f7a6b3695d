"""The glossary: a plain name and one short sentence for each concept, in a file that people edit."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .errors import UserError
from .files import read_text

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
    """Read tab-separated rows, as an editor or a spreadsheet saved them. Raises UserError for a bad row."""
    glosses: dict[str, Gloss] = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not line.strip() or line.lstrip('" ').startswith("#"):
            continue
        try:
            cells = [" ".join(cell.split()) for cell in next(csv.reader([line.rstrip()], delimiter="\t"))]
        except csv.Error as error:
            raise UserError(f"{path} line {number}: {error}; is this a glossary?") from None
        if tuple(map(str.casefold, cells)) in (COLUMNS, COLUMNS[:_REQUIRED]):
            continue
        if not _REQUIRED <= len(cells) <= len(COLUMNS) or not all(cells[:_REQUIRED]):
            raise UserError(
                f"{path} line {number}: write a concept, a plain name and a meaning, with tabs between"
            )
        if cells[0].casefold() in glosses:
            raise UserError(f"{path} line {number}: {cells[0]!r} is there twice; keep one row")
        concept, plain, meaning, *rest = cells
        terms = tuple(filter(None, map(str.strip, "".join(rest).split("|"))))
        glosses[concept.casefold()] = Gloss(concept, plain, meaning, terms)
    return Glossary(glosses.values())
