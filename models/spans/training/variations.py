"""New texts from labelled posts, for a teacher to label: real posts seldom hold the rare terms.

The posts' own labels do not carry over. Some swaps change the meaning, and learning them cost accuracy.
"""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from ...corpora.labelled import Gold, LabelledPost

_WORD_BEFORE = re.compile(r"([\w'’]+|[^\w\s])?\s*$")
_WORD_AFTER = re.compile(r"\s*([\w'’]+|[^\w\s])?")
_SWAPPED, _SAME_STATUS, _MEDICAL, _JOINED = 0.7, 0.5, 0.35, 0.3
_LONGEST_JOINED = 200


class Variations:
    """Swaps mentions for others that stood in a like place, and joins short posts.

    A mention that is one of the medical `terms` may become any other, which teaches the rare ones.
    """

    def __init__(self, posts: Sequence[LabelledPost], terms: Sequence[str], rng: random.Random) -> None:
        self._posts = [post for post in posts if post.reactions and _has_plain_spans(post)]
        self._short = [post for post in self._posts if len(post.text) < _LONGEST_JOINED]
        self._terms, self._is_term, self._rng = terms, set(terms), rng
        self._phrases: dict[tuple[str, str], list[str]] = defaultdict(list)
        for post in self._posts:
            for gold in post.reactions:
                for status in {gold.status, _family(gold)}:
                    self._phrases[_place(post, gold), status].append(post.text[gold.start : gold.end])

    def draw(self, count: int) -> list[str]:
        drawn = []
        for post in self._rng.choices(self._posts, k=count) if self._posts else ():
            joins = len(post.text) < _LONGEST_JOINED and self._rng.random() < _JOINED
            parts = [post, self._rng.choice(self._short)] if joins else [post]
            drawn.append("\n".join(map(self._varied, parts)))
        return drawn

    def _varied(self, post: LabelledPost) -> str:
        text, copied = "", 0
        for gold in sorted(post.reactions, key=lambda gold: gold.start):
            text += post.text[copied : gold.start] + self._phrase(post, gold)
            copied = gold.end
        return text + post.text[copied:]

    def _phrase(self, post: LabelledPost, gold: Gold) -> str:
        phrase, rng = post.text[gold.start : gold.end], self._rng
        if rng.random() > _SWAPPED:
            return phrase
        if phrase.lower() in self._is_term and rng.random() < _MEDICAL:
            return rng.choice(self._terms)
        status = gold.status if rng.random() < _SAME_STATUS else _family(gold)
        return rng.choice(self._phrases[_place(post, gold), status])


def _has_plain_spans(post: LabelledPost) -> bool:
    golds = sorted(post.reactions, key=lambda gold: gold.start)
    apart = all(before.end <= after.start for before, after in pairwise(golds))
    return apart and not any(gold.pieces for gold in golds)


def _family(gold: Gold) -> str:
    """A benefit is told by its own words, so it swaps only with other benefits."""
    return "benefit" if gold.status == "benefit" else "symptom"


def _place(post: LabelledPost, gold: Gold) -> str:
    """The word before a mention says what can stand there; after punctuation, the next word must."""
    before = _WORD_BEFORE.search(post.text, max(0, gold.start - 20), gold.start)
    after = _WORD_AFTER.match(post.text, gold.end)
    assert before and after
    word = (before[1] or ".").lower()
    return word if word.isalpha() and word not in ("and", "but") else f"{word} {(after[1] or '.').lower()}"
