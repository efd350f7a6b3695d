"""General rules that turn the source's entries into names worth matching."""

import re
from collections.abc import Iterable, Mapping

from msgspec.structs import replace
from rapidfuzz import fuzz

from .dictionary import SALTS, Name, Needs
from .sources import Entry
from .text import name_key

# Shares of running text. An unlisted name above the first is a word; above the second it may be one.
WORD = 4e-7
RARE_WORD = 1e-8

_ASIDE = re.compile(r" ?\([^)]*\)")
_BIOLOGIC_SUFFIX = re.compile(r"(?:(?<=[a-z]{6})|(?<=pegol))-[a-z]{4}$")
_FORM = re.compile(
    r"(?:,? (?:and drops|buccal|capsules|cream|eye drops|gel|gum|implant|inhalation|inhalers|injections?"
    r"|intramuscular|intrapleural|intrauterine system|intravesical|lipid complex|liposomal|lozenges?|nasal"
    r"|otic|patch|powder|pyelocalyceal|repository|solution|spray|subcutaneous|sublingual|sublingual and"
    r"|suppositories|urogenital|vaginal|viscous))+$"
)
_BETWEEN_INGREDIENTS = re.compile(r",? and |, |/")
_PLAIN_NAME = re.compile(r"[a-z]+(?:[ -][a-z]+){0,3}")
_METALS = frozenset(["aluminum", "ammonium", "barium", "calcium", "ferric", "ferrous", "lithium", "silver"])


class Cleaner:
    """`listed` are the names of the editable list, and `frequency` gives each word's share of text."""

    def __init__(
        self,
        listed: Mapping[str, Name],
        not_drugs: set[str],
        stems: Iterable[str],
        frequency: Mapping[str, float],
    ):
        self._listed = listed
        self._not_drugs = not_drugs
        self._stems = tuple(stems)
        self._frequency = frequency
        self._combinations = {frozenset(name.generic.split("/")): name.generic for name in listed.values()}

    def clean(self, entries: list[Entry]) -> dict[str, Name]:
        """Every name worth matching. The list wins over a generic name, and that over a synonym."""
        generics: dict[str, Name] = {}
        synonyms: dict[str, Name] = {}
        for entry in sorted(entries, key=lambda entry: not entry.has_guide):
            generic = self.generic_of(entry)
            if generic is None:
                continue
            key = name_key(generic)
            unsure = not entry.has_guide and not generic.endswith(self._stems) and "/" not in generic
            needs = Needs.TOPIC if unsure or len(key) < 6 else Needs.NOTHING
            if unsure and key in self._frequency:
                needs = Needs.PHRASE  # known, but not as a medicine: a nutrient or a hormone
            generics.setdefault(key, Name(generic, None, needs))
            for synonym in entry.synonyms:
                if name := self._synonym(synonym, generic, well_known=entry.has_guide):
                    synonyms.setdefault(name_key(synonym), name)
        return {**synonyms, **generics, **self._listed}

    def marked(self, key: str, name: Name) -> Name:
        """A name from the list of products, with the context that it needs if it is also a word."""
        rarest = min((self._frequency.get(word, 0) for word in key.split() if word.isalpha()), default=0)
        if (
            not name.brand
            and len(key) >= 8
            and (" " in key or "/" in name.generic or key.endswith(self._stems))
        ):
            return name
        if rarest > WORD or len(key) < 4:
            needs = Needs.TOPIC if " " in key else Needs.PHRASE
        else:
            needs = Needs.TOPIC if rarest > WORD / 10 or len(key) < 6 else Needs.NOTHING
        return replace(name, needs=max(needs, name.needs))

    def generic_of(self, entry: Entry) -> str | None:
        """The entry's one generic name, or None if it is not a medicine."""
        title = _FORM.sub("", _BIOLOGIC_SUFFIX.sub("", _ASIDE.sub("", entry.title))).strip(" ,")
        if name_key(title) in self._not_drugs:
            return None
        if listed := self._listed.get(name_key(title)):
            return listed.generic
        parts = [self._ingredient(part) for part in _BETWEEN_INGREDIENTS.split(title)]
        if "vaccine" in title and len(parts) > 1:
            return None
        if len(parts) > 1:
            trusted = entry.has_guide or entry.in_wikipedia
            if not trusted or not all(map(_PLAIN_NAME.fullmatch, parts)) or self._not_drugs & set(parts):
                return None
            parts = [ingredient for part in parts for ingredient in part.split("/")]
            if len(set(parts)) < len(parts):
                return None  # several esters of one hormone
            return self._combinations.setdefault(frozenset(parts), "/".join(parts))
        generic = parts[0]
        if name_key(generic) in self._not_drugs:
            return None
        if entry.has_guide or name_key(generic) in self._listed:
            return generic
        # The rest of the source is mostly foods, proteins, reagents and classes of drug.
        if not generic.isalpha() or len(generic) < 7 or self._frequency.get(generic, 0) > WORD:
            return None
        if generic.endswith(self._stems) or generic.startswith(("cef", "sulfa")):
            return generic if entry.in_drugbank or entry.in_wikipedia else None
        rare = self._frequency.get(generic, 0) < WORD / 10
        return generic if entry.in_wikipedia or (entry.in_drugbank and rare) else None

    def _ingredient(self, name: str) -> str:
        """A name without its salt, in the list's spelling."""
        words = name.split()
        while name_key(" ".join(words)) not in self._listed:
            inorganic = words[0] in SALTS or words[0] in _METALS if words else False
            if len(words) < 2 or words[-1] not in SALTS or inorganic or words[-2].endswith("yl"):
                return " ".join(words)
            words.pop()
        return self._listed[name_key(" ".join(words))].generic

    def _is_found_alone(self, word: str, generic: str) -> bool:
        listed = self._listed.get(word)
        plain = listed is not None and (listed.needs != Needs.PHRASE or listed.generic in generic)
        return plain or word in generic.split("/")

    def _synonym(self, synonym: str, generic: str, *, well_known: bool) -> Name | None:
        key = name_key(synonym)
        words = key.split()
        if len(key) < 5 or key in self._not_drugs or not _PLAIN_NAME.fullmatch(synonym):
            return None
        if len(words) > 1 and any(self._is_found_alone(word, generic) for word in words):
            return None
        rarest = min(self._frequency.get(word, 0) for word in words)
        if rarest > (WORD if len(words) == 1 else RARE_WORD) or (len(words) > 1 and not well_known):
            return None
        respelt = fuzz.ratio(key, generic) >= 75
        if respelt or (well_known and len(key) >= 7 and rarest < RARE_WORD):
            needs = Needs.NOTHING if well_known and rarest < WORD / 10 else Needs.TOPIC
        else:
            needs = Needs.TOPIC if rarest < RARE_WORD or (well_known and len(key) >= 6) else Needs.PHRASE
        chemical = len(key) > 14 or key.endswith((*self._stems, " acid", "ine", "inum"))
        return Name(generic, None if respelt or chemical else synonym, needs)
