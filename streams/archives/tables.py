"""Rows of cells to posts, whether they came from CSV or from a workbook."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time
from functools import cached_property, lru_cache
from itertools import chain, repeat
from typing import Any

from ...config.limits import MAX_COLUMNS
from ..events import BadRecord
from .columns import ROUNDED_ID, TEXT_NAMES, USUAL_NAMES, Layout, column_key
from .dates import is_date
from .drafts import Draft
from .options import NotAnArchive, Reading

Row = tuple[int, Sequence[Any]]
"""A line number and its cells."""

HEADER_WITHIN_ROWS = 50

_BLANKS = " \t\n\xa0\ufeff\u200b\x1a"
_NO_VALUE = {"", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "<na>", "\\n"}
# How people stop a spreadsheet from rounding a long number, and how pandas writes a whole one.
_PROTECTED_ID = re.compile(r"""'?(\d+)(?:[.,]0)?|="(\w+)\"""")
_LONGEST_HEADING = 100
_ROUNDED_TIME = re.compile(r"\d[.,]\d{1,5}E\+\d\d")


@dataclass(frozen=True)
class Header:
    position: int
    """Among the rows; -1 for a table that has no header."""
    names: Sequence[Any]
    layout: Layout

    @property
    def score(self) -> tuple[int, int, bool]:
        filled = [column_key(name) for name in self.names if name]
        return len(self.layout.places) - len(self.layout.missing), len(filled), "text" in filled

    @property
    def text_place(self) -> int:
        return self.layout.places.get("text", self.layout.places.get("title", 0))

    @cached_property
    def text_key(self) -> str:
        return column_key(self.names[self.text_place])


def find_header(rows: Sequence[Sequence[Any]], chosen: Mapping[str, str]) -> Header | None:
    """The row that names the most columns, one of them the text. Titles above it name fewer."""
    named = {role: name for role, name in chosen.items() if not name.isdecimal()}
    by_number = chosen.get("text", "").isdecimal()
    best = None
    for position, row in enumerate(rows[:HEADER_WITHIN_ROWS]):
        layout = Layout(row, named)
        if not (layout.has_text or (by_number and layout.places)):
            continue
        if by_number and len(layout.places) == 1 and any(map(_is_value, row)):
            continue  # a row of data, one of whose cells says "comment"
        header = Header(position, row, Layout(row, chosen))
        if header.layout.has_text and (
            best is None or header.score[0] > best.score[0] or _is_title(best, header)
        ):
            best = header
    if best is None and by_number and rows:
        names = [""] * max(map(len, rows))
        best = Header(0 if _begins_with_labels(rows) else -1, names, Layout(names, chosen))
    return best if best and best.layout.has_text else None


def _is_value(cell: Any) -> bool:
    return _cell(cell).isdecimal() or is_date(_cell(cell))


def _begins_with_labels(rows: Sequence[Sequence[Any]]) -> bool:
    """Whether the first row has a word above a column of numbers or dates, and has none of them itself."""
    columns = zip(*rows, strict=False) if len(rows) > 1 and not any(map(_is_value, rows[0])) else ()
    return any(_cell(top).lower() not in _NO_VALUE and all(map(_is_value, below)) for top, *below in columns)


def _is_title(earlier: Header, later: Header) -> bool:
    """Whether a lone word such as "Reviews", or a label and its value, only stands above the real header."""
    if earlier.score[1] == 2 and list(earlier.layout.places.values()) == [0]:
        return later.score > earlier.score and later.score[1] > 2 and not any(map(_is_value, later.names))
    return earlier.score[1] == 1 and later.score > earlier.score


def no_text_column(rows: Sequence[Sequence[Any]], reading: Reading) -> NotAnArchive:
    top = rows[:HEADER_WITHIN_ROWS]
    most = max((sum(map(bool, row)) for row in top), default=0)
    # pandas and R leave the first column without a name.
    widest = next((row for row in top if row and 1 + sum(map(bool, row[1:])) >= most), ())
    if wanted := reading.options.columns.get("text"):
        return reading.unreadable(f"it has no column {wanted!r} for --text-column; it has {_listed(widest)}")
    return reading.unreadable(
        f"expected a column such as text, body or review, but it has {_listed(widest)}; "
        "name one, or give its number, with --text-column"
    )


