"""A label's text as stems, which are the same in US and British spelling and however it was laid out."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import NamedTuple

from ..drugs.text import fold

NUMBER, FREQUENCY, ORGAN_CLASS = "#", "<frequency>", "<organs>"
INCREASED, DECREASED = "increased", "decreased"

_ALIKE = {
    INCREASED: "increase increasing elevation elevated elevate raised raise rise high higher",
    DECREASED: "decrease decreasing reduction reduced reduce low lowered lowering diminished decline",
    "abnormal": "abnormality",
    "prolonged": "prolongation prolong",
    "impairment": "impaired",
    "hepatic": "liver",
    "renal": "kidney",
    "cardiac": "heart",
    "hemorrhage": "bleeding bleed",
    "ocular": "eye",
    "gastrointestinal": "gi",
    "electrocardiogram": "ecg ekg",
    "qt": "qtc qtcf",
    "disorder": "disease",
    "reaction": "event effect",
    "embolism": "emboli embolus",
    "thrombosis": "thrombose",
    "neurological": "neurologic",
    "hematological": "hematologic",
    "not": "desn didn isn wasn weren hasn haven",  # what is left of "doesn't" and its like
}
_SAME = {word: one for one, words in _ALIKE.items() for word in words.split()}
RESULTS = frozenset({INCREASED, DECREASED, "abnormal", "prolonged"})
_SMALL_WORDS = frozenset(
    {"a", "an", "the", "of", "in", "to", "at", "on", "for", "s", "nos", "adverse", "side"}
)
FILLERS = _SMALL_WORDS | {"level", "value", "concentration", "count", "serum", "plasma"}
"""Words that a term may have or lack. Those of measuring are fillers only beside a result."""

# MedDRA's organ classes head the rows of a table, and are no effects.
_ORGAN_CLASSES = r"""
    (?:Blood\ and\ (?:the\ )?lymphatic\ system | Cardiac | Ear\ and\ labyrinth | Endocrine | Eye
    | Gastro-?intestinal | Hepato-?biliary | Immune\ system | Metabolism\ and\ nutrition | Nervous\ system
    | Musculo-?skeletal,?\ (?:and\ )?connective\ tissue(?:\ and\ bone)? | Psychiatric | Renal\ and\ urinary
    | Reproductive\ system\ and\ breast | Respiratory,\ thoracic,?\ and\ mediastinal | Vascular
    | Skin\ and\ subcutaneous\ tissues? | Congenital,\ familial\ and\ genetic)\ disorders
    | General\ disorders\ and\ administration\ site\ conditions | Infections\ and\ infestations
    | Injury,\ poisoning,?\ and\ procedural\ complications
    | Pregnancy,\ puerperium\ and\ perinatal\ conditions | Investigations\b
    | Surgical\ and\ medical\ procedures | Social\ circumstances | Product\ issues
    | Neoplasms,?\ benign,\ malignant,?\ and\ unspecified(?:\ \(incl\w*\.?\ cysts\ and\ polyps\))?
