"""Which posts are in a language that the models cannot read. In doubt, a post is English."""

import re
from functools import cache

from ..models import Post

_ENGLISH = {"en", "eng", "english"}
# The codes that platforms give to posts of unknown language, or of only tags, links or media
_UNDECIDED = {"", "und", "unknown", "mul", "zxx", "art", "qam", "qct", "qht", "qme", "qst", "none", "null"}
# There a post's language is a setting in its author's app, which many leave at English.
_SELF_DECLARED = {"bluesky", "mastodon"}

_NOT_PROSE = re.compile(r"https?://\S+|www\.\S+|[@#]\w+|&\w+;")
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
# Greek to Khmer, kana, Chinese characters and Hangul
_OTHER_SCRIPT = re.compile("[\u0370-\u17ff\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3]")
_PLAINLY_ENGLISH = frozenset(
    """the and you your my that this with have has had it it's i'm but not just what when they from been
    about get got like don't can't at if out up she his than would""".split()  # noqa: SIM905
)
_LATIN_LANGUAGES = "es pt fr de it nl id tr pl sv da fi ro cs hu vi fil".split()  # noqa: SIM905

_CHARACTERS_READ = 600
_WORDS_A_LANGUAGE = 4000
# Frequencies are in hundredths of a power of ten, and a word that no list has counts as one in a million.
_RAREST = 600
_TELLING = 120
_MOST_FROM_A_WORD = 250
_ENOUGH = 600


def declared_foreign(lang: str | None) -> bool:
    """Whether a post's `lang` field names another language. Asked of every post."""
    if lang is None or lang == "en":
        return False
    code = _code(lang)
    return code not in _ENGLISH and code not in _UNDECIDED


def _code(lang: str) -> str:
    return re.split(r"[-_ ,(]", lang.strip().lower(), maxsplit=1)[0]


def reads_foreign(post: Post) -> bool:
    """Whether a post that nobody vouches for is plainly in another language."""
    vouched = post.lang is not None and _code(post.lang) in _ENGLISH and post.source not in _SELF_DECLARED
    return not vouched and looks_foreign(post.text)


def looks_foreign(text: str) -> bool:
    """Whether several words point to one other language, and far fewer to English.

    >>> looks_foreign("la sertralina me da dolor de cabeza"), looks_foreign("omg zoloft no bueno lol")
    (True, False)
    """
    prose = _NOT_PROSE.sub(" ", text[:_CHARACTERS_READ]).lower().replace("’", "'")
    words = set(_WORD.findall(prose))
    plain = len(words & _PLAINLY_ENGLISH)
    if not prose.isascii():
        letters = _OTHER_SCRIPT.findall(prose)
        # Faces such as (ノಠ益ಠ)ノ borrow a few letters, and use them twice.
        if len(set(letters)) >= 5 and (
            2 * len(letters) > sum(map(len, words)) or (len(letters) > len(words) and not plain)
        ):
            return True
    if (
        len(words) < 3
        or 8 * plain >= len(words)
        or len(words & _telling_words()) * _MOST_FROM_A_WORD < _ENOUGH
    ):
        return False
    english = _rarities("en")
    return any(_points_to(_rarities(language), english, words) for language in _LATIN_LANGUAGES)


def _points_to(other: dict[str, int], english: dict[str, int], words: set[str]) -> bool:
    leads = [english.get(word, _RAREST) - other.get(word, _RAREST) for word in words]
    evidence = sum(min(lead, _MOST_FROM_A_WORD) for lead in leads if lead >= _TELLING)
    if evidence < _ENOUGH:
        return False
    return evidence > 2 * sum(min(-lead, _MOST_FROM_A_WORD) for lead in leads if lead <= -_TELLING)


@cache
def _telling_words() -> set[str]:
    """The words that are far commoner in some other language than in English."""
    english = _rarities("en")
    return {
        word
        for language in _LATIN_LANGUAGES
        for word, rarity in _rarities(language).items()
        if english.get(word, _RAREST) - rarity >= _TELLING
    }


@cache
def _rarities(language: str) -> dict[str, int]:
    """A language's commonest words. Read from wordfreq's file, because wordfreq would keep all of it."""
    import wordfreq

    rarities: dict[str, int] = {}
    for rarity, words in enumerate(wordfreq.read_cBpack(wordfreq.available_languages("small")[language])):
        if len(rarities) >= _WORDS_A_LANGUAGE and language != "en":
            break
        rarities.update(dict.fromkeys(words, rarity))
    return rarities
