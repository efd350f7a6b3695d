"""Text as the finder sees it: lower-case ASCII, with every character still at its own offset."""

import html
import re
import string
import unicodedata
from functools import lru_cache
from itertools import accumulate

# Stands for an accent, an invisible character or the rest of an HTML entity: an offset that ends no word.
FILLER = "\x7f"
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_WORD = re.compile(r"([a-z][a-z\x7f]*|[0-9]+)")
_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});")
_PUNCTUATION = {
    "’": "'",
    "‘": "'",
    "´": "'",
    "ʼ": "'",
    "′": "'",
    "‐": "-",
    "‑": "-",
    "–": "-",
    "ı": "i",
    "ø": "o",
    "ß": "s",
    "µ": "u",
}
_ONLY_LETTERS = bytes(code if chr(code) in string.ascii_lowercase else 32 for code in range(256))


def fold(text: str) -> str:
    """Lower-case and unaccent `text`, keeping its length. Other scripts and emoji become spaces.

    >>> fold("İ took Sémaglutide")
    'i took semaglutide'
    """
    text = text.replace(FILLER, " ")
    if "&" in text:
        text = _ENTITY.sub(_fold_entity, text)
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda match: _fold_character(match[0]), text)
    return text.lower().replace("`", "'")


def _fold_entity(entity: re.Match[str]) -> str:
    character = html.unescape(f"&{entity[1]};")
    return character.ljust(len(entity[0]), FILLER) if len(character) == 1 else entity[0]


@lru_cache(maxsize=4096)
def _fold_character(character: str) -> str:
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    category = unicodedata.category(character)
    if category == "Mn" or character == "\N{SOFT HYPHEN}":
        return FILLER
    base = unicodedata.normalize("NFKD", character)[0]
    # The symbols ™ and ® decompose into letters, but end a name.
    return base if base.isascii() and not category.startswith("S") else " "


def only_letters(folded: str) -> str:
    """Folded text with a space in place of everything but its letters."""
    return folded.encode().translate(_ONLY_LETTERS).decode()


def letter_runs(folded: str) -> list[str]:
    """The words of folded text without its numbers, much faster than `split_words`."""
    return folded.encode().translate(_ONLY_LETTERS, FILLER.encode()).decode().split()


def split_words(folded: str) -> tuple[list[str], list[tuple[int, int]]]:
    """The runs of letters and the runs of digits in folded text, and where each starts and ends."""
    pieces = _WORD.split(folded)  # gap, word, gap, ...: this way no Python runs for each word
    ends = list(accumulate(map(len, pieces)))
    words = pieces[1::2]
    if FILLER in folded:
        words = [word.replace(FILLER, "") for word in words]
    return words, list(zip(ends[::2], ends[1::2], strict=False))


def name_key(name: str) -> str:
    """The form in which names are compared.

    >>> name_key(" Co-Codamol® 30")
    'co codamol 30'
    """
    return " ".join(split_words(fold(name))[0])
