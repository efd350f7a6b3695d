"""Structured Product Labeling, the XML in which the FDA and DailyMed publish US labels."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from .....config import UserError
from .....models.labels.records import Passage, Section
from .markup import parse_xml
from .text import LabelText, compact_date

# By LOINC code.
_SECTIONS: dict[str, Section] = {
    "34066-1": "boxed_warning",
    "43685-7": "warnings",  # and precautions
    "34071-1": "warnings",
    "34072-9": "warnings",  # general precautions
    "50567-7": "warnings",  # when using
    "50566-9": "warnings",  # stop use
    "34084-4": "adverse_reactions",
}
_CONDITIONS = {"50570-1", "50569-3", "50568-5"}  # do not use, ask a doctor, ask a doctor or pharmacist
_LINES = {"title", "paragraph", "item", "tr", "caption", "br", "footnote"}
_INLINE = {"content", "linkHtml", "sub"}


def read_spl(text: str) -> LabelText:
    root = parse_xml(text)
    if root.tag != "document":
        raise UserError(f"it is XML, but no SPL label: it starts with <{root.tag[:40]}>, not <document>")
    named = (root.iterfind(f".//{tag}[name]") for tag in ("manufacturedProduct", "manufacturedMedicine"))
    product = next((one for found in named for one in found), Element("none"))
    active = (one for one in product.iter("ingredient") if one.get("classCode", "").startswith("ACTI"))
    return LabelText(
        product=_words(product.find("name")),
        substance=_words(product.find(".//genericMedicine/name"))
        or ", ".join(_words(one.find("ingredientSubstance/name")) for one in active),
        region="US",
        route=_attribute(root, ".//routeCode", "displayName"),
        dated=compact_date(_attribute(root, "effectiveTime", "value")),
        passages=list(_passages(root)),
    )


def _passages(parent: Element) -> Iterator[Passage]:
    for child in parent:
        if child.tag == "section" and (section := _SECTIONS.get(_attribute(child, "code", "code"))):
            yield Passage(section, re.sub(r"\n\s+", "\n", "".join(_pieces(child))))
        else:
            yield from _passages(child)


def _pieces(element: Element) -> Iterator[str]:
    """Its words, with a line for each paragraph, item and row. Footnote marks stand apart."""
    if element.tag == "section" and _attribute(element, "code", "code") in _CONDITIONS:
        yield ".\n"
    elif element.tag != "observationMedia":
        edge = "" if element.tag in _INLINE else "\n" if element.tag in _LINES else " "
        yield edge + (element.text or "").replace("\n", " ")
        for child in element:
            yield from _pieces(child)
            yield (child.tail or "").replace("\n", " ")
        yield edge


def _words(element: Element | None) -> str:
    return "" if element is None else " ".join(" ".join(element.itertext()).split())


def _attribute(parent: Element, path: str, name: str) -> str:
    found = parent.find(path)
    return "" if found is None else found.get(name, "")
