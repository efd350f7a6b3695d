"""The text of a Word document, as it reads with its tracked changes accepted."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from .markup import parse_xml

BODY = "word/document.xml"

_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSHOWN = {"del", "moveFrom", "Fallback", "pPr"}


def word_text(body: str) -> str:
    """A line for each paragraph and cell of `BODY`."""
    return "".join(_pieces(parse_xml(body)))


def _pieces(element: Element) -> Iterator[str]:
    if element.tag == "t":
        yield element.text or ""
    elif element.tag not in _UNSHOWN:
        raised = any("superscript" in one.attrib.values() for one in element.findall("rPr/vertAlign"))
        yield " " if raised else _CHARACTERS.get(element.tag, "")
        for child in element:
            yield from _pieces(child)
        if element.tag == "p":
            yield "\n"
