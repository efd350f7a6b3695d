"""A batch of posts as arrays of words and word pieces, with each drug name as a single word."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..networks.pieces import WORD, Ids, Pieces
from ..records import Document, DrugMention

DRUG_PIECE = "medication"
# Each letter of a drug's name gives way to one of these. They take turns, so that two names never merge.
_STAND_INS = "\ue000\ue001"
# Titles and list items end in a line break where prose has a full stop.
_SPLIT = re.compile(rf"({WORD.pattern}|(?<=[\w{_STAND_INS}])[^\S\n]*\n)")
_MOST_REMEMBERED = 100_000


@dataclass
class Words:
    """Word `n` is `starts[n]:ends[n]` of post `posts[n]`, and its pieces begin at `ids[firsts[n]]`."""

    ids: Ids
    firsts: Ids
    starts: Ids
    ends: Ids
    posts: Ids
    bounds: list[int]
    """Post `n` has the words from `bounds[n]` up to `bounds[n + 1]`."""
    drugs: list[list[tuple[DrugMention, int]]]
    """Each post's drug mentions, with the numbers of their words."""


class Splitter(dict[str, bytes]):
    """Remembers each word's pieces as bytes, so that a batch is split with no Python step for a word."""

    def __init__(self, pieces: Pieces) -> None:
        self._pieces = pieces

    def __missing__(self, word: str) -> bytes:
        spelling = DRUG_PIECE if word[0] in _STAND_INS else "." if word.isspace() else word
        self[word] = packed = np.array(self._pieces.of_word(spelling), np.int32).tobytes()
        return packed

    def __call__(self, documents: Sequence[Document]) -> Words:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        gaps: list[str] = []
        words: list[str] = []
        counts = []
        for document in documents:
            parts = _SPLIT.split(_masked(document))  # a gap, a word and WORD's own group, in turn
            gaps += parts[:-1:3]
            words += parts[1::3]
            counts.append(len(parts) // 3)
        packed = list(map(self.__getitem__, words))
        sizes, lengths = _lengths(packed) // 4, _lengths(words)
        reached = _running(lengths + _lengths(gaps))
        posts = np.repeat(np.arange(len(documents)), counts)
        ends = reached[1:] - reached[_running(np.array(counts, np.int64))[posts]]
        heard = sizes > 0
        posts, starts, ends = posts[heard], (ends - lengths)[heard], ends[heard]
        bounds = posts.searchsorted(np.arange(len(documents) + 1)).tolist()
        drugs = [
            _placed(document.drugs, starts[first:last], first) if document.drugs else []
            for document, first, last in zip(documents, bounds, bounds[1:], strict=False)
        ]
        ids = np.frombuffer(b"".join(packed), np.int32).astype(np.int64)
        return Words(ids, _running(sizes[heard]), starts, ends, posts, bounds, drugs)


def _masked(document: Document) -> str:
    parts: list[str] = []
    text, copied = document.post.text, 0
    for number, drug in enumerate(document.drugs):
        if drug.start >= copied:
            parts += text[copied : drug.start], _STAND_INS[number % 2] * (drug.end - drug.start)
            copied = drug.end
    return "".join([*parts, text[copied:]]).rstrip()


def _placed(drugs: list[DrugMention], starts: Ids, first: int) -> list[tuple[DrugMention, int]]:
    offsets = starts.tolist()
    return [
        (drug, first + at)
        for drug in drugs
        if (at := bisect_left(offsets, drug.start)) < len(offsets) and offsets[at] == drug.start
    ]


def _lengths(items: Sequence[str | bytes]) -> Ids:
    return np.fromiter(map(len, items), np.int64, len(items))


def _running(sizes: Ids) -> Ids:
    return np.concatenate(([0], sizes.cumsum()))
