"""Tells JSON, tables and plain text apart by their first lines."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from ...models import Post
from ..events import Event
from .chunks import CHUNK_BYTES, TOO_LARGE, peek, split_lines
from .delimited import find_table
from .drafts import Draft
from .json_values import ASIDES, WRAPPER, document_values, line_values, parse
from .options import Reading
from .records import record_events

EXPECTED = 'expected JSON records with a "text" field, a platform\'s own JSON, a table or lines of text'

_ARRAY = re.compile(r'\[\s*(\{|\[|\]|"(?:[^"\\]|\\.)*+"\s*[,\]]|\Z)')
_OBJECT = re.compile(r'\{\s*("|\}|$)')
_SPREAD_OUT = re.compile(r'\{[^\n]*\n\s*(?:"|\})|\{\s*\n')
_ACCOUNT_SCRIPT = re.compile(r"window\.YTD\.(\w+)\.part\d+\s*=")
_MARKUP = re.compile(r"<(\?xml|!doctype|html)|\{\\rtf", re.IGNORECASE)
_CONTROLS = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f\ufffd]")
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_TEXT_SUFFIXES = {".txt", ".text"}
_LINES_TRIED = 20


def text_events(chunks: Iterator[str], reading: Reading) -> Iterator[Event | Draft]:
    """Raises UserError if the text is in no known format."""
    head, chunks = peek(chunks, 1, "")
    if "\n" in head and _is_record(head.partition("\n")[0]):  # a pipe may have no more to give yet
        return record_events(line_values(chunks), reading)
    sample, chunks = peek(chunks, CHUNK_BYTES, "")
    start = sample.lstrip()
    # Reading on to the end raises Damaged if that is why there is nothing.
    if len(sample) < CHUNK_BYTES and not start and not "".join(chunks).strip():
        raise reading.unreadable(f"it is empty; {EXPECTED}")
    if script := _ACCOUNT_SCRIPT.match(sample):
        if script[1] not in ("tweet", "tweets"):
            raise reading.unreadable("of an X account's archive, only tweets.js is read")
        return record_events(document_values(chain([next(chunks)[script.end() :]], chunks)), reading)
    if (values := _json_values(start, chunks)) is not None:
        return record_events(values, reading)
    if _MARKUP.match(start) or len(_CONTROLS.findall(sample)) > max(4, len(sample) // 20):
        raise reading.unreadable(f"it is {'markup' if _MARKUP.match(start) else 'not text'}; {EXPECTED}")
    if table := find_table(sample, reading):
        return table.posts(chunks, reading)
    if reading.suffixes & _JSON_SUFFIXES:
        raise reading.unreadable('it is not JSON; expected records such as {"id": "1", "text": "..."}')
    if not (reading.named or reading.suffixes & _TEXT_SUFFIXES):
        raise reading.unreadable("among other files, only one named .txt is read as plain text")
    return _plain_lines(chunks, reading)


def _is_record(line: str) -> bool:
    return line.startswith("{") and isinstance(record := parse(line.rstrip(", ")), dict) and bool(record)


def _json_values(start: str, chunks: Iterator[str]) -> Iterator[tuple[int, Any]] | None:
    """Lines are read where they can be, because after a broken one it is plain where the next begins."""
    while start.startswith(ASIDES):
        start = start.partition("\n")[2].lstrip()
    first, *others = [line.rstrip() for line in start.split("\n", _LINES_TRIED)[:_LINES_TRIED]]
    if (
        _ARRAY.match(start)
        and not (any(others) and type(parse(first)) is list)
        and not _is_debris(first, others)
    ):
        items = document_values(chunks)
        return ((line, {"text": item} if isinstance(item, str) else item) for line, item in items)
    wrapper = WRAPPER.match(start)
    # X's pages come one a line. Any other wrapper may be the whole file, and larger than a record may be.
    if first == "{" or (wrapper and (wrapper.end() == len(first) or (not others and wrapper[1] != "data"))):
        return document_values(chunks)
    if wrapper and first.endswith("},") and not _is_record(first):  # its list goes on, an item a line
        return document_values(chunks)
    if any(map(_is_record, [first, *others])):
        return line_values(chunks)
    if _SPREAD_OUT.match(start):
        return document_values(chunks)
    return line_values(chunks) if _OBJECT.match(start) or _ARRAY.match(start) else None


def _is_debris(first: str, others: list[str]) -> bool:
    """Whether a first line that opens arrays in arrays is only a bad line among sound ones."""
    return first.startswith("[[") and any(map(_is_record, others))


def _plain_lines(chunks: Iterator[str], reading: Reading) -> Iterator[Event | Draft]:
    for number, line in enumerate(split_lines(chunks), 1):
        if line is None:
            yield reading.bad(number, TOO_LARGE)
        elif text := line.strip().strip("\ufeff\x1a"):
            yield Draft(Post(id="", text=text), number)
