"""Which drug and brand a label is for, in the names that findings use."""

import re
from functools import lru_cache
from typing import NamedTuple

from ....models.drugs import DrugFinder
from ....models.records import DrugMention

_LONGEST_NAME = 200
_MARKS = re.compile(r"[®™▼*]|\((?:r|R|TM)\)")
_CONTAINS = re.compile(
    r"(?i)\bcontains\s+(?:[\d.,]+\s*(?:mg|g|micrograms?|mcg|units|IU)\s+(?:of\s+)?)?"
    r"([a-z]{4,})"
)


class Product(NamedTuple):
    name: str
    drug: str
    """Empty if nothing names it."""
    brand: str
    """Empty for a generic product."""
    known: bool
    """The dictionary has the drug."""


class Products:
    def __init__(self, finder: DrugFinder) -> None:
        self._finder = finder
        self.identify = lru_cache(maxsize=4096)(self._identify)

    def _identify(self, name: str, substance: str = "") -> Product:
        """A known brand's drug is the dictionary's, because that is what posts about it are filed under."""
        name, substance = tidy(name), tidy(substance, 1000)
        in_name = self._mentions(name)
        drug = self.generic(name) or self.generic(substance) or self._combined(self._mentions(substance))
        drug = drug or self._combined(in_name)
        if not drug:
            stated = _CONTAINS.search(substance)
            bare = "" if "contains" in substance else substance
            written = (stated[1] if stated else bare or name).lower()[:_LONGEST_NAME]
            return Product(name, written, "" if written in name.lower() else name.lower(), False)
        brand = next((one.brand for one in in_name if one.brand), "" if in_name else name)
        if not in_name and self.generic(name):
            brand = ""
        return Product(name, drug, brand.lower(), True)

    def generic(self, name: str) -> str | None:
        # SIDER cuts "valproic acid" and its like to one word.
        return (self._finder.resolve(name) or self._finder.resolve(f"{name} acid")) if name else None

    def _mentions(self, text: str) -> list[DrugMention]:
        # Some brands are also ordinary words, and are found only in talk of medicine.
        found = self._finder.find(f"I take {text} 10 mg tablets") if text else []
        return [mention for mention in found if not self._finder.is_class(mention.name)]

    def _combined(self, mentions: list[DrugMention]) -> str:
        together = "/".join(sorted({part for mention in mentions for part in mention.name.split("/")}))
        return (self.generic(together) or together)[:_LONGEST_NAME]


def tidy(name: str, longest: int = _LONGEST_NAME) -> str:
    """One line that any database can store."""
    plain = _MARKS.sub("", name[: 2 * longest])
    return " ".join("".join(one if one.isprintable() else " " for one in plain).split())[:longest]
