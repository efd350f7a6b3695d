"""Guessing the name in a word that the dictionary lacks: a plural, a misspelling or a glued hashtag."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from .dictionary import Name, Needs

SHORTEST = 5
LONGEST = 48

_SOUNDS = [(re.compile(r"ph"), "f"), (re.compile(r"c(?=[eiy])|^x"), "s"), (re.compile(r"qu?|ck?"), "k")]
_SIMILAR_LETTERS = str.maketrans("zy", "si")
_DOUBLED = re.compile(r"(.)\1+")
_VOWELS = re.compile(r"(?<=.)[aeiou]+")
_SHORT_WORDS = frozenset(
    "i a am an at be by cr do er go hi if in ir is it la me mg my no of on or rx so sr to up us vs xl xr".split()  # noqa: SIM905
)


class Guess(NamedTuple):
    """A name within a word."""

    start: int
    end: int
    name: Name


def _sound(word: str) -> str:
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
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        # Rivals come first, so that they win a tie.
        for word in [*rivals, *names]:
            if len(word) >= SHORTEST:
                self._by_initial[_initial(word)].append(word)
        for word in sorted(names, key=len, reverse=True):
            if len(word) >= SHORTEST and names[word].needs < Needs.PHRASE:
                self._by_start[word[:SHORTEST]].append(word)

    def guess(self, word: str) -> tuple[Guess, ...]:
        if not SHORTEST <= len(word) <= LONGEST:
            return ()
        for ending in ("s", "es"):
            if word.endswith(ending) and (name := self._names.get(word.removesuffix(ending))):
                return (Guess(0, len(word), name),)
        if glued := self._unglue(word):
            return glued
        name = self._respell(word)
        return (Guess(0, len(word), name),) if name else ()

    def _unglue(self, word: str, start: int = 0) -> tuple[Guess, ...]:
        """The names in a word that is otherwise made of everyday words, as in "mycymbaltastory"."""
        for at in range(start, len(word) - SHORTEST + 1):
            for key in self._by_start.get(word[at : at + SHORTEST], ()):
                if word.startswith(key, at) and self._is_words(word[start:at]):
                    end = at + len(key)
                    more = self._unglue(word, end)
                    if more or self._is_words(word[end:]):
                        return (Guess(at, end, self._names[key]), *more)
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
        near = process.extract(
            word,
            self._by_initial.get(_initial(word), ()),
            scorer=OSA.distance,
            score_cutoff=1 if len(word) < 6 else 2 if len(word) < 9 else 3,
            limit=4,
        )
        for key, edits, _ in near:
            name = self._names.get(key)
            if name is None:
                return None  # a rival is as near as any name
            needs = _doubt(word, key, edits)
            if needs is not None and name.needs == Needs.NOTHING:
                return Name(name.generic, name.brand, needs)
        return None


def _initial(word: str) -> str:
    """People get the first sound right, if not the first letter."""
    return {"z": "s", "x": "s", "c": "s", "k": "s", "e": "a", "i": "a"}.get(word[0], word[0])


def _doubt(word: str, key: str, edits: int) -> Needs | None:
    """The context that `word` needs to be read as `key`, or None if it is too far off."""
    heard, meant = _sound(word), _sound(key)
    if heard[:1] != meant[:1] and word[0] != key[0] and not {word[0], key[0]} <= set("aei"):
        return None
    if heard == meant:
        return Needs.NOTHING if len(key) >= 6 else Needs.TOPIC
    same_consonants = _VOWELS.sub("a", heard) == _VOWELS.sub("a", meant)
    if edits == 1:
        if len(key) >= 8 or (len(key) == 7 and same_consonants):
            return Needs.NOTHING
        return Needs.TOPIC if len(word) >= 6 and len(key) >= 6 else Needs.PHRASE
    if len(key) >= 10 and (edits == 2 or same_consonants):
        return Needs.TOPIC
    if len(key) >= 7 and edits == 2 and (same_consonants or OSA.distance(heard, meant) == 1):
        return Needs.TOPIC if len(key) >= 8 else Needs.PHRASE
    return None
