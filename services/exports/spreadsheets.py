"""Writing rows for a spreadsheet, so that no cell is ever a formula."""

import csv
import io
import tempfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from ...config import UserError
from ..store.engines import chunks
from .listing import COLUMNS, FIRST_COLUMNS, LATER_COLUMNS, Row

ROWS_A_SHEET = 1_048_575
_CELL_UNITS = 32_767  # Excel counts UTF-16 units
_OVERFLOW = ["post_text_2", "post_text_3", "post_text_4"]  # enough for 50,000 emoji
_SHEET_COLUMNS = [*FIRST_COLUMNS, *_OVERFLOW, *LATER_COLUMNS]
_WIDTHS = {"post_id": 22, "created_at": 17, "drug": 18, "concept": 24, "text": 28, "post_text": 80}


def as_csv(rows: Iterable[Row]) -> Iterator[bytes]:
    """UTF-8 without a byte-order mark. Text that a spreadsheet would run gets an apostrophe in front."""
    yield _csv_lines([COLUMNS])
    for chunk in chunks(rows, 200):
        yield _csv_lines([_csv_cell(row[name]) for name in COLUMNS] for row in chunk)


def as_xlsx(rows: Iterable[Row]) -> Iterator[bytes]:
    """Text cells hold the text unchanged. Text past a cell's limit continues in further columns."""
    from xlsxwriter.exceptions import FileCreateError

    try:
        with tempfile.TemporaryDirectory(prefix="sidestream-") as folder:
            path = Path(folder) / "listing.xlsx"
            _write_book(path, rows)
            with path.open("rb") as file:
                yield from iter(lambda: file.read(2**16), b"")
    except (OSError, FileCreateError) as error:
        raise UserError(
            f"cannot build the workbook in {tempfile.gettempdir()}: {error}; free some room, or set TMPDIR"
        ) from None


def _write_book(path: Path, rows: Iterable[Row]) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "tmpdir": path.parent, "remove_timezone": True, "use_zip64": True}
    with xlsxwriter.Workbook(path, options) as book:
        styles = {
            "heading": book.add_format({"bold": True, "bottom": 1}),
            "text": book.add_format({"num_format": "@", "valign": "top"}),
            "prose": book.add_format({"text_wrap": True, "valign": "top"}),
            "time": book.add_format({"num_format": "yyyy-mm-dd hh:mm", "valign": "top"}),
            "plain": book.add_format({"valign": "top"}),
        }
        sheet, line = _add_sheet(book, styles), 0
        for row in rows:
            if line == ROWS_A_SHEET:
                sheet, line = _add_sheet(book, styles), 0
            line += 1
            cells = row | dict(
                zip(["post_text", *_OVERFLOW], _cell_sized(row["post_text"] or ""), strict=False)
            )
            for column, name in enumerate(_SHEET_COLUMNS):
                _write_cell(sheet, line, column, _flat(cells.get(name, "")), styles)


def _flat(value: Any) -> Any:
    if isinstance(value, dict):
        return "; ".join(f"{name} {version}" for name, version in value.items())
    return "; ".join(value) if isinstance(value, list) else value


def _iso(moment: datetime) -> str:
    return moment.isoformat().replace("+00:00", "Z")


def _csv_cell(value: Any) -> Any:
    value = _flat(value)
    if isinstance(value, datetime):
        return _iso(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and (
        value.startswith(("\t", "\r", "\n")) or value.lstrip().startswith(tuple("=+-@＝＋－＠"))
    ):
        return f"'{value}"
    return value


def _csv_lines(rows: Iterable[list[Any]]) -> bytes:
    # Quoting every text also keeps it in one cell where the spreadsheet splits on semicolons or tabs.
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return buffer.getvalue().encode()


def _add_sheet(book: Any, styles: dict[str, Any]) -> Any:
    number = len(book.worksheets()) + 1
    sheet = book.add_worksheet("Reactions" if number == 1 else f"Reactions {number}")
    for column, name in enumerate(_SHEET_COLUMNS):
        sheet.set_column(column, column, _WIDTHS.get(name, 13))
        sheet.write_string(0, column, name, styles["heading"])
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, 0, len(_SHEET_COLUMNS) - 1)
    return sheet


def _cell_sized(text: str) -> list[str]:
    pieces = []
    while len(units := text.encode("utf-16-le")) > 2 * _CELL_UNITS:
        pieces.append(units[: 2 * _CELL_UNITS].decode("utf-16-le", errors="ignore"))
        text = text[len(pieces[-1]) :]
    return [*pieces, text]


def _write_cell(sheet: Any, line: int, column: int, value: Any, styles: dict[str, Any]) -> None:
    if isinstance(value, datetime):
        if value.year > 1900:
            sheet.write_datetime(line, column, value, styles["time"])
            return
        value = _iso(value)  # before Excel's calendar begins
    if not isinstance(value, str):
        sheet.write(line, column, value, styles["plain"])
        return
    style = styles["prose" if len(value) > 60 or "\n" in value else "text"]
    if value.startswith("<r>") and value.endswith("</r>"):
        # XlsxWriter takes such a string for its own markup, and would write it unescaped.
        sheet.write_rich_string(line, column, value[0], value[1], value[2:], style)
    elif value:
        sheet.write_string(line, column, value, style)
