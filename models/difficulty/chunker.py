"""Splits a sentence into minimal syntactic groups: [Le tramadol] [peut] [provoquer] [chez les enfants]."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .files import read_lines, write_lines
from .languages import Token
from .lexicon import Lexicon

Span = tuple[int, int]
"""The index of a first token, and of the one after the last."""

_EDGE = "<>"
_JOINERS = frozenset("-‐‑'’/")


@dataclass(frozen=True)
class Chunker:
    """A linear model that decides, for each word, whether it opens a group."""

    lexicon: Lexicon
    parts: dict[str, str]
    """The usual parts of speech of common words, and of endings (written "-ing")."""
    weights: dict[str, int]

    @classmethod
    def load(cls, folder: Path, lexicon: Lexicon) -> "Chunker":
        parts, weights = (
            dict(line.split("\t") for line in read_lines(folder / f"{name}.tsv.gz") if line)
            for name in ("parts", "boundaries")
        )
        return cls(lexicon, parts, {cue: int(weight) for cue, weight in weights.items()})

    def save(self, folder: Path) -> None:
        for name, table in (("parts", self.parts), ("boundaries", self.weights)):
            write_lines(folder / f"{name}.tsv.gz", sorted(f"{key}\t{table[key]}" for key in table))

    def groups(self, tokens: list[Token]) -> list[Span]:
        """Every word and number is in one group. Punctuation is in none, unless it joins two words."""
        openings = {
            index for index, cues in self.choices(tokens) if sum(self.weights.get(cue, 0) for cue in cues) > 0
        }
        return groups_from(tokens, openings)

    def choices(self, tokens: list[Token]) -> Iterator[tuple[int, list[str]]]:
        """Each word that follows another, with the cues to whether a group opens there."""
        keys = [_EDGE] * 3 + [token.key for token in tokens] + [_EDGE] * 2
        parts = [_EDGE] * 3 + [self.part(token) for token in tokens] + [_EDGE] * 2
        for index in range(1, len(tokens)):
            if not (_is_solid(tokens[index - 1]) and _is_solid(tokens[index])):
                continue
            _, earlier, before, word, after, _ = keys[index : index + 6]
            a, b, c, d, e, f = parts[index : index + 6]
            cues = (
                *("", earlier, before, word, after, b, c, d, e, before[-3:], word[-3:]),
                *(f"{before} {word}", f"{before} {d}", f"{c} {word}", f"{before[-2:]} {word[-2:]}"),
                *(f"{c} {d}", f"{b} {c}", f"{d} {e}", f"{d} {after}", f"{earlier} {c} {d}"),
                *(f"{b} {c} {d}", f"{c} {d} {e}", f"{b} {c} {d} {e}", f"{a} {b} {c}", f"{d} {e} {f}"),
                f"{tokens[index - 1].text[0].isupper():d}{tokens[index].text[0].isupper():d}",
            )
            yield index, [f"{number} {cue}" for number, cue in enumerate(cues)]

    def part(self, token: Token) -> str:
        if not token.is_word:
            return "NUM" if token.key[0].isdigit() else token.key[0]
        known = self.parts.get(token.key) or self.lexicon.entry(token.key).part
        if not known and token.text[0].isupper():
            return "PROPN"
        return known or self.parts.get(f"-{token.key[-3:]}", "NOUN")


def groups_from(tokens: list[Token], openings: set[int]) -> list[Span]:
    groups: list[Span] = []
    for index, token in enumerate(tokens):
        if not _is_solid(token):
            continue
        follows = bool(groups) and groups[-1][1] == index and index not in openings
        if follows or (groups and groups[-1][1] == index - 1 and is_joined(tokens, index)):
            groups[-1] = (groups[-1][0], index + 1)
        else:
            groups.append((index, index + 1))
    return groups


def is_joined(tokens: list[Token], index: int) -> bool:
    """Whether a hyphen or the like ties this word to the one before, as in "follow-up"."""
    before, mark, word = tokens[index - 2 : index + 1]
    return mark.key in _JOINERS and before.end == mark.start and mark.end == word.start


def _is_solid(token: Token) -> bool:
    return token.key[0].isalnum()
