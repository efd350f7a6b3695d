"""Reads archives as a stream of events: native JSON Lines, plain or gzip."""

import codecs
import gzip
import io
import json
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO, Any, cast

import msgspec

from ...config import UserError
from ...config.limits import MAX_JSON_DEPTH, MAX_RECORD_BYTES
from ...models import Post
from ..events import BadRecord, Event
from ..screening import in_utc, refusal

STDIN = Path("-")
_LINES_BETWEEN_REPORTS = 1000
_TOO_DEEP = f"the JSON is nested more than {MAX_JSON_DEPTH} levels deep"


@dataclass(frozen=True)
class ArchiveOptions:
    drug: str | None = None
    """The medicine that the archive is about, for posts with no `drug` field."""
    progress: Callable[[int, int], None] | None = None
    """Called now and then with the bytes read and the bytes in all."""


def read_archives(paths: Sequence[Path], options: ArchiveOptions) -> Iterator[Event]:
    """Yield each file's events in order; `-` is stdin. Raises UserError for a file with no readable post."""
    try:
        sizes = [0 if path == STDIN else path.stat().st_size for path in paths]
        for index, path in enumerate(paths):
            origin = "stdin" if path == STDIN else str(path)
            with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as file:
                readable = False
                for count, event in enumerate(_read_file(cast(io.BufferedReader, file), origin)):
                    post = event.post if isinstance(event, BadRecord) else event
                    readable = readable or post is not None
                    if post and options.drug and not post.drug:
                        post.drug, post.drug_confirmed = options.drug, True
                    if options.progress and count % _LINES_BETWEEN_REPORTS == 0 and file.seekable():
                        options.progress(sum(sizes[:index]) + file.tell(), sum(sizes))
                    yield event
            if not readable:
                raise UserError(f'{origin} has no readable post; expected JSON Lines with "id" and "text"')
    except OSError as error:
        raise UserError(f"cannot read {error.filename}: {error.strerror}") from None


def _read_file(file: io.BufferedReader, origin: str) -> Iterator[Post | BadRecord]:
    stream = cast(IO[bytes], gzip.open(file) if file.peek(2).startswith(b"\x1f\x8b") else file)  # noqa: SIM115
    number = 0
    try:
        while line := stream.readline(MAX_RECORD_BYTES + 1):
            number += 1
            if len(line) > MAX_RECORD_BYTES:
                while line and not line.endswith(b"\n"):
                    line = stream.readline(2**20)
                yield BadRecord(origin=origin, line=number, reason="the record is over the limit of 32 MiB")
            elif line := line.removeprefix(codecs.BOM_UTF8).strip():
                yield _read_line(line, origin, number)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        yield BadRecord(origin=origin, line=number + 1, reason="the archive is cut short or damaged here")


def _read_line(line: bytes, origin: str, number: int) -> Post | BadRecord:
    try:
        post = _post(_decode(line))
    except ValueError as error:
        return BadRecord(origin=origin, line=number, reason=str(error), raw=line.decode(errors="replace"))
    if reason := refusal(post):
        return BadRecord(origin=origin, line=number, reason=reason, post=post)
    return post


def _decode(line: bytes) -> Any:
    try:
        try:
            record = msgspec.json.decode(line)
        except (msgspec.DecodeError, UnicodeDecodeError):
            # The slower parser accepts lone surrogates and raw control characters, which intake repairs.
            record = json.loads(line.decode(errors="replace"), strict=False)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    except ValueError:
        raise ValueError("the line is not valid JSON") from None
    if line.count(b"{") + line.count(b"[") > MAX_JSON_DEPTH and _deeper_than(record, MAX_JSON_DEPTH):
        raise ValueError(_TOO_DEEP)
    return record


def _deeper_than(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_deeper_than(child, levels - 1) for child in children)


def _post(record: Any) -> Post:
    if not isinstance(record, dict):
        raise ValueError("the line is not a JSON object")
    post_id, text = _text(record, "id"), record.get("text")
    if post_id is None or not isinstance(text, str):
        raise ValueError(f'the field "{"id" if post_id is None else "text"}" is missing or is not text')
    return Post(
        id=post_id,
        text=text,
        created_at=_time(record, "created_at"),
        revised_at=_time(record, "revised_at"),
        author=_text(record, "author"),
        source=_text(record, "source"),
        lang=_text(record, "lang"),
        drug=_text(record, "drug"),
        url=_text(record, "url"),
        thread=_text(record, "thread"),
        repost=record.get("repost") is True,
        withheld=record.get("withheld") is True,
    )


def _text(record: dict[str, Any], name: str) -> str | None:
    value = record.get(name)
    return str(value) or None if type(value) in (str, int) else None


def _time(record: dict[str, Any], name: str) -> datetime | None:
    value = record.get(name)
    try:
        return in_utc(datetime.fromisoformat(value)) if value else None
    except (TypeError, ValueError):
        raise ValueError(f'the field "{name}" is not an ISO 8601 time') from None
