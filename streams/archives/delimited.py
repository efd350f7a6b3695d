"""CSV and its relatives: finding the dialect, and reading past a stray quote."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice
from typing import Any, NamedTuple

from ...config.files import guess_separator
from ...config.limits import MAX_COLUMNS, MAX_POST_CHARACTERS, MAX_RECORD_BYTES
from ..events import BadRecord
from .chunks import TOO_LARGE, split_lines
from .columns import Layout
from .dates import platform_time
from .drafts import Draft
from .options import Reading
from .tables import HEADER_WITHIN_ROWS, Header, Row, find_header, next_header, no_text_column, table_posts

_TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".psv"}
_WRAPPED = re.compile(r'\s*"((?:[^"]|"")*+)"\s*')
_SAMPLE_ROWS = 2 * HEADER_WITHIN_ROWS
_MOST_SEPARATORS = MAX_COLUMNS + MAX_POST_CHARACTERS
_TOO_WIDE = f"the row has over {MAX_COLUMNS:,} cells"

csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))


class Dialect(NamedTuple):
    separator: str
    quoted: bool = True
    """False for a file in which quotes are only text, as in many tab-separated ones."""
    escape: str | None = None

    def reader(self, lines: Iterator[str], *, strict: bool) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            escapechar=self.escape,
            skipinitialspace=True,
            strict=strict,
        )


class Table(NamedTuple):
    dialect: Dialect
    header: Header
    header_line: int

    def posts(self, chunks: Iterator[str], reading: Reading) -> Iterator[Draft | BadRecord]:
        return table_posts(self._rows(chunks, reading), self.header, reading)

    def _rows(self, chunks: Iterator[str], reading: Reading) -> Iterator[Row | Header | BadRecord]:
        header, ended = self.header, False

        def watched() -> Iterator[str]:
            nonlocal ended
            yield from chunks
            ended = True

        feed = _Feed(split_lines(watched()), self.dialect.separator, len(header.names))
        for row in dropwhile(
            lambda row: _line_of(row) <= self.header_line, _rows(feed, self.dialect, reading)
        ):
            if isinstance(row, BadRecord):
                yield row
                continue
            line, cells = row
            if not any(cells):
                continue
            if another := next_header(cells, header, reading.options.columns):
                header, feed.width = another, len(cells)
                yield header
            elif len(cells) > feed.width and header.layout.places.get("text") == feed.width - 1:
                yield line, _rejoined(cells, feed)
            elif ended and 1 < len(cells) < feed.width:  # only a last line with no line feed is read so late
                yield reading.bad(
                    line, "the last row lacks cells; the file may be cut short", "\t".join(cells)
                )
            else:
                yield row


def find_table(sample: str, reading: Reading) -> Table | None:
    """How to read a text that begins with `sample`, or None if it is no table.

    Raises UserError for a table with no column of text.
    """
    chosen = reading.options.columns
    named = {role: name for role, name in chosen.items() if not name.isdecimal()}
    separator = guess_separator(sample, lambda cells: len(Layout(cells, named).places))
    lines = sample.split("\n")
    expected = bool(chosen or reading.suffixes & _TABLE_SUFFIXES or sample.lstrip('"')[:4].lower() == "sep=")
    rows = _sample_rows(lines, Dialect(separator), reading)
    cells = [cells for _, cells in rows]
    if (header := find_header(cells, chosen)) and (expected or _convincing(header, rows)):
        line = rows[header.position][0] if header.position >= 0 else 0
        return Table(_dialect(separator, lines[line:], len(header.names)), header, line)
    if _tabular(cells, separator, expected) or "text" in chosen:
        raise no_text_column(cells, reading)
    if expected and any(line.startswith('"') for line in lines):
        # A spreadsheet quotes its cells even where there is one column and no header.
        return Table(Dialect(separator), Header(-1, [""], Layout([""], {"text": "1"})), 0)
    return None


def _sample_rows(lines: list[str], dialect: Dialect, reading: Reading) -> list[Row]:
    feed = _Feed(iter(lines), dialect.separator, 0)
    rows = (row for row in _rows(feed, dialect, reading) if not isinstance(row, BadRecord))
    return list(islice((row for row in rows if any(map(str.strip, row[1]))), _SAMPLE_ROWS))


def _convincing(header: Header, rows: list[Row]) -> bool:
    """Whether a header is more than a line of plain text that happens to say "review"."""
    if len(header.layout.places) > 1:
        return True
    below = [len(cells) for _, cells in rows[header.position + 1 :]]
    if len(header.names) == 1:
        return header.position == 0
    return 2 * below.count(len(header.names)) > len(below)


def _tabular(rows: Sequence[Sequence[str]], separator: str, expected: bool) -> bool:
    """Whether rows with no column of text are a table all the same, and so not one post a line."""
    if len(rows) < 2:
        return False
    ((width, count),) = Counter(map(len, rows)).most_common(1)
    if width < 2 or count < max(2, 0.7 * len(rows)):
        return False
    even = [row for row in rows if len(row) == width]
    columns = zip(*even[1:], strict=True)
    has_data = any(
        all(cell.strip().isdecimal() or platform_time(cell) for cell in column) for column in columns
    )
    longest = max(len(cell.split()) for cell in even[0])
    has_labels = longest <= 3 if expected else longest <= 1 and width > 2
    return has_data or has_labels or separator == "\t" or len(Layout(even[0], {}).places) > 1


def _dialect(separator: str, lines: list[str], width: int) -> Dialect:
    """Take the usual quoting unless the sample contradicts it."""
    usual = Dialect(separator)
    lines = lines[:-1] or lines  # the last may be cut
    if separator == "\t" and all(line.count("\t") == width - 1 for line in lines if line):
        cells = (cell for line in lines for cell in line.split("\t"))
        if any('"' in cell and not _WRAPPED.fullmatch(cell) for cell in cells):
            return Dialect(separator, quoted=False)
    if any('\\"' in line for line in lines):
        return min(usual, Dialect(separator, escape="\\"), key=lambda dialect: _faults(dialect, lines, width))
    return usual


def _faults(dialect: Dialect, lines: list[str], width: int) -> int:
    reader, faults = dialect.reader((f"{line}\n" for line in lines), strict=True), 0
    while True:
        try:
            faults += len(next(reader)) not in (0, width)
        except csv.Error:
            faults += 1
        except StopIteration:
            return faults


def _line_of(row: Row | BadRecord) -> int:
    return row.line or 0 if isinstance(row, BadRecord) else row[0]


class _Feed:
    """Lines for the csv module. It keeps those of the current record, so that they can be read again."""

    def __init__(self, lines: Iterator[str | None], separator: str, width: int) -> None:
        self._lines = lines
        self.separator = separator
        self.width = width
        self.again: str | None = None
        self.ended = False
        self.start_record()

    def start_record(self) -> None:
        self.held: list[str] = []
        self.past_limit: str | None = None
        self._size = self._separators = 0

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        try:
            line = next(self._lines) if self.again is None else self.again
        except StopIteration:
            self.ended = True
            raise
        self.again = None
        self.held.append(line or "")
        self._size += len(line or "") + 1
        self._separators += line.count(self.separator) if line else 0
        if line is None or self._size > MAX_RECORD_BYTES or self._separators > _MOST_SEPARATORS:
            self.past_limit = _TOO_WIDE if self._separators > _MOST_SEPARATORS else TOO_LARGE
            raise csv.Error
        return line + "\n"


def _rows(feed: _Feed, dialect: Dialect, reading: Reading) -> Iterator[Row | BadRecord]:
    reader = dialect.reader(feed, strict=True)
    number = 1
    while True:
        feed.start_record()
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield from _recover(feed, number, dialect, reading)
        number += len(feed.held)


def _rejoined(cells: Sequence[str], feed: _Feed) -> list[str]:
    """Where the text comes last, separators in it need no quotes."""
    last, separator = feed.width - 1, feed.separator
    # It is taken from the line itself where it can be, because the csv module drops spaces in it.
    pieces = feed.held[-1].split(separator)[last - len(cells) :]
    if [piece.lstrip(" ") for piece in pieces] == cells[last:]:
        return [*cells[:last], separator.join(pieces).rstrip(f"{separator} ")]
    return [*cells[:last], (separator + " " * (separator in ",;")).join(filter(None, cells[last:]))]


def _recover(feed: _Feed, number: int, dialect: Dialect, reading: Reading) -> Iterator[Row | BadRecord]:
    """Read a record with a misplaced quote line by line, so that it cannot swallow the rows after it."""
    held, width = feed.held, feed.width
    if feed.past_limit and len(held) == 1:
        yield reading.bad(number, feed.past_limit)
        return
    if feed.ended and not any(len(line.split(dialect.separator)) == width for line in held[1:]):
        yield reading.bad(number, "a quote is never closed; the file may be cut short", "\n".join(held))
        return
    if len(held) > 1 and not feed.ended:
        feed.again = held.pop()  # the quote that broke this record may open a sound one
    for offset, line in enumerate(held):
        cells = _loose_cells(line, dialect, width)
        if line and len(cells) < width:
            yield reading.bad(number + offset, "a misplaced quote hides where the row's cells end", line)
        else:
            yield number + offset, cells


def _loose_cells(line: str, dialect: Dialect, width: int) -> list[Any]:
    cells = line.split(dialect.separator)
    if len(cells) != width > 1:
        return next(dialect.reader(iter([line]), strict=False), [])
    return [whole[1].replace('""', '"') if (whole := _WRAPPED.fullmatch(cell)) else cell for cell in cells]
