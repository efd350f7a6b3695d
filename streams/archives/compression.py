"""Decompression, chosen by a file's first bytes."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator

import zstandard

from .chunks import CHUNK_BYTES, Damaged, as_file, read_chunks

_OPENERS: dict[bytes, Callable[[io.BufferedReader], io.BufferedIOBase]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&|\x17rE8)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_ZSTD = rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"  # the second is a skippable frame, as pzstd writes
_ZSTD_WINDOW_BYTES = 2**31  # Reddit dumps are made with --long=31
# zstd cannot cap its output, and four bytes can hold 128 KiB, so memory is bounded by feeding it little.
_ZSTD_FEED_BYTES = 512


def decompressed(head: bytes, chunks: Iterator[bytes]) -> Iterator[bytes] | None:
    """The content of gzip, bzip2, xz or zstd data that begins with `head`; None for anything else."""
    if re.match(_ZSTD, head):
        return _from_zstd(chunks)
    for magic, opener in _OPENERS.items():
        if re.match(magic, head):
            return _from_file(opener(as_file(chunks)))
    return None


def _from_file(file: io.BufferedIOBase) -> Iterator[bytes]:
    try:
        yield from read_chunks(file)
    except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        raise Damaged from error


def _from_zstd(chunks: Iterator[bytes]) -> Iterator[bytes]:
    # The library's own reader takes a truncated frame for the end of the file, so frames are followed here.
    zstd = zstandard.ZstdDecompressor(max_window_size=_ZSTD_WINDOW_BYTES)
    file, frame, data = as_file(chunks), None, b""
    while data := data or file.read1(_ZSTD_FEED_BYTES):
        frame = frame or zstd.decompressobj()
        try:
            content, data = frame.decompress(data), b""
        except zstandard.ZstdError as error:
            raise Damaged from error
        for start in range(0, len(content), CHUNK_BYTES):
            yield content[start : start + CHUNK_BYTES]
        if frame.eof:
            data, frame = frame.unused_data, None
    if frame:
        raise Damaged
