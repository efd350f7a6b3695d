"""What is known about each word of a language."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from .files import read_lines, write_lines


class Entry(NamedTuple):
    """A frequency is in tenths on the Zipf scale: 30 is once in a million words, and 0 is never seen."""

    general: int = 0
    everyday: int = 0
    """In English posts, or in Lexique's French subtitles."""
    simple: int = 0
    """In Cochrane's plain summaries, or in Manulex's French school books."""
    medical: int = 0
    basic: int = 0
    """1 if on the Dale-Chall or the Dubois-Buyse list."""
    technical: int = 0
    """How many SIDER and HPO names hold the word, in binary digits."""
    lay: int = 0
    """The same for HPO's lay synonyms."""
    hardness: int = 0
    """The word model's score in hundredths, worked out in advance; 0 if it was not."""
    part: str = ""
    """The usual part of speech, where a dictionary gives it."""
    sounds: str = ""
    """The phonemes, where a dictionary differs from the language's spelling rules."""


UNKNOWN = Entry()


class Lexicon:
    """Sorted lines that are searched and parsed on demand, which loads far faster than a dictionary."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self.entry = lru_cache(maxsize=20_000)(self._find)

    @classmethod
    def of(cls, entries: Mapping[str, Entry]) -> "Lexicon":
        rows = ([key, *(str(value or "") for value in entry)] for key, entry in entries.items())
        return cls(sorted(map("\t".join, rows)))

    @classmethod
    def load(cls, folder: Path) -> "Lexicon":
        return cls(read_lines(folder / "lexicon.tsv.gz"))

    def save(self, folder: Path) -> None:
        write_lines(folder / "lexicon.tsv.gz", self._lines)

    def items(self) -> Iterator[tuple[str, Entry]]:
        return map(_parse, self._lines)

    def _find(self, key: str) -> Entry:
        prefix = key + "\t"
        index = bisect_left(self._lines, prefix)
        if index < len(self._lines) and self._lines[index].startswith(prefix):
            return _parse(self._lines[index])[1]
        return UNKNOWN


def _parse(line: str) -> tuple[str, Entry]:
    key, *numbers, part, sounds = line.split("\t")
    return key, Entry._make([*[int(number) if number else 0 for number in numbers], part, sounds])
