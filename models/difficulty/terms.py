"""Hard English words in short phrases, which have too little context to be worth reading in it."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path

from ..bundle import model_folder
from .files import read_lines
from .languages import MAX_KEY, key_of, language
from .lexicon import Lexicon

HARD_FROM = 50
"""In hundredths: a word is hard when it is more likely to be jargon than not."""

_LATIN_WORD = re.compile(r"[a-zà-ÿ]{2,}")
_STRETCHED = re.compile(r"(.)\1{2,}")


class HardWords:
    """Judges each word by itself. Nearly all verdicts are looked up, since training works them out.

    >>> HardWords().find("terrible headache, ascites and myalgia")
    ['ascites', 'myalgia']
    """

    def __init__(self, models: Path | None = None) -> None:
        self._models = models
        folder = model_folder("difficulty", models)
        self._folder = folder / "en"
        self._lexicon = Lexicon.load(self._folder)
        self._language = language("en")
        self._is_hard = lru_cache(maxsize=30_000)(self._judge)
        self.version = read_lines(folder / "version.txt")[0]

    def find(self, text: str) -> list[str]:
        """The hard words in lower case, in order, once each."""
        text = key_of(text)
        # Most phrases are bare words, which need no pattern.
        keys = text.split() if text.replace(" ", "").isalpha() else self._language.token.findall(text)
        return [key for key in dict.fromkeys(keys) if len(key) <= MAX_KEY and self._is_hard(key)]

    def _judge(self, key: str) -> bool:
        key = key.removesuffix("'s")
        if not _LATIN_WORD.fullmatch(key):
            return False
        entry = self._lexicon.entry(key)
        if 0 < entry.hardness < HARD_FROM:
            return False
        if not (entry.technical or entry.medical):
            # "diarhea" and "tiiired" are rare without being jargon.
            entry = self._lexicon.entry(self._respelt(key))
        return (entry.hardness or self._score_unknown(key)) >= HARD_FROM

    def _respelt(self, key: str) -> str:
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extractOne

        if _STRETCHED.search(key):
            spellings = (_STRETCHED.sub(repeat, key) for repeat in (r"\1\1", r"\1"))
            key = max(spellings, key=lambda spelling: self._lexicon.entry(spelling).general)
        if len(key) < 5:
            return key
        slips = 1 if len(key) < 8 else 2
        nearest = extractOne(key, self._spellings.get(key[0], []), scorer=OSA.distance, score_cutoff=slips)
        return nearest[0] if nearest else key

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        words = read_lines(self._folder / "spellings.txt.gz")
        return {letter: list(same) for letter, same in groupby(words, lambda word: word[:1])}

    @cached_property
    def _score_unknown(self) -> Callable[[str], int]:
        """Loads the word model, which only a word outside the lexicon needs."""
        from ..networks.pieces import load_pieces
        from .features import Words
        from .scorers import Scorer

        scorer = Scorer.load(self._folder / "medical.safetensors").word
        words = Words(self._language, self._lexicon)
        pieces = load_pieces(model_folder("pieces", self._models))
        return lambda key: scorer.hardness([key], words, pieces)[key]
