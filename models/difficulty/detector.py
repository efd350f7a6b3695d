"""Finds the syntactic groups of a text that a lay reader will not understand."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from ...config import UserError
from ...config.glossary import Glossary
from ..bundle import model_folder
from ..networks.pieces import load_pieces
from .chunker import Chunker, Span
from .context import Sentence
from .explanations import Explanations
from .features import Words
from .languages import Token, language
from .lexicon import Lexicon
from .scorers import Scorer

DOMAINS = {"en": ("medical", "general"), "fr": ("general", "medical")}
"""The kinds of text that each language has a scorer for, the default first."""


class Term(Struct, frozen=True):
    """A hard word, or the glossary's concept that holds it. `plain` is None without a glossary entry."""

    start: int
    end: int
    text: str
    plain: str | None


class Group(Struct, frozen=True):
    """A minimal syntactic group, or those that one term runs over.

    `score` is that of its hardest word, and it is difficult from 0.5.
    """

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
        scorer = folder / f"{domain}.safetensors"
        if (lang, domain) == ("fr", "medical") and not scorer.exists():  # a folder of the first layout
            scorer = model_folder("difficulty") / lang / scorer.name
        self.scorer = Scorer.load(scorer)
        self.pieces = load_pieces(model_folder("pieces", models))
        self._explanations = Explanations(self._language, glossary or Glossary())

    def groups(self, text: str) -> list[Group]:
        tokens = self._language.tokens(text)
        word_scores = self.scorer.word.scores({token.key for token in tokens}, self.words, self.pieces)
        groups: list[Group] = []
        for part in _sentences(text, tokens):
            sentence = Sentence(part, self.words, self.chunker)
            scores = [0.0] * len(part)
            if words := [index for index, token in enumerate(part) if token.is_word]:
                rows = sentence.rows([(index, index + 1) for index in words], word_scores)
                for index, score in zip(words, self.scorer.scores(rows).tolist(), strict=True):
                    scores[index] = int(score * 1000) / 1000  # down, so that 0.4999 stays easy
            groups += self._groups(text, sentence, scores)
        return groups

    def _groups(self, text: str, sentence: Sentence, scores: list[float]) -> Iterator[Group]:
        tokens = sentence.tokens
        terms: dict[int, Term] = {}
        inside: set[int] = set()
        for (first, last), plain in self._explanations.split(tokens) if max(scores) >= 0.5 else ():
            if max(scores[first:last]) >= 0.5:
                start, end = tokens[first].start, tokens[last - 1].end
                terms[first] = Term(start, end, text[start:end], plain)
                inside.update(range(first + 1, last))
        for first, last in _joined(sentence.groups, inside):
            start, end, score = tokens[first].start, tokens[last - 1].end, max(scores[first:last])
            own = [terms[index] for index in range(first, last) if index in terms]
            yield Group(start, end, text[start:end], score >= 0.5, score, own)


def _joined(groups: list[Span], inside: set[int]) -> list[Span]:
    """No group opens inside a term: [un infarctus] [du myocarde] is one."""
    joined: list[Span] = []
    for first, last in groups:
        joined.append((joined.pop()[0] if first in inside else first, last))
    return joined


def _sentences(text: str, tokens: list[Token]) -> Iterator[list[Token]]:
    first = 0
    for index in range(1, len(tokens)):
        gap = text[tokens[index - 1].end : tokens[index].start]
        if "\n" in gap or (gap and tokens[index - 1].key in ".!?"):
            yield tokens[first:index]
            first = index
    if tokens:
        yield tokens[first:]
