"""Whether two texts are the same but for what copiers change."""

import re
from zlib import crc32

from rapidfuzz.distance import LCSseq

from ...streams.links import LINK

_NOT_WORDING = re.compile(rf"(?:\b(?:rt|via|cc):? ?)?@[\w.-]+|{LINK}|^\W*rt\b")
_WORD = re.compile(r"#?[^\W_]+(?:['’][^\W_]+)?")
_MOST_WORDS = 400
_LEAST_SHARED_WORDS = 9  # people write shorter sentences alike by chance
_LEAST_COPIED_CHARACTERS = 50
_NEAR = 0.82  # the share of two texts' words that they have in common, in order
_LEAST_QUOTED_WORDS = 14


def words_of(text: str) -> str:
    """One character a word, which RapidFuzz compares quickly, without what copiers add at the end."""
    words = _WORD.findall(_NOT_WORDING.sub(" ", text.casefold().replace("’", "'")))
    core = len(words)
    while core and (words[core - 1].startswith("#") or words[core - 1].isdigit()):
        core -= 1
    kept = (words[:core] if core > 3 else words)[:_MOST_WORDS]
    return "".join([chr(crc32(word.lstrip("#").encode()) % 0xD000) for word in kept])


def is_near(words: str, other: str) -> bool:
    """Whether two results of `words_of` are equal, nearly so, or one quotes the other."""
    shared, both = LCSseq.similarity(words, other), len(words) + len(other)
    if shared >= _LEAST_QUOTED_WORDS and shared >= 0.95 * min(len(words), len(other)):
        return 2 * shared >= 0.6 * both
    return words == other or (shared >= _LEAST_SHARED_WORDS and 2 * shared >= _NEAR * both)


def is_short(text: str | None) -> bool:
    """Short enough for two people to write it by chance."""
    return text is not None and len(text) < _LEAST_COPIED_CHARACTERS
