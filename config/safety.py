"""The editable lists that decide what is serious and what is a drug's intended effect."""

from pathlib import Path
from typing import TypeVar

import msgspec

from .errors import UserError
from .files import read_toml

_File = TypeVar("_File")


class SeriousEvents(msgspec.Struct, forbid_unknown_fields=True):
    groups: dict[str, list[str]] = {}
    """Concept names, in groups that are only for the reader."""
    admission_phrases: list[str] = []
    """Words which say that a reported reaction, whatever it is, led to hospital."""


class IntendedEffect(msgspec.Struct, forbid_unknown_fields=True):
    drugs: list[str]
    concepts: list[str]


class _IntendedEffects(msgspec.Struct, forbid_unknown_fields=True):
    effect: list[IntendedEffect] = []


def load_serious(path: Path) -> SeriousEvents:
    return _load(path, SeriousEvents)


def load_intended(path: Path) -> list[IntendedEffect]:
    return _load(path, _IntendedEffects).effect


def _load(path: Path, kind: type[_File]) -> _File:
    try:
        return msgspec.convert(read_toml(path), kind)
    except msgspec.ValidationError as error:
        raise UserError(f"{path}: {error}") from None