""".replace(r"\ ", r"\s+")
_TOKEN = re.compile(
    rf"""(?!type|high|low|not|freq|vs|incl)[a-z]{{2,}}+(?=[\s,.;:)])  # most words, and so tried first
    | \.(?!\w) | [,;:)<>≤≥]
    | (?P<organs>(?=[A-Z])(?i:{_ORGAN_CLASSES}))
    | (?P<frequency>(?:Very\s+[CcRr]|[CR])(?:ommon|are)\b(?!\s+(?:adverse|side|case|report|instance))
        | Uncommon\b | Not\s+[Kk]nown\b | [Ff]requency\s+(?:not\s+|un)known\b | not\s+known(?=\s*[:)]))
    | [Tt]ype\s+(?:[12]|II?|ii?)\b | (?i:(?:high|low)[-\s]+density)
    | (?:e\.g|i\.e|vs|incl)\.
    | (?i:non|pre|post|anti|intra|peri|(?!placebo)[a-z]{{3,20}}o)[-‐‑][^\W\d_]+
    | [^\W\d_][^\W_]*
    | (?P<number>\(?\d(?:[\d\s.,%()/<=-]{{0,200}}[\d%])?(?:(?<=[\d%])\)(?=\s+[\dA-Z(]))?)
    | \(""",
    re.VERBOSE,
)
_KINDS = {"organs": ORGAN_CLASS, "frequency": FREQUENCY, "number": NUMBER}
_BRITISH = re.compile(r"[ao]+(?=e)|(?<=\wo)u(?=r)|[\s.‐‑-]")
_PLURAL = re.compile(r"(?:(?<=sh)|(?<=ss)|(?<=x))es$|(?<=\w\w[^sui])s$")
_FOOTNOTE = re.compile(r"[a-m]$|\d+$")
_BREAK = re.compile(r"((?<=[^\W\d_])(?:[-\xad]?[ \t]?\n[ \t]{0,80}|\xad)(?=[a-z]))")
_LAST_WORD, _FIRST_WORD = re.compile(r"(?<![^\W\d_])[^\W\d_]+$"), re.compile(r"[a-z]+")
_LONGEST_WORD = 40
_STOPS = {".", ORGAN_CLASS}
_OPENERS = {"No", "None", "Neither", "There", "The", "This", "These", "It", "If", "Do"}


class Tokens(NamedTuple):
    stems: list[str]
    matches: list[re.Match[str]]
    capitals: list[bool]
    """Whether each starts with a capital, as a new cell or item does. Abbreviations do not count."""
    sentences: list[range]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """
    >>> stem("Oedemas"), stem("elevations")
    ('edema', 'increased')
    """
    plain = {"≥": ">", "≤": "<", ".": "."}.get(word) or _BRITISH.sub("", fold(word[:_LONGEST_WORD]))
    plain = _PLURAL.sub("", re.sub("ies$", "y", plain)).replace("iz", "is").replace("yz", "ys")
    return _SAME.get(plain, plain)


def term_stems(term: str) -> tuple[str, ...]:
    """
    >>> term_stems("Elevations of serum lipase")
    ('increased', 'lipase')
    """
    stems = [stem(match[0]) for match in _TOKEN.finditer(term.lower()) if match[0][0].isalpha()]
    fillers = _SMALL_WORDS if RESULTS.isdisjoint(stems) else FILLERS
    return tuple(dict.fromkeys(one for one in stems if one not in fillers))


@lru_cache(maxsize=50_000)
def _is_capitalised(word: str) -> bool:
    return word[0].isupper() and not word.isupper()


def _is_footnote(words: list[str], at: int) -> bool:
    """Whether a note such as "a) Defined as" starts here. Nothing else parts it from a table's last cell."""
    lettered = at > 0 and len(words[at]) == 1 and words[at].islower() and words[at - 1] != "("
    return lettered and any(map(_is_capitalised, words[at + 2 : at + 3]))


def _sentences(words: list[str], stems: list[str]) -> Iterator[range]:
    """A heading or an item has no full stop, so the next sentence is also known by its first word."""
    start = 0
    starts = [at for at, one in enumerate(stems) if one in _STOPS or words[at] in _OPENERS]
    footnotes = [at - 1 for at, one in enumerate(stems) if one == ")" and _is_footnote(words, at - 1)]
    for at in sorted(starts + footnotes):
        yield range(start, at)
        start = at + (stems[at] in _STOPS)
    yield range(start, len(stems))


class Reader:
    """Splits text into stems. `known` holds those of the terms, by which broken words are recognised."""

    def __init__(self, known: Container[str]) -> None:
        self._known = known
        self._stem = lru_cache(maxsize=50_000)(self._without_footnote)

    def tokens(self, text: str) -> Tokens:
        """Line breaks count for nothing, because openFDA's text has none."""
        matches = list(_TOKEN.finditer(text))
        words = [one[0] for one in matches]
        stems = [_KINDS[one.lastgroup] if one.lastgroup else self._stem(one[0]) for one in matches]
        capitals = list(map(_is_capitalised, words))
        return Tokens(stems, matches, capitals, list(_sentences(words, stems)))

    def mend(self, text: str) -> str:
        r"""Join the words that a narrow column has broken, with or without a hyphen.

        >>> Reader({"constipation"}).mend("Constipatio\nna,b\nsevere")
        'Constipationa,b\nsevere'
        """
        parts = _BREAK.split(text)
        mended, at = [parts[0]], 1
        while at < len(parts):
            count = self._pieces(mended[-1], parts[at + 1 : at + 7 : 2])
            if count:
                mended[-1] += "".join(parts[at + 1 : at + 1 + 2 * count : 2])
            else:
                mended += [parts[at].replace("\xad", ""), parts[at + 1]]
            at += 2 * max(count, 1)
        return "".join(mended)

    def _pieces(self, line: str, following: list[str]) -> int:
        """How many of the following lines hold the rest of this line's last word."""
        if not (last := _LAST_WORD.search(line[-_LONGEST_WORD:])):
            return 0
        word, best = last[0], 0
        whole = stem(word) in self._known
        for count, piece in enumerate(following, 1):
            if not (first := _FIRST_WORD.match(piece)):
                break
            word += first[0]
            if stem(word) in self._known:
                # "in" and "creased" are one word, but not "pain" and "less".
                best = best if whole and stem(first[0]) in self._known and len(first[0]) > 1 else count
            elif not whole and self._stem(word) in self._known:
                best = count
            if first.end() < len(piece.rstrip()):
                break
        return best

    def _without_footnote(self, word: str) -> str:
        if (plain := stem(word)) in self._known:
            return plain
        shorter = stem(_FOOTNOTE.sub("", word))
        return shorter if len(shorter) > 3 and shorter in self._known else plain
