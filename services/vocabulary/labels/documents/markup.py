"""Parsing XML that somebody else wrote."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from .....config import UserError

_MOST_ELEMENTS = 1_000_000


def parse_xml(text: str) -> Element:
    """The tree, with no namespaces in its tags. Entities are refused, never expanded or fetched."""
    if text.count("<") > 2 * _MOST_ELEMENTS:
        raise UserError(f"its XML is over the limit of {_MOST_ELEMENTS:,} elements")
    try:
        root: Element = fromstring(text.lstrip())
    except DefusedXmlException:
        raise UserError("its XML declares entities, which no label needs; they are not expanded") from None
    except ParseError as error:
        raise UserError(f"its XML is damaged or cut short ({error})") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root