def _listed(names: Sequence[Any]) -> str:
    return ", ".join(repr(str(name)[:24]) for name in names[:12] if name) or "none"


def next_header(cells: Sequence[Any], header: Header, chosen: Mapping[str, str]) -> Header | None:
    """Files joined end to end each bring a header, whose columns may differ from the last one's."""
    words = [cell for cell in cells if type(cell) is str]
    if cells != header.names and max(map(len, words), default=0) > _LONGEST_HEADING:
        return None
    if not any(map(_may_head_texts, words, repeat(header.text_key))) or header.position < 0:
        return None
    keys, before = ({column_key(name) for name in names if name} for names in (cells, header.names))
    # A row of data may say "comment" and "user" too, but it also says something else.
    if not (keys <= before | USUAL_NAMES or len(keys & before) > 1) or any(map(_is_value, cells)):
        return None
    if len(keys) == 1 and keys != before:
        return None
    # A column that was given by number is followed by its name.
    named = {
        role: str(header.names[header.layout.places[role]]) for role in chosen.keys() & header.layout.places
    }
    layout = Layout(cells, named)
    if layout.missing:
        layout = Layout(cells, {role: name for role, name in named.items() if role not in layout.missing})
    return Header(0, cells, layout) if layout.has_text else None


@lru_cache(maxsize=1024)
def _may_head_texts(cell: str, text_key: str) -> bool:
    return bool(key := column_key(cell)) and (key in TEXT_NAMES or key == text_key)


def table_posts(
    rows: Iterator[Row | Header | BadRecord], header: Header, reading: Reading
) -> Iterator[Draft | BadRecord]:
    """Read the rows below `header`. Raises UserError if a column that the user named is not there."""
    for role, name in header.layout.missing.items():
        raise reading.unreadable(
            f"it has no column {name!r} for --{role}-column; it has {_listed(header.names)}"
        )
    for row in chain([header], rows):
        if isinstance(row, BadRecord):
            yield row
            continue
        if isinstance(row, Header):
            layout, width, text_place = row.layout, len(row.names), row.text_place
            if width > MAX_COLUMNS:
                raise reading.unreadable(f"it has over {MAX_COLUMNS:,} columns")
            continue
        line, given = row
        cells = [*map(_cell, given), *[""] * (width - len(given))]
        if not any(cells) or (len(given) == 1 and cells[0] == "```"):
            continue
        if any(cells[width:]):
            # Nearly always the text holds a separator, and so pushed the later cells along.
            realigned = cells[:text_place] + cells[text_place + len(cells) - width :]
            reason = f"the row has {len(cells)} cells, but the header has {width}"
            yield reading.bad(line, reason, _raw(cells), layout.owner(realigned))
            continue
        if layout.exported:  # its text is exact, spaces and all
            cells = [
                cell if type(cell) is str else tidy for cell, tidy in zip(given, cells, strict=False)
            ] + cells[len(given) :]
        else:
            _tidy(cells, layout, line, reading)
        draft = layout.draft(cells, line)
        if draft and not draft.post.text:
            yield reading.bad(line, "the row has no text", _raw(cells), layout.owner(cells))
        elif draft:
            yield draft


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return value.strip(_BLANKS)
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return "" if value is None else value.isoformat() if isinstance(value, date | time) else str(value)


def _tidy(cells: list[str], layout: Layout, line: int, reading: Reading) -> None:
    for role, place in layout.places.items():
        cell = cells[place]
        if len(cell) <= 4 and role != "text" and cell.lower() in _NO_VALUE:
            cells[place] = ""
        elif role == "id" and not cell.isalnum():
            if protected := _PROTECTED_ID.fullmatch(cell):
                cells[place] = protected[1] or protected[2]
            elif ROUNDED_ID.fullmatch(cell):
                message = f"a spreadsheet has rounded the id {cell}; save ids as text to keep them exact"
                reading.warn_once("id", line, message)
        elif role == "date" and _ROUNDED_TIME.fullmatch(cell):
            message = f"a spreadsheet has rounded the date {cell}; save it with all of its digits"
            reading.warn_once("rounded date", line, message)


def _raw(cells: list[str]) -> str:
    return "\t".join(cells)
