"""Guessing the name in a word that the dictionary lacks: a plural, a misspelling or a glued hashtag."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import compress
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from .dictionary import Name, Needs

SHORTEST = 5
LONGEST = 48

_SOUNDS = [(re.compile(r"ph"), "f"), (re.compile(r"c(?=[eiy])|^x"), "s"), (re.compile(r"qu?|ck?"), "k")]
_SIMILAR_LETTERS = str.maketrans("zy", "si")
# People get the first sound right, if not the first letter.
_SIMILAR_INITIALS = {"z": "s", "x": "s", "c": "s", "k": "s", "e": "a", "i": "a"}
_DOUBLED = re.compile(r"(.)\1+")
_VOWELS = re.compile(r"(?<=.)[aeiou]+")
_SHORT_WORDS = frozenset(
    """i a am an at be by do go hi if in is it me my no of on or so to up us vs
    cr er ir la mg rx sr xl xr""".split()  # noqa: SIM905
)


class Guess(NamedTuple):
    """A name within a word."""

    start: int
    end: int
    name: Name


@lru_cache(maxsize=8192)
def sound(word: str) -> str:
    """Spell a word as it is heard, so that "zanax" and "xanax" are equal."""
    for pattern, letter in _SOUNDS:
        word = pattern.sub(letter, word)
    return _DOUBLED.sub(lambda run: run[1], word.translate(_SIMILAR_LETTERS)).removesuffix("e")


class Speller:
    """Knows the familiar names. It is asked only about words that are not ordinary ones."""

    def __init__(self, names: Mapping[str, Name], common_words: frozenset[str], rivals: Iterable[str]):
        self._names = names
        self._common_words = common_words
        self._by_start: dict[str, list[str]] = defaultdict(list)
        self._near_names = _Shelves(names)
        self._near_rivals = _Shelves(rivals)
        for word in sorted(names, key=len, reverse=True):
            if len(word) >= SHORTEST and names[word].needs == Needs.NOTHING:
                self._by_start[word[:SHORTEST]].append(word)

    def guess(self, word: str) -> tuple[Guess, ...]:
        if not SHORTEST <= len(word) <= LONGEST:
            return ()
        if word.endswith("s") and (
            name := self._names.get(word[:-1]) or self._names.get(word.removesuffix("es"))
        ):
            return (Guess(0, len(word), name),)
        name = self._respell(word)
        whole = (Guess(0, len(word), name),) if name else ()
        return whole if name and name.needs == Needs.NOTHING else self._unglue(word) or whole

    def _unglue(self, word: str, start: int = 0) -> tuple[Guess, ...]:
        """The names in a word that is otherwise made of everyday words, as in "mycymbaltastory"."""
        for at in range(start, len(word) - SHORTEST + 1):
            for key in self._by_start.get(word[at : at + SHORTEST], ()):
                if word.startswith(key, at) and self._is_words(word[start:at]):
                    end = at + len(key)
                    more = self._unglue(word, end)
                    if more or self._is_words(word[end:]):
                        return (Guess(at, end, self._names[key]), *more)
                    return ()  # trying every later start as well would take exponential time
        return ()

    def _is_words(self, letters: str) -> bool:
        if len(letters) == 1:
            return False  # more likely a slip of the finger, or another word
        ends = [0]
        for end in range(1, len(letters) + 1):
            parts = (letters[start:end] for start in ends)
            if any(part in (self._common_words if len(part) > 2 else _SHORT_WORDS) for part in parts):
                ends.append(end)
        return ends[-1] == len(letters)

    def _respell(self, word: str) -> Name | None:
        shelf, reach = (_initial(word), len(word)), _reach(len(word))
        keys = self._near_names.near(*shelf)
        if not keys or not process.extractOne(word, keys, scorer=OSA.distance, score_cutoff=reach):
            return None
        # Rivals come first, so that they win a tie.
        choices = [*self._near_rivals.near(*shelf), *keys]
        near = process.extract(word, choices, scorer=OSA.distance, score_cutoff=reach, limit=4)
        rival_edits = None
        for key, edits, _ in near:
            name = self._names.get(key)
            if name is None:
                if _consonants(key) == _consonants(word):
                    return None
                rival_edits = rival_edits or edits
            elif rival_edits is None:
                needs = _doubt(word, key, edits)
                if needs is not None and name.needs == Needs.NOTHING:
                    return Name(name.generic, name.brand, needs)
                if needs is not None and name.needs == Needs.TOPIC and edits == 1:
                    return Name(name.generic, name.brand, Needs.PHRASE)
            elif edits == rival_edits and _consonants(key) == _consonants(word):
                # "ozympic" is as near "olympic" as "ozempic", but people get the vowels wrong.
                return Name(name.generic, name.brand, max(name.needs, Needs.TOPIC))
        return None


def _consonants(word: str) -> str:
    return _VOWELS.sub("a", sound(word))


def _initial(word: str) -> str:
    return _SIMILAR_INITIALS.get(word[0], word[0])


def _reach(length: int) -> int:
    """The most edits that a word of this length may be from a name."""
    return 1 if length < 6 else 2 if length < 9 else 3


class _Shelves:
    """The words worth comparing with a misspelling, by its initial and its length."""

    def __init__(self, words: Iterable[str]):
        self._by_initial = defaultdict(list)
        for word in words:
            if len(word) >= SHORTEST:
                self._by_initial[_initial(word)].append(word)
        self.near = cache(self._near)

    def _near(self, initial: str, length: int) -> list[str]:
        words = self._by_initial.get(initial, ())
        return list(compress(words, map(range(length - 2, length + 3).__contains__, map(len, words))))


def _doubt(word: str, key: str, edits: int) -> Needs | None:
    """The context that `word` needs to be read as `key`, or None if it is too far off."""
    heard, meant = sound(word), sound(key)
    if heard[:1] != meant[:1] and word[0] != key[0] and not {word[0], key[0]} <= set("aei"):
        return None
    if heard == meant:
        return Needs.NOTHING if len(key) >= 6 else Needs.TOPIC
    same_consonants = _consonants(word) == _consonants(key)
    if edits == 1:
        if len(key) >= 8 or (len(key) == 7 and same_consonants):
            return Needs.NOTHING
        return Needs.TOPIC if len(word) >= 6 and len(key) >= 6 else Needs.PHRASE
    if len(key) >= 10 and (edits == 2 or same_consonants):
        return Needs.TOPIC
    if len(key) >= 7 and edits == 2 and (same_consonants or OSA.distance(heard, meant) == 1):
        return Needs.TOPIC if len(key) >= 8 else Needs.PHRASE
    return None
