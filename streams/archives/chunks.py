"""Files as iterators of chunks, which can be looked into, decoded, split into lines, and cut short."""

import codecs
import io
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any, AnyStr

from ...config.files import guess_encoding
from ...config.limits import MAX_RECORD_BYTES

CHUNK_BYTES = 2**16
TOO_LARGE = f"the record is over the limit of {MAX_RECORD_BYTES // 2**20} MiB"

_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Damaged(Exception):
    """The data ends early or is corrupt. It is raised after every sound chunk has been yielded."""


class PastLimit(Exception):
    """Reading on would take too much time or memory. The message follows the file's name."""


def read_chunks(file: IO[bytes] | io.BufferedIOBase) -> Iterator[bytes]:
    """Yield data as soon as there is any, so that a pipe's posts do not wait for later ones."""
    read = getattr(file, "read1", file.read)
    while chunk := read(CHUNK_BYTES):
        yield chunk


def peek(chunks: Iterator[AnyStr], size: int, empty: AnyStr) -> tuple[AnyStr, Iterator[AnyStr]]:
    """Return the first `size` items or more, and all of the chunks again. Damage waits for its turn."""
    head = empty
    try:
        while len(head) < size and (chunk := next(chunks, None)) is not None:
            head += chunk
    except Damaged as damage:
        return head, _ending_in(head, damage)
    return head, chain([head], chunks)


def _ending_in(head: AnyStr, damage: Damaged) -> Iterator[AnyStr]:
    yield head
    raise damage


def decode(chunks: Iterator[bytes], encoding: str | None = None) -> Iterator[str]:
    """Text whose lines end in a bare line feed. The first chunk that is not ASCII shows the encoding."""
    lines = io.IncrementalNewlineDecoder(None, translate=True)
    sample = b""
    for chunk in chunks:
        if encoding or not chunk.isascii() or b"\0" in chunk:
            # A pipe gives whole lines, and must not be waited for.
            sample, chunks = peek(chain([chunk], chunks), 1 if chunk.endswith(b"\n") else CHUNK_BYTES, b"")
            break
        yield lines.decode(chunk.decode())
    if not encoding or sample.startswith(_BYTE_ORDER_MARKS):
        encoding = guess_encoding(sample)
    yield from map(lines.decode, codecs.iterdecode(chunks, encoding, "replace"))
    yield lines.decode("", final=True)


def as_file(chunks: Iterator[bytes]) -> io.BufferedReader:
    return io.BufferedReader(_ChunkFile(chunks), CHUNK_BYTES)


class _ChunkFile(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size


def split_lines(chunks: Iterator[str]) -> Iterator[str | None]:
    """Yield each line without its end, or None for one past the limit, which is never held whole."""
    pieces: list[str] = []
    size = 0
    for chunk in chunks:
        first, *others = chunk.split("\n")
        size += utf8_size(first)
        if size <= MAX_RECORD_BYTES:
            pieces.append(first)
        if others:
            yield "".join(pieces) if size <= MAX_RECORD_BYTES else None
            pieces = [others.pop()]
            size = utf8_size(pieces[0])
            yield from others
    if size:
        yield "".join(pieces) if size <= MAX_RECORD_BYTES else None


def utf8_size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))
