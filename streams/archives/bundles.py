"""The files inside a folder, a zip or a tar. Nothing is extracted, so a member's name is only a label."""

import lzma
import os
import re
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from .chunks import CHUNK_BYTES, Damaged, as_file, read_chunks

Member = tuple[str, Iterator[bytes]]

_CLUTTER = re.compile(r"(^|/)(\.[^./]|__MACOSX/|~\$|(readme|licen[cs]e|notice)(\.\w+)?$)", re.IGNORECASE)
# An X account's archive also holds its direct messages, which are never opened.
_ACCOUNT_POSTS = re.compile(r"(^|/)data/tweets?(-part\d+)?\.js$")
_LOCAL_HEADER = struct.Struct("<4s2xHH8xI4xHH")
_ENCRYPTED = 1


class Unsupported(Exception):
    """A member is encrypted, or compressed in a way that Python cannot undo."""


def worth_reading(names: list[str]) -> list[str]:
    """Sort a bundle's files, leaving out hidden ones and notes."""
    names = sorted(name for name in names if not _CLUTTER.search(name))
    return [name for name in names if _ACCOUNT_POSTS.search(name)] or names


def folder_files(folder: Path) -> list[Path]:
    found = (Path(parent, name) for parent, _, names in os.walk(folder, onerror=_raise) for name in names)
    names = [path.relative_to(folder).as_posix() for path in found if path.is_file()]
    return [folder / name for name in worth_reading(names)]


def _raise(error: OSError) -> None:
    raise error


def zip_members(archive: zipfile.ZipFile) -> Iterator[Member]:
    for name in worth_reading([member.filename for member in archive.infolist() if not member.is_dir()]):
        yield name, _zip_member(archive, name)


def _zip_member(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    try:
        with archive.open(name) as file:
            yield from read_chunks(file)
    except RuntimeError as error:
        raise Unsupported from error
    except (zipfile.BadZipFile, EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        raise Damaged from error


def cut_zip_members(file: IO[bytes]) -> Iterator[Member]:
    """Read a zip that has lost the index at its end, by the header in front of each member."""
    file.seek(0)
    while len(header := file.read(_LOCAL_HEADER.size)) == _LOCAL_HEADER.size:
        magic, flags, method, size, name_size, extra_size = _LOCAL_HEADER.unpack(header)
        if (
            magic != b"PK\3\4"
            or flags & _ENCRYPTED
            or method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        ):
            break
        name = file.read(name_size).decode(errors="replace")
        file.seek(extra_size, os.SEEK_CUR)
        content = _inflate(file) if method == zipfile.ZIP_DEFLATED else _take(file, size)
        if not name.endswith("/") and not _CLUTTER.search(name):
            yield name, content
        for _ in content:  # what the reader left
            pass
        # A member may be followed by its sizes.
        following = file.read(28)
        if b"PK\3\4" not in following:
            break
        file.seek(following.index(b"PK\3\4") - len(following), os.SEEK_CUR)
    raise Damaged


def _take(file: IO[bytes], size: int) -> Iterator[bytes]:
    while size:
        if not (chunk := file.read(min(size, CHUNK_BYTES))):
            raise Damaged
        size -= len(chunk)
        yield chunk


def _inflate(file: IO[bytes]) -> Iterator[bytes]:
    stream = zlib.decompressobj(-zlib.MAX_WBITS)
    while not stream.eof:
        data = stream.unconsumed_tail or file.read(CHUNK_BYTES)
        try:
            content = stream.decompress(data, CHUNK_BYTES)
        except zlib.error as error:
            raise Damaged from error
        if not (data or content):
            raise Damaged
        yield content
    file.seek(-len(stream.unused_data), os.SEEK_CUR)


def tar_members(chunks: Iterator[bytes]) -> Iterator[Member]:
    try:
        with tarfile.open(fileobj=as_file(chunks), mode="r|", bufsize=tarfile.BLOCKSIZE) as archive:
            for member in archive:
                name = PurePosixPath(member.name).as_posix()
                if member.isfile() and not _CLUTTER.search(name) and (file := archive.extractfile(member)):
                    yield name, _tar_member(file)
    except tarfile.TarError as error:
        raise Damaged from error


def _tar_member(file: IO[bytes]) -> Iterator[bytes]:
    try:
        # A read that meets the cut returns nothing, so reads are small.
        while chunk := file.read(tarfile.BLOCKSIZE):
            yield chunk
    except tarfile.TarError as error:
        raise Damaged from error
