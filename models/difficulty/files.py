"""The model's tables, as lines of text that are gzipped if the name says so."""

import gzip
import zlib
from collections.abc import Iterable
from pathlib import Path

from ...config import UserError
from ...config.files import write_whole


def read_lines(path: Path) -> list[str]:
    try:
        raw = path.read_bytes()
        return (gzip.decompress(raw) if path.suffix == ".gz" else raw).decode().split("\n")
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise UserError(
            f"cannot load {path} ({error}); rebuild it with `sidestream train difficulty`, or reinstall"
        ) from None


def write_lines(path: Path, lines: Iterable[str]) -> None:
    raw = "\n".join(lines).encode()
    # No date in the header, so that a rebuild is identical
    write_whole(path, gzip.compress(raw, mtime=0) if path.suffix == ".gz" else raw)
