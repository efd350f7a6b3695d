"""The digital-media section of a periodic safety report, as JSON, Word, Excel or printable HTML."""

from .formats import MEDIA_TYPES, Format, format_of, write_report
from .gathering import make_report
from .record import Report

__all__ = ["MEDIA_TYPES", "Format", "Report", "format_of", "make_report", "write_report"]
