"""Checks a batch against ICH's schema, and against the rules in its table of data elements."""

import csv
import re
from functools import cache

from lxml import etree

_XSI = {"xsi": "http://www.w3.org/2001/XMLSchema-instance"}
_FLAVOURS = slice(20, 29)


@cache
def schema(folder):
    return etree.XMLSchema(file=str(folder / "schemas/multicacheschemas/MCCI_IN200100UV01.xsd"))


@cache
def elements(folder):
    """ICH's rows: the number, whether it is required, its length, its codes, its flavours and its XPaths."""
    with (folder / "data-elements.csv").open(encoding="utf-8-sig") as file:
        _, header, *rows = csv.reader(file)
    found = []
    for row in rows:
        paths = [re.sub(r"\[[rik]\]", "", path) for path in row[32:] if path.startswith("/MCCI")]
        if row[0].strip() == "ICH" and paths and "UUID" not in paths[0]:
            flavours = {
                name for name, may in zip(header[_FLAVOURS], row[_FLAVOURS], strict=True) if may == "Yes"
            }
            length = int(row[4]) if row[4].isdigit() else None
            codes = set(re.findall(r"(?:^|\s)(\d+) ?=", row[6]))
            found.append((row[2].strip(), row[7].strip() == "Required", length, codes, flavours, paths))
    return found


def check(folder, content):
    """Each data element's values in a batch of one case, where a null flavour reads as "(UNK)"."""
    tree = etree.fromstring(content)
    schema(folder).assertValid(tree)
    for node in tree.iter():
        node.tag = etree.QName(node).localname
    values, lacking = {}, []
    for number, required, length, codes, flavours, paths in elements(folder):
        try:
            found = [
                one for path in paths for one in tree.xpath(path, namespaces=_XSI) if isinstance(one, str)
            ]
        except etree.XPathEvalError:  # a few of the table's paths are misprinted
            continue
        for one in found:
            null = one.attrname == "nullFlavor"
            assert one in flavours if null else len(one) <= (length or 19) and (not codes or one in codes), (
                number,
                one,
            )
            values.setdefault(number, []).append(f"({one})" if null else str(one))
        if required and not found:
            lacking.append(number)
    return values, lacking
