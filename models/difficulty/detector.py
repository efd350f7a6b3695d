"""Finds the syntactic groups of a text that a lay reader will not understand."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from ...config import UserError
from ...config.glossary import Glossary
from ..bundle import model_folder
from ..networks.pieces import load_pieces
from .chunker import Chunker
from .context import Sentence
from .features import Words
from .languages import Token, language
from .lexicon import Lexicon
from .scorers import Scorer

DOMAINS = {"en": ("medical", "general"), "fr": ("general",)}
"""The kinds of text that each language has a scorer for, the default first."""

_LONGEST_NAME = 8  # in tokens


class Term(Struct, frozen=True):
    """A hard word, or the glossary's concept that holds it. `plain` is None without a glossary entry."""

    start: int
    end: int
    text: str
    plain: str | None


class Group(Struct, frozen=True):
    """A minimal syntactic group. `score` is that of its hardest word, and it is difficult from 0.5."""

    start: int
    end: int
    text: str
    difficult: bool
    score: float
    terms: list[Term]


class Detector:
    """Reads one language. Offsets count code points.

    >>> groups = Detector().groups("She had a terrible headache and ascites.")
    >>> [group.text for group in groups if group.difficult]
    ['ascites']
    """

    def __init__(
        self,
        lang: str = "en",
        domain: str | None = None,
        *,
        glossary: Glossary | None = None,
        models: Path | None = None,
    ) -> None:
        self._language = language(lang)
        domain = domain or DOMAINS[lang][0]
        if domain not in DOMAINS[lang]:
            raise UserError(f"no {domain!r} difficulty model for {lang}; use {' or '.join(DOMAINS[lang])}")
        folder = model_folder("difficulty", models) / lang
        lexicon = Lexicon.load(folder)
        self.words = Words(self._language, lexicon)
        self.chunker = Chunker.load(folder, lexicon)
        self.scorer = Scorer.load(folder / f"{domain}.safetensors")
        self.pieces = load_pieces(model_folder("pieces", models))
        self._plain = {
            tuple(token.key for token in self._language.tokens(gloss.concept)): gloss.plain
            for gloss in glossary or ()
        }

    def groups(self, text: str) -> list[Group]:
        tokens = self._language.tokens(text)
        word_scores = self.scorer.word.scores({token.key for token in tokens}, self.words, self.pieces)
        groups = []
        for part in _sentences(text, tokens):
            sentence = Sentence(part, self.words, self.chunker)
            scores = [0.0] * len(part)
            if words := [index for index, token in enumerate(part) if token.is_word]:
                rows = sentence.rows([(index, index + 1) for index in words], word_scores)
                for index, score in zip(words, self.scorer.scores(rows).tolist(), strict=True):
                    scores[index] = int(score * 1000) / 1000  # down, so that 0.4999 stays easy
            for first, last in sentence.groups:
                start, end, score = part[first].start, part[last - 1].end, max(scores[first:last])
                terms = list(self._terms(text, part[first:last], scores[first:last]))
                groups.append(Group(start, end, text[start:end], score >= 0.5, score, terms))
        return groups

    def _terms(self, text: str, tokens: list[Token], scores: list[float]) -> Iterator[Term]:
        keys = tuple(token.key for token in tokens)
        first = 0
        while first < len(keys):
            ends = range(min(first + _LONGEST_NAME, len(keys)), first, -1)
            last = next((end for end in ends if keys[first:end] in self._plain), first + 1)
            if max(scores[first:last]) >= 0.5:
                start, end = tokens[first].start, tokens[last - 1].end
                yield Term(start, end, text[start:end], self._plain.get(keys[first:last]))
            first = last


def _sentences(text: str, tokens: list[Token]) -> Iterator[list[Token]]:
    first = 0
    for index in range(1, len(tokens)):
        gap = text[tokens[index - 1].end : tokens[index].start]
        if "\n" in gap or (gap and tokens[index - 1].key in ".!?"):
            yield tokens[first:index]
            first = index
    if tokens:
        yield tokens[first:]
