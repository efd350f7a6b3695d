"""Reading a team's list of drugs: one name a line, or a spreadsheet saved as CSV."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from .errors import UserError
from .files import guess_separator
from .watchlist import WatchedDrug

MAX_ROWS = 20_000
_MAX_LINES = 3 * MAX_ROWS  # room for a header, comments and empty lines

# The headings of each column, best first.
_NAME = ("generic name", "generic", "drug", "drugs", "drug name", "name", "names", "active ingredient",
         "ingredient", "substance", "inn", "medicine", "medication", "product", "product name", "brand",
         "brand name")  # fmt: skip
_ALIASES = ("aliases", "alias", "synonyms", "other names")
_EXCLUSIONS = ("exclusions", "exclusion", "exclude")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")


def parse_drug_list(text: str, origin: str, *, custom: bool = False) -> list[tuple[int, WatchedDrug]]:
    """Each drug as it is written, with its line. Without a header row, every cell is a name.

    Raises UserError, naming `origin`, for a file that is not such a list.

    >>> parse_drug_list("Drug;Aliases\\nOzempic;sema|oz", "team.csv")
    [(2, WatchedDrug(name='Ozempic', aliases=('sema', 'oz'), exclusions=(), custom=False))]
    """
    drugs = list(islice(_drugs(text, origin, custom), MAX_ROWS + 1))
    if len(drugs) > MAX_ROWS:
        raise _too_long(origin)
    return drugs


def _too_long(origin: str) -> UserError:
    return UserError(f"{origin} is too long for {MAX_ROWS:,} names; an empty watchlist watches all drugs")


def _drugs(text: str, origin: str, custom: bool) -> Iterator[tuple[int, WatchedDrug]]:
    if "\0" in text:
        raise UserError(f"{origin} is not text; save a spreadsheet as CSV first")
    try:
        rows = list(_rows(text, origin))
    except csv.Error as error:
        raise UserError(f"{origin} is not a list or a CSV file: {error}") from None
    # Titles, of one cell each, may stand above a header of several. "Paxil, brand" is no header.
    wide = next((at for at, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), 0)
    if rows and set(_headings(rows[wide][1])) & (set(_NAME) - {"generic", "brand"}):
        rows = rows[wide:]
    header = _headings(rows[0][1]) if rows else []
    if not set(header) & set(_NAME):
        yield from (
            (line, WatchedDrug(cell, custom=custom)) for line, cells in rows for cell in cells if cell
        )
        return
    for line, cells in rows[1:]:
        row = dict(zip(header, cells, strict=False))
        if name := _first(row, _NAME):
            aliases, exclusions = _items(_first(row, _ALIASES)), _items(_first(row, _EXCLUSIONS))
            yield line, WatchedDrug(name, aliases, exclusions, custom)


def _headings(cells: list[str]) -> list[str]:
    return [re.sub(r"[\s_-]+", " ", cell.lower()) for cell in cells]


def _rows(text: str, origin: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline=None).readlines()
    if len(lines) > _MAX_LINES:
        raise _too_long(origin)
    # Excel may name its separator on a line of its own.
    lines = ["\n" if line.lstrip().startswith(("#", "sep=", "```")) else line for line in lines]
    separator = guess_separator("".join(lines), lambda cells: len(set(_headings(cells)) & set(_NAME)))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for row in reader:
        cells = [_BULLET.sub("", " ".join(cell.split())) for cell in row]
        if any(cells):
            yield reader.line_num, cells


def _first(row: dict[str, str], headings: tuple[str, ...]) -> str:
    return next((row[heading] for heading in headings if row.get(heading)), "")


def _items(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(r"[,;|]", cell))))
