"""Reading a product's name, as a formulary or a review site writes it, down to its generic name."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

from .classes import Classes
from .dictionary import SALTS, Name, Needs
from .matcher import Matcher
from .text import fold, name_key

_LONGEST_NAME = 8  # words
_SHORTEST_STUMP = 5
_INITIALS = re.compile(r"\b([a-z])[.-]([a-z])\b(?![.-][a-z]\b)")  # I.V., L-A
_FREE_OF = re.compile(
    r"\b(?:sugar|dye|alcohol|preservative|gluten|needle|flush|cfc)[ -]free\b|\bno[ -]flush\b"
)
_LIST = re.compile(r",| and | & | or ")
_IN_BRACKETS = re.compile(r"[(\[]([^)\]]*)[)\]]?")
# Letters after a name that stand for one more ingredient, as in "Diovan HCT".
_ADDED = {
    "hct": "hydrochlorothiazide",
    "d": "pseudoephedrine",
    "dm": "dextromethorphan",
    "asa": "aspirin",
    "met": "metformin",
}
# What a product is sold for leaves it unchanged only if it already holds such a drug: Benadryl Allergy
# is Benadryl, but Tylenol Allergy is more than Tylenol.
_SOLD_FOR = {
    word: frozenset(drugs.split(", "))
    for words, drugs in {
        "allergy itch hives hayfever": "antihistamine, corticosteroid",
        "eczema": "corticosteroid",
        "sleep nighttime": "antihistamine, melatonin",
        "congestion sinus": "decongestant",
        "cough": "dextromethorphan",
        "pain arthritis migraine headache fever": "nsaid, acetaminophen, capsaicin, lidocaine",
        "heartburn": "proton pump inhibitor, h2 blocker",
    }.items()
    for word in words.split()
}
_MINERALS = frozenset(["calcium", "magnesium", "potassium", "iron", "zinc"])


class Products:
    """Every word of a name must be accounted for, so that no ingredient is silently lost."""

    def __init__(self, matcher: Matcher, forms: Iterable[str], classes: Classes):
        self._matcher = matcher
        self._forms = SALTS.union(forms)
        self._classes = classes

    def resolve(self, name: str) -> str | None:
        if exact := self._matcher.names.get(name_key(name)):
            return exact.generic or None
        folded = _FREE_OF.sub(" ", fold(name))
        if generic := self._read(folded) or self._read(_INITIALS.sub(r"\1\2", folded)):
            return generic
        if generic := self._without_forms(folded):
            return generic
        aside = _IN_BRACKETS.search(folded)
        if aside is None:
            return None
        if generic := self._read(folded[: aside.start()]):
            # "Ozempic (my second try)" is Ozempic, but "Librax (with methscopolamine)" is another recipe.
            others, _ = self._names_in(name_key(aside[1]).split())
            return None if any(self._is_ingredient(other, generic) for other in others) else generic
        inside = self._matcher.names.get(name_key(aside[1]))  # an unknown brand, then its generic name
        return inside.generic if inside and not inside.brand and inside.needs == Needs.NOTHING else None

    def _read(self, folded: str) -> str | None:
        names, rest = self._names_in(name_key(folded).split())
        # "Mirena IUD" and "Zoloft SSRI" each name one thing.
        held = {kind for name in names for kind in self._classes.of(name.generic)}
        names = [name for name in names if name.generic not in held]
        held.update(part for name in names for part in name.generic.split("/"))
        rest = [word for word in rest if held.isdisjoint(_SOLD_FOR.get(word, ()))]
        added = [_ADDED.get(word) or self._completed(word) for word in rest]
        if not all(added) or not (names or len(added) > 1):
            return None
        ingredients = {part for name in names for part in name.generic.split("/")}.union(filter(None, added))
        for name in names:
            if len(name.generic.split("/")) == len(ingredients):
                return name.generic
        if known := self._matcher.combination(ingredients):
            return known
        # Generic names joined into one word are a product. Between commas they are a list of several.
        plain = all(not name.brand and name.generic not in self._classes for name in names)
        if plain and names and not rest and re.search("[a-z][-/][a-z]", folded) and not _LIST.search(folded):
            return "/".join(sorted(ingredients)) if self._are_written_out(names, folded) else None
        return None

    def _without_forms(self, folded: str) -> str | None:
        """A name with a strength in its middle, as in "Caltrate 600 + D"."""
        words = name_key(folded).split()
        kept = words[:1] + [word for word in words[1:] if not self._is_form(word)]
        name = self._matcher.names.get(" ".join(kept)) if len(kept) > 1 else None
        return name.generic if name and name.generic else None

    def _is_form(self, word: str) -> bool:
        return word in self._forms or word.isdigit()

    def _is_ingredient(self, other: Name, generic: str) -> bool:
        """Whether `other` names an ingredient that `generic` lacks, and not a brand or a class."""
        return not (other.brand or other.generic in self._classes or other.generic in generic)

    def _names_in(self, words: list[str]) -> tuple[list[Name], list[str]]:
        """The longest names from left to right, and the words that are neither a name nor a form."""
        names: list[Name] = []
        rest = []
        at = 0
        while at < len(words):
            name, end = self._name_at(words, at)
            is_form = self._is_form(words[at])
            # The potassium of "losartan potassium" is a salt, but that of "magnesium-potassium" is not.
            is_mineral = words[at] in _MINERALS and all(name.generic in _MINERALS for name in names)
            if name and (end > at + 1 or not is_form or is_mineral):
                names.append(name)
                at = end
                continue
            if not is_form:
                rest.append(words[at])
            at += 1
        return names, rest

    def _name_at(self, words: list[str], at: int) -> tuple[Name | None, int]:
        for end in range(min(len(words), at + _LONGEST_NAME), at, -1):
            if name := self._matcher.names.get(" ".join(words[at:end])):
                return (name, end) if name.generic else (None, at)
        return None, at

    def _completed(self, stump: str) -> str | None:
        """The ingredient that a formulary cut short, as in "triamterene-hydrochlorothiazid"."""
        at = bisect_left(self._ingredients, stump)
        whole = [name for name in self._ingredients[at : at + 2] if name.startswith(stump)]
        return whole[0] if len(whole) == 1 and len(stump) >= _SHORTEST_STUMP else None

    def _are_written_out(self, names: list[Name], folded: str) -> bool:
        """Slang is not: the "depo" of "depo-estradiol" is no second ingredient."""
        return all(name.needs == Needs.NOTHING or name.generic in folded for name in names)

    @cached_property
    def _ingredients(self) -> list[str]:
        generics = {name.generic for name in self._matcher.names.values() if "/" in name.generic}
        return sorted({part for generic in generics for part in generic.split("/")})
