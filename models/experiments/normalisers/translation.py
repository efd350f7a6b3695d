"""P-MT (Limsopatham and Collier 2015): translate lay phrases into medical ones, then match.

The translator is a small phrase-based one: IBM Model 1 alignments in both directions, phrase
pairs consistent with them, and a monotone beam search without a language model.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from .datasets import Predict, Task, tokenise
from .matching import best_of, embed
from .vectors import Matrix, Vectors

Words = tuple[str, ...]
Corpus = Mapping[tuple[Words, Words], int]
"""How often each source phrase was paired with each target phrase."""

TOP = 5
MAX_PHRASE_WORDS = 7
ALIGNMENT_ROUNDS = 5
SEGMENT_COST = 1.0
"""Taken from the log probability for each segment, so that longer matches are preferred."""


def _model_one(corpus: Corpus) -> dict[tuple[str, str], float]:
    """Estimate p(target word | source word), keyed (source, target). "" is the null word."""
    chance: dict[tuple[str, str], float] = defaultdict(lambda: 1.0)
    for _ in range(ALIGNMENT_ROUNDS):
        counts: dict[tuple[str, str], float] = defaultdict(float)
        totals: dict[str, float] = defaultdict(float)
        for (source, target), frequency in corpus.items():
            for word in target:
                scale = frequency / sum(chance[origin, word] for origin in ("", *source))
                for origin in ("", *source):
                    share = chance[origin, word] * scale
                    counts[origin, word] += share
                    totals[origin] += share
        chance = {pair: count / totals[pair[0]] for pair, count in counts.items()}
    return chance


def _links(
    source: Words, target: Words, chance: Mapping[tuple[str, str], float]
) -> Iterator[tuple[int, int]]:
    """Link each target word to its likeliest source word, unless that is the null word."""
    for j, word in enumerate(target):
        chances = [chance[origin, word] for origin in (*source, "")]
        if (i := chances.index(max(chances))) < len(source):
            yield i, j


def _phrase_pairs(source: Words, target: Words, links: set[tuple[int, int]]) -> set[tuple[Words, Words]]:
    """The whole pair, and every pair of spans that no link leaves."""
    pairs = {(source, target)}
    for start in range(len(source)):
        for end in range(start + 1, min(start + MAX_PHRASE_WORDS, len(source)) + 1):
            if covered := [j for i, j in links if start <= i < end]:
                first, last = min(covered), max(covered)
                if all(start <= i < end for i, j in links if first <= j <= last):
                    pairs.add((source[start:end], target[first : last + 1]))
    return pairs


class Translator:
    """A phrase table learnt from paired phrases, and its decoder."""

    def __init__(self, corpus: Corpus) -> None:
        forward = _model_one(corpus)
        backward = _model_one({(target, source): n for (source, target), n in corpus.items()})
        counts: dict[Words, Counter[Words]] = defaultdict(Counter)
        for (source, target), frequency in corpus.items():
            links = set(_links(source, target, forward))
            links |= {(i, j) for j, i in _links(target, source, backward)}
            for lay, medical in sorted(_phrase_pairs(source, target, links)):
                counts[lay][medical] += frequency
        self._table = {
            lay: [(medical, math.log(n / seen.total())) for medical, n in seen.most_common(TOP)]
            for lay, seen in counts.items()
        }

    def translate(self, words: Words) -> list[Words]:
        """The five likeliest translations, best first. An unknown word is copied through."""
        beams: list[list[tuple[Words, float]]] = [[((), 0.0)]]
        for end in range(1, len(words) + 1):
            found: dict[Words, float] = {}
            for start in range(end):
                segment = words[start:end]
                copied = [(segment, 0.0)] if len(segment) == 1 else []
                for medical, log_chance in self._table.get(segment, copied):
                    for prefix, score in beams[start]:
                        total = score + log_chance - SEGMENT_COST
                        found[prefix + medical] = max(total, found.get(prefix + medical, total))
            beams.append(heapq.nlargest(TOP, found.items(), key=lambda item: item[1]))
        return [translation for translation, _ in beams[-1]]


def fit_translation(task: Task, vectors: Vectors) -> Predict:
    """Score a concept by its name's best cosine with a translation, divided by that one's rank."""
    pairs = Counter((tuple(tokenise(p)), tuple(tokenise(task.names[c]))) for p, c in task.train)
    translator = Translator(pairs)
    names = embed(list(task.names.values()), vectors)

    def score(phrases: list[str]) -> Matrix:
        options = [translator.translate(tuple(tokenise(phrase))) for phrase in phrases]
        cosines = embed([" ".join(words) for top in options for words in top], vectors) @ names.T
        cosines /= np.concatenate([np.arange(1, len(top) + 1) for top in options])[:, None]
        starts = np.cumsum([0, *map(len, options[:-1])])
        return np.maximum.reduceat(cosines, starts)

    return best_of(list(task.names), score)
