"""Reading the small files that people edit, however their editor saved them."""

import codecs
import tomllib
from pathlib import Path
from typing import Any

from .errors import UserError


def read_text(path: Path) -> str:
    """Read UTF-8, UTF-16 with a byte-order mark, or Windows-1252. Raises UserError if unreadable."""
    try:
        return decode_text(path.read_bytes())
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None


def decode_text(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("cp1252", errors="replace")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}") from None
