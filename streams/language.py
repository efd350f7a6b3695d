"""Which posts are in a language that the models cannot read."""

import re

_ENGLISH = {"en", "eng", "english"}
# The codes that platforms give to posts of unknown language, or of only tags, links or media
_UNDECIDED = {"", "und", "unknown", "mul", "zxx", "art", "qam", "qct", "qht", "qme", "qst"}
_LATIN = re.compile(r"[a-zA-Z\u00c0-\u024f]")


def declared_foreign(lang: str | None) -> bool:
    """Whether a post's `lang` field names another language. Asked of every post."""
    if lang is None or lang == "en":
        return False
    code = lang.strip().lower().replace("_", "-").partition("-")[0]
    return code not in _ENGLISH and code not in _UNDECIDED


def looks_foreign(text: str) -> bool:
    """Whether most of a text's letters are in another script. Asked only of posts that pass the filter."""
    return not text.isascii() and 2 * len(_LATIN.findall(text)) < sum(map(str.isalpha, text))
