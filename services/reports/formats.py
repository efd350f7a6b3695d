"""The files that a report can be."""

from pathlib import Path
from typing import Literal

import msgspec

from ...config import UserError
from .layout import lay_out
from .record import Report

Format = Literal["docx", "xlsx", "html", "json"]

MEDIA_TYPES: dict[Format, str] = {
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "html": "text/html",
    "json": "application/json",
}


def format_of(path: Path) -> Format:
    """Raises UserError for a file whose name asks for no format of a report."""
    suffix = path.suffix.lower()
    for format in MEDIA_TYPES:
        if f".{format}" in (suffix, f"{suffix}l"):  # .htm too
            return format
    raise UserError(f"cannot write a report as {path.name!r}; end the name in .docx, .xlsx, .html or .json")


def write_report(report: Report, format: Format) -> bytes:
    # Each writer brings a library that the others, and a server that makes no report, do not need.
    if format == "json":
        return msgspec.json.encode(report) + b"\n"
    if format == "docx":
        from .word import write
    elif format == "xlsx":
        from .excel import write
    else:
        from .html import write
    return write(lay_out(report))
