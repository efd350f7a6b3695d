"""What the difficulty model knows of each language before any training: words, endings and sounds."""

import re
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

from ...config import UserError

MAX_KEY = 48  # no real word is longer, and keys are cached

_LETTERS = r"(?:[^\W_][\u0300-\u036f]*)+"
_UNREAD = r"https?://\S+|www\.\S+|@\w+|&[a-z]{2,4};|\d+(?:[.,]\d+)+"
_UNSPOKEN = r"[\u0300-\u036f'‐‑-]"  # accents, once apart from their letters, and joining marks
_WORD = re.compile(r"[^\W\d_](?:[^\W_]|')*")
_SPELLINGS = str.maketrans({"’": "'", "œ": "oe", "æ": "ae"})


class Token(NamedTuple):
    """A word, a number, a link or a mark. `key` is the spelling under which it is looked up."""

    text: str
    start: int
    end: int
    key: str

    @property
    def is_word(self) -> bool:
        return _WORD.fullmatch(self.key) is not None


def key_of(text: str) -> str:
    lower = text.lower()
    return lower if lower.isascii() else unicodedata.normalize("NFC", lower).translate(_SPELLINGS)


@dataclass(frozen=True)
class Language:
    code: str
    token: re.Pattern[str]
    endings: tuple[tuple[str, str], ...]
    """An ending, and what replaces it to give a word that this one may derive from."""
    sound_rules: tuple[tuple[re.Pattern[str], str], ...]
    """Rewrites, in order, from letters to consonants (C), vowels (V) and semi-consonants (Y)."""
    function_words: frozenset[str]
    stem_rules: tuple[tuple[re.Pattern[str], str], ...]
    """Rewrites, in order, that make a word's inflections and spellings alike."""

    def tokens(self, text: str) -> list[Token]:
        return [
            Token(found[0], *found.span(), key_of(found[0]).replace(" ", "")[:MAX_KEY])
            for found in self.token.finditer(text)
        ]

    def roots(self, key: str) -> list[str]:
        return [
            key.removesuffix(ending) + rest
            for ending, rest in self.endings
            if key.endswith(ending) and len(key) >= len(ending) + 3
        ]

    def stem(self, key: str) -> str:
        """What a word is matched to a glossary by. Accents are left out, as people do when they type.

        >>> language("fr").stem("rénaux") == language("fr").stem("renale")
        True
        """
        key = unicodedata.normalize("NFD", key)
        for pattern, replacement in self.stem_rules:
            key = pattern.sub(replacement, key)
        return key

    def sounds(self, key: str) -> str:
        """Estimate a word's phonemes from its spelling.

        >>> language("en").sounds("shake")
        'CVC'
        """
        for pattern, replacement in self.sound_rules:
            key = pattern.sub(replacement, key)
        return key


def _rules(*rules: tuple[str, str]) -> tuple[tuple[re.Pattern[str], str], ...]:
    return tuple((re.compile(pattern), replacement) for pattern, replacement in rules)


def _endings(listed: str) -> tuple[tuple[str, str], ...]:
    return tuple((ending, rest) for ending, _, rest in (pair.partition(">") for pair in listed.split()))


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_ENGLISH = Language(
    "en",
    re.compile(rf"{_UNREAD}|{_LETTERS}(?:['’][a-zA-Z]{{1,2}}\b)?|\S"),
    _endings("'s s es ies>y ed ed>e ied>y ing ing>e ly ily>y ness iness>y iness y y>e er est ful less ish"),
    _rules(
        (r"^[kg](?=n)|^p(?=[nst])|^w(?=r)|(?<=m)b$|(?<=[aeiou])gh|'", ""),
        (r"(?<=[^aeiouyl])le(?=[sd]?$)", "Vl"),
        (
            r"([aeiouy].*[^aeiouy])e$|([aeiouy].*[^aeiouytd])e(?=d$)|([aeiouy].*[^aeiouycgshxz])e(?=s$)",
            r"\1\2\3",
        ),
        (r"[tsc]i(?=on|al|ous|en)|t?ch|[stp]h|ck|dg|ng(?=s?$)", "C"),
        (r"qu", "CY"),
        (r"\Bx", "CC"),
        (r"wh|(?<![aeiou])w|^y(?=[aeiou])", "Y"),
        (r"[ae][aeiuwy]|o[aeiouwy]|ie|u[ei]|[aeiouy]", "V"),
        (r"([^CVY])\1?", "C"),
    ),
    _words(
        "a an the and or but nor of in on at to for from by with without as than that which who is are was "
        "were be been has have had it its this these those not no i my me we our you your he she his her they"
    ),
    _rules((_UNSPOKEN, ""), (r"[ao](?=e)|(?<=\w[^s])s$", "")),
)

_VOWEL = "[aeiouyàâéèêëîïôûùüV]"
_ELIDED = r"(?:[cdjlmnst]|\w{0,5}qu)(?:['’](?=\w)| ['’](?= \w))"  # "l'eau", or "l ' eau" in a tokenised text
_FRENCH = Language(
    "fr",
    re.compile(rf"{_UNREAD}|(?i:aujourd['’]hui|{_ELIDED})|{_LETTERS}|\S"),
    _endings(
        "s x e es aux>al é>er ée>er és>er ées>er ant>er ait>er aient>er ent>er a>er ment ement euse>eux "
        "ive>if"
    ),
    _rules(
        (r"aient$", "ai"),
        (r"(?<=..)e[rz]$", "é"),
        (r"[cps]h|gn|qu|gu(?=[eiéèê])|sc(?=[eié])", "C"),
        (r"h|'", ""),
        (rf"(?<=[^s])[sx]$|(?<={_VOWEL})[tdp]s?$|(?<=[nr])[tdg]s?$", ""),
        (rf"(?<={_VOWEL})ill?(?!l)|(?<=i)ll|(?<={_VOWEL})y(?={_VOWEL})", "Y"),
        (r"o(?=[iî])|ou(?=[aeiéè].)|u(?=i)|(?<![bcdfgptv][rl])i(?=[aoéè]|e.)", "Y"),
        (rf"(?:[ae]i|[aeiouy])[nm](?!{_VOWEL}|[nm])", "V"),
        (rf"({_VOWEL}.*)e$", r"\1"),
        (r"x", "CC"),
        (rf"eau|oeu|[aeo][uûù]|[ae][iî]|{_VOWEL}", "V"),
        (r"([^CVY])\1?", "C"),
    ),
    _words(
        "le la les l' un une des de du d' à au aux et ou en dans par pour sur avec sans que qu' qui est sont "
        "a ont ce cette ces son sa ses il elle ils elles je j' ne n' pas se s' mon ma mes chez"
    ),
    _rules(
        (_UNSPOKEN, ""),
        (r"(?<=\w\w)aux$", "al"),
        (r"(?<=\w\w)e*s$|(?<=\w\w)e+$", ""),
        (r"(?<=eu)[sx]$|(?<=en)n$|(?<=el)l$", ""),
        (r"iv$", "if"),
    ),
)

LANGUAGES = {known.code: known for known in (_ENGLISH, _FRENCH)}


def language(code: str) -> Language:
    if code not in LANGUAGES:
        raise UserError(f"no difficulty model for the language {code!r}; use {' or '.join(LANGUAGES)}")
    return LANGUAGES[code]
