"""Excel workbooks. Every visible sheet with a column of text is read, a row at a time."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from ..events import BadRecord
from .chunks import Damaged, PastLimit, as_file, read_chunks
from .drafts import Draft
from .options import Reading
from .tables import HEADER_WITHIN_ROWS, Header, Row, find_header, next_header, no_text_column, table_posts

# A workbook keeps its texts in one table, which has to be held in memory.
MAX_SHARED_TEXT_BYTES = 2**29
MAX_ITEM_BYTES = 2**23
MAX_ROWS = 2**20  # as in Excel

_END_OF_ITEM = re.compile(rb"</(?:\w+:)?(?:row|si)>|<(?:\w+:)?row ")

# What openpyxl and the XML parsers under it raise for a broken part.
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, OSError, SyntaxError, LookupError, TypeError, ValueError)


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist()


def workbook_posts(
    file: IO[bytes], archive: zipfile.ZipFile, reading: Reading
) -> Iterator[Draft | BadRecord]:
    from openpyxl.reader.excel import ExcelReader

    held = (part.file_size for part in archive.infolist() if "sharedStrings" in part.filename)
    if sum(held) > MAX_SHARED_TEXT_BYTES:
        raise reading.unreadable(
            f"its texts are over the limit of {MAX_SHARED_TEXT_BYTES >> 20} MiB; save it as CSV"
        )
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and other things that are not read
    try:
        reader = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
        reader.archive = _Guarded(file)
        reader.read()
    except _BROKEN:
        raise reading.unreadable("the workbook is damaged; save it again") from None
    tables, samples = [], []
    for sheet in reader.wb.worksheets:
        if sheet.sheet_state == "visible":
            rows = _rows(sheet)
            top = list(islice(rows, HEADER_WITHIN_ROWS))
            samples += [cells for _, cells in top]
            if header := find_header([cells for _, cells in top], reading.options.columns):
                tables.append((sheet.title, header, chain(top[header.position + 1 :], rows)))
    if not tables:
        raise no_text_column(samples, reading)
    # A sheet of notes may have a cell that says "Comments", but it names no second column.
    best = max((header for _, header, _ in tables), key=lambda header: header.score)
    for title, header, below in tables:
        if header.score[0] >= min(best.score[0], 2) or header.text_key == best.text_key:
            yield from table_posts(_within(below, header, reading), header, reading)
        else:
            reading.options.warn(
                f"passed over: the sheet {title!r} of {reading.origin} looks like notes; "
                "if it holds posts, save it as a file of its own"
            )


def _within(rows: Iterator[Row], header: Header, reading: Reading) -> Iterator[Row | Header]:
    for line, cells in rows:
        if another := next_header(cells, header, reading.options.columns):
            yield (header := another)
        else:  # a note beside the table shifts no cell, as a stray separator does in CSV
            yield line, cells[: len(header.names)]


class _Guarded(zipfile.ZipFile):
    """openpyxl holds a row, a shared text or any other part whole, so none may be large."""

    def open(self, *arguments: Any, **options: Any) -> IO[bytes]:
        return as_file(self._chunks(super().open(*arguments, **options)))

    def _chunks(self, part: IO[bytes]) -> Iterator[bytes]:
        held = 0
        for chunk in read_chunks(part):
            held = 0 if _END_OF_ITEM.search(chunk) else held + len(chunk)
            if held > MAX_ITEM_BYTES:
                raise PastLimit(
                    f"has a row or a part over the limit of {MAX_ITEM_BYTES >> 20} MiB; save it as CSV"
                )
            yield chunk


def _rows(sheet: Any) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    def plain(cell: Any) -> Any:
        if not isinstance(cell, str):
            return "" if cell is None else cell
        return unescape(cell).replace("\r\n", "\n").replace("\r", "\n")

    sheet.reset_dimensions()  # some programs record a wrong size
    try:
        for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > MAX_ROWS:
                raise PastLimit(f"has over {MAX_ROWS:,} rows in a sheet; save it as CSV")
            if any(cell is not None for cell in cells):
                yield number, [plain(cell) for cell in cells]
    except _BROKEN as error:
        raise Damaged from error
