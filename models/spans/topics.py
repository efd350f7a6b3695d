"""Situations that safety teams follow whether or not a post reports a side effect."""

import re

from ahocorasick_rs import AhoCorasick

from ..records import Tag

_NOT = r"(?:not|never|no longer|\w+n['’]t|(?:do|does|did|is|was|has|have|wo|ai)nt)"
_WORDS: dict[Tag, str] = {
    "withdrawal": r"with-?dr[ao]w(?:a?l+s?|els?|ing (?:from|off))|w/ds?|cold[ -]turkey|brain ?zaps?"
    r"|taper(?:ing|ed)?|wean(?:ing|ed)?|discontinuation syndrome|detox(?:ing)? (?:from|off)"
    r"|(?:coming|came|getting) off",
    "lack_of_effect": rf"{_NOT} (?:(?:really|even|been|actually|seem(?:ing)? to(?: be)?) )?"
    r"(?:work(?:s|ing|ed)?(?! (?:out|today|tomorrow|at|there))|help(?:s|ing|ed)?(?! (?:but|it|myself))"
    r"|d(?:o|oing|one) (?:anything|a thing|much|shit|jack)|touch(?:ing|ed)? (?:the|my|this)"
    r"|effective|respond\w*)|(?:stopped|quit|stops) (?:working|helping)|(?:no|zero) (?:effect|difference)"
    r"|ineffective|useless|(?:did|does|doing|done) (?:absolutely )?nothing|pooped out"
    r"|failed (?:me|to work)|lost its effect\w*",
    "overdose_or_misuse": r"overdos\w+|od['’]?(?:d|ed|ing)(?<!odd)|od on|snort\w*"
    r"|(?:abus|misus)(?:e|ed|es|ing)|recreational(?:ly)?|(?:get|getting|got|gets) (?:\w+ )?high(?! \w*ol)"
    r"|high (?:on|off)|(?:took|taken|take|taking|injected) (?:way )?too (?:many|much)"
    r"|doubled?[ -]dos(?:e|ed|ing)|accidentally (?:took|injected) (?:\w+ ){0,3}(?:twice|double|two|extra)"
    r"|(?:took|swallowed|downed) (?:the|a|my) (?:whole|entire) (?:bottle|box|pack\w*)",
    "pregnancy": r"pregnan\w+|pregg(?:o|ers)|breast-? ?fe(?:d|ed\w*)|trimester|miscarr\w+|ttc|unborn"
    r"|conceiv(?:e|ed|ing)|while nursing|expecting a baby|birth defects?|stillbirth",
}
_TOPIC = re.compile(r"\b(?:" + "|".join(f"(?P<{tag}>{words})" for tag, words in _WORDS.items()) + r")\b")
# Every phrase above holds one of these, and looking for them spares most posts the slow pattern.
_STEM_LIST = (
    "with-d|withd|w/d|turkey|zap|taper|wean|discont|detox|ng off|came off|work|help|effect|anything|a thing"
    "|much|shit|jack|touch|respond|difference|useless|nothing|pooped|failed|overdos|od'|od’|oded|oding|od on"
    "|snort|abus|misus|recreat|high|too many|double|accident|whole|entire|preg|breast|trimester|miscarr"
    "|ttc|unborn|conceiv|nursing|expecting|birth"
)
_STEMS = AhoCorasick(_STEM_LIST.split("|"))
_DENIED = re.compile(rf"\b(?:no|zero|without|{_NOT})(?: (?:any|have|had|been|get|got|an?|even))* $")


def tags_of(text: str) -> list[Tag]:
    lowered = text.lower()
    if not _STEMS.find_matches_as_indexes(lowered):
        return []
    found = {
        match.lastgroup
        for match in _TOPIC.finditer(lowered)
        if not _DENIED.search(lowered, max(0, match.start() - 30), match.start())
    }
    return [tag for tag in _WORDS if tag in found]
