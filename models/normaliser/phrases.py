"""A phrase as the normaliser sees it: plain words, with misspellings mended, as word pieces."""

from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import fuzz, process

from ..networks.pieces import WORD, Pieces

MAX_PIECES = 48
_SHORTEST_MENDED = 5
_LIKENESS = 80
_MOST_GLUED, _LONGEST_GLUED = 3, 14


def plain_words(phrase: str, pieces: Pieces) -> list[str]:
    return [word for match in WORD.finditer(phrase) if (word := pieces.plain(match[0]))]


class PhraseEncoder:
    """Turns a phrase into piece ids. `known` are the well-spelled words that the model learned from."""

    def __init__(self, pieces: Pieces, known: Iterable[str] = ()) -> None:
        self._pieces, self._known = pieces, set(known)
        # Writers seldom get the first letter wrong, and it cuts the search twentyfold.
        self._by_initial: dict[str, list[str]] = {}
        for word in sorted(self._known):
            self._by_initial.setdefault(word[0], []).append(word)
        self._of_word = lru_cache(maxsize=20_000)(self._encode_word)

    def __call__(self, phrase: str) -> list[int]:
        ids = [piece for match in WORD.finditer(phrase) for piece in self._of_word(match[0])]
        return [self._pieces.first, *ids[:MAX_PIECES], self._pieces.last]

    def _encode_word(self, written: str) -> tuple[int, ...]:
        word = self._pieces.plain(written)
        if len(word) >= _SHORTEST_MENDED and word not in self._known and word not in self._pieces.ids:
            choices = self._by_initial.get(word[0], [])
            if best := process.extractOne(word, choices, scorer=fuzz.ratio, score_cutoff=_LIKENESS):
                word = best[0]
            elif parts := self._unglued(word, _MOST_GLUED):
                return tuple(piece for part in parts for piece in self._pieces.of_word(part))
        return self._pieces.of_word(word) if word else ()

    def _unglued(self, letters: str, most: int) -> list[str]:
        """The known words of a hashtag such as "pinsandneedles", longest first; none if it has others."""
        if letters in self._known:
            return [letters]
        for cut in range(min(len(letters) - 2, _LONGEST_GLUED), 1, -1) if most > 1 else ():
            if letters[:cut] in self._known and (rest := self._unglued(letters[cut:], most - 1)):
                return [letters[:cut], *rest]
        return []
