"""The features of a word by itself."""

import re
from functools import lru_cache
from typing import NamedTuple

from .languages import Language
from .lexicon import Lexicon

# Between two vowels, the last sound opens the next syllable, or the last two of a longer run.
_SYLLABLE = re.compile(r"[CY]*V(?:[CY]*$|[CY]*?(?=CYV|(?<=C)CCV|[CY]?V))")
_SYLLABLE_LEVELS = {"CV": 0, "CVC": 0, "CYV": 0, "V": 0, "CCV": 1, "VC": 1, "YV": 1, "YVC": 1, "CVCC": 1}


class WordFeatures(NamedTuple):
    # The internal features of Koptient and Grabar (2022)
    letters: int
    phonemes: int
    syllables: int
    coherence: int
    """0 with a phoneme for each letter, 1 with one or two fewer or more, otherwise 2."""
    structure: int
    """The word's least common kind of syllable, from 0 to 2."""
    everyday: int
    simple: int
    general: int
    medical: int
    basic: int

    # Ours
    root: int
    """The general frequency of the word's commonest root: "dizzy" for "dizziness"."""
    everyday_root: int
    technical: int
    lay: int
    medical_lean: int
    everyday_lean: int
    simple_lean: int
    function_word: int
    digits: int


PAPER_FEATURES = WordFeatures._fields[:10]


class Words:
    """A language with its lexicon: the one interface behind which the languages differ."""

    def __init__(self, language: Language, lexicon: Lexicon) -> None:
        self.language = language
        self.lexicon = lexicon
        self.features = lru_cache(maxsize=20_000)(self._describe)

    def _describe(self, key: str) -> WordFeatures:
        # French "lorsqu'" is as common as "lorsque".
        entry = self.lexicon.entry(f"{key[:-1]}e" if key[1:].endswith("'") else key)
        family = [entry, *map(self.lexicon.entry, self.language.roots(key))]
        sounds = entry.sounds or self.language.sounds(key)
        syllables = _SYLLABLE.findall(sounds)
        return WordFeatures(
            letters=len(key),
            phonemes=len(sounds),
            syllables=len(syllables),
            coherence=min(2, (abs(len(key) - len(sounds)) + 1) // 2),
            structure=max((_SYLLABLE_LEVELS.get(syllable, 2) for syllable in syllables), default=2),
            everyday=entry.everyday,
            simple=entry.simple,
            general=entry.general,
            medical=entry.medical,
            basic=max(member.basic for member in family),
            root=max(member.general for member in family),
            everyday_root=max(member.everyday for member in family),
            technical=entry.technical,
            lay=entry.lay,
            medical_lean=entry.medical - entry.general,
            everyday_lean=entry.everyday - entry.medical,
            simple_lean=entry.simple - entry.medical,
            function_word=key in self.language.function_words,
            digits=any(map(str.isdigit, key)),
        )
