"""A post with its right answers, and the JSON Lines format that holds one."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from ...config import UserError
from ...config.files import read_text
from ..records import Role, Status

_NOT_WORDS = re.compile(r"@\w+|https?://\S+|httpurl\w*|&amp;|^\W*rt\b|[^a-z]")


class Gold(Struct, kw_only=True):
    """One labelled mention."""

    start: int
    end: int
    status: Status = "reported"
    concept_id: str | None = None
    concept: str | None = None
    concept_ids: list[str] = []
    """Further concepts that are also right."""
    drugs: list[str] = []
    pieces: list[tuple[int, int]] = []
    """The parts of a discontinuous span; `start` and `end` are then its outer ends."""

    @property
    def acceptable(self) -> list[str]:
        return [self.concept_id, *self.concept_ids] if self.concept_id else self.concept_ids

    @property
    def ranges(self) -> list[tuple[int, int]]:
        return self.pieces or [(self.start, self.end)]


PRODUCT = "*"
"""Among a mention's `drugs`, the post's own `drug`."""
UNNAMED = "a medicine"
"""The `drug` of a forum post whose subject is not known."""


class Medicine(Struct, array_like=True):
    """Where a medicine is first named, and its role. The post's own `drug` is at 0 to 0."""

    start: int
    end: int
    role: Role


class Sign(Struct, array_like=True):
    """Words that show a criterion, a situation, `possibly_serious`, or a detail's kind or value."""

    start: int
    end: int
    kind: str


class LabelledPost(Struct, kw_only=True):
    id: str | int
    text: str
    drug: str | None = None
    condition: str | None = None
    reactions: list[Gold] = []
    complete: bool = False
    """Every mention and detail is labelled. Otherwise only the reported mentions are sure to be."""
    medicines: list[Medicine] = []
    signs: list[Sign] | None = None
    """None where nobody looked for them."""
    unjudged: list[tuple[int, int]] = []
    """Spans that count neither as reports nor against them."""

    def shows(self, *kinds: str) -> bool:
        return any(sign.kind in kinds for sign in self.signs or ())

    @property
    def reported(self) -> list[Gold]:
        return [gold for gold in self.reactions if gold.status == "reported"]


def read_labelled(path: Path) -> list[LabelledPost]:
    """Read native posts that carry gold `reactions`. Raises UserError, naming the line, for a bad one."""
    posts = []
    for number, line in numbered_lines(path):
        try:
            post = msgspec.json.decode(line, type=LabelledPost)
        except msgspec.DecodeError as error:
            raise UserError(f"{path} line {number} is not a labelled post: {error}") from None
        if not all(0 <= gold.start < gold.end <= len(post.text) for gold in post.reactions):
            raise UserError(f"{path} line {number} has a reaction whose offsets are outside its text")
        posts.append(post)
    return posts


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank. Only a line feed ends one: posts hold other line separators."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            yield number, line.removesuffix("\r")


def tab_rows(path: Path) -> list[list[str]]:
    """Lines split on tabs, with no unquoting: the corpora's offsets count the quote characters."""
    return [line.split("\t") for _, line in numbered_lines(path)]


def letters(text: str) -> str:
    """What stays the same in a tweet that two corpora have cleaned in different ways."""
    return _NOT_WORDS.sub("", text.lower())


class Barred:
    """Texts that training must not see, recognised also when a copy was cut short or added to."""

    _END = 40

    def __init__(self, texts: Iterable[str]) -> None:
        self._ends = {end for text in texts for end in self._ends_of(text)}

    def __contains__(self, text: str) -> bool:
        return not self._ends.isdisjoint(self._ends_of(text))

    def _ends_of(self, text: str) -> tuple[str, str]:
        key = letters(text)
        return key[: self._END], key[-self._END :]
