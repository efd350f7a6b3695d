"""Finds the medical names in a sentence that there are plain words for."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from ...config.glossary import Glossary
from .chunker import Span
from .files import read_lines
from .languages import Language, Token

FRENCH_WORDS = Path(__file__).with_name("words-fr.tsv")

_LONGEST_NAME = 10  # in tokens


class Explanations:
    """A name matches in the plural, without its accents or hyphens, and in US or British spelling."""

    def __init__(self, language: Language, glossary: Glossary) -> None:
        self._language = language
        self._stem = lru_cache(maxsize=20_000)(language.stem)
        names = [(term, gloss) for gloss in glossary for term in gloss.terms]
        if language.code == "en":
            self._plain = {self._key(gloss.concept): gloss.plain for gloss in glossary}
        else:
            self._plain = {self._key(word): plain for word, plain in french_words()}
            names += [(gloss.plain, gloss) for gloss in glossary if not gloss.terms]
        for name, gloss in names:
            # A word does not explain itself.
            key = self._key(name)
            self._plain[key] = gloss.meaning if key == self._key(gloss.plain) else gloss.plain

    def split(self, tokens: list[Token]) -> Iterator[tuple[Span, str | None]]:
        """The longest names from left to right, with their plain words. Any other token comes alone."""
        stems = [self._stem(token.key) for token in tokens]
        first = 0
        while first < len(tokens):
            last, plain, key = first + 1, None, ""
            for end, stem in enumerate(stems[first : first + _LONGEST_NAME], first + 1):
                key += stem
                if key in self._plain and tokens[first].is_word and tokens[end - 1].key[0].isalnum():
                    last, plain = end, self._plain[key]
            yield (first, last), plain
            first = last

    def _key(self, name: str) -> str:
        return "".join(self._stem(token.key) for token in self._language.tokens(name))


def french_words() -> list[tuple[str, str]]:
    """Common words of French medicine that name no concept, each with its plain words."""
    rows = (line.partition("\t") for line in read_lines(FRENCH_WORDS) if line and not line.startswith("#"))
    return [(word, plain.strip()) for word, _, plain in rows]
