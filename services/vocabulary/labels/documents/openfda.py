"""openFDA's drug labels: an answer of its API, a bulk file, or bare records."""

import html
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from .....config import UserError
from .....models.labels.records import Passage, Section
from .....streams.archives.json_values import Broken, document_values
from .text import LabelText, compact_date

_SECTIONS: dict[str, Section] = {
    "boxed_warning": "boxed_warning",
    "warnings_and_cautions": "warnings",
    "warnings_and_precautions": "warnings",
    "warnings": "warnings",
    "general_precautions": "warnings",
    "when_using": "warnings",
    "stop_use": "warnings",
    "adverse_reactions": "adverse_reactions",
}
# Over the counter, these are also parts of `warnings`, but they say who must not take it.
_CONDITIONS = ("do_not_use", "ask_doctor", "ask_doctor_or_pharmacist")
_SIGNS = {"openfda", "set_id", "effective_time", "spl_product_data_elements", *_SECTIONS}
_RESULTS = re.compile(r'"results"\s*:\s*\[')
_TAG = re.compile(r"<[/a-zA-Z][^<>]*>")


def read_openfda(chunks: Iterator[str]) -> Iterator[LabelText]:
    """One record is held at a time. Raises UserError at the first that is broken, or is no label."""
    head = next(chunks, "")
    if head.lstrip().startswith("{") and (results := _RESULTS.search(head)):
        # Without `meta` before it, the list is streamed.
        head = "{" + "\n" * head.count("\n", 0, results.start()) + head[results.start() :]
    for line, value in document_values(chain([head], chunks)):
        if isinstance(value, Broken):
            raise UserError(f"at line {line}, {value.reason}")
        records = value.get("results") if isinstance(value, dict) else None
        for record in records if isinstance(records, list) else [value]:
            if not isinstance(record, dict) or _SIGNS.isdisjoint(record):
                raise UserError(f"line {line} is not one of openFDA's drug labels")
            yield _label(record)


def _label(record: dict[str, Any]) -> LabelText:
    names = record["openfda"] if isinstance(record.get("openfda"), dict) else {}
    conditions = [text for field in _CONDITIONS for text in _texts(record, field)]
    passages = []
    for field, section in _SECTIONS.items():
        text = "\n".join(_texts(record, field))
        for condition in conditions[:10]:
            text = text.replace(condition, ". ")
        # A section's text nearly always holds the words of its tables already.
        tables = (html.unescape(_TAG.sub(" ", table)) for table in _texts(record, f"{field}_table"))
        squeezed = "".join(text.split())
        text = "\n".join([text, *(table for table in tables if "".join(table.split()) not in squeezed)])
        if text.strip():
            passages.append(Passage(section, text))
    substances = _texts(names, "generic_name")[:1] or _texts(names, "substance_name")
    # Many records have no `openfda`. Their data elements start with the brand and the generic name.
    elements = " ".join(" ".join(_texts(record, "spl_product_data_elements")).split()[:4])
    return LabelText(
        product=next(iter(_texts(names, "brand_name")), "" if substances else elements.partition(" ")[0]),
        substance=", ".join(substances) or elements,
        region="US",
        route=next(iter(_texts(names, "route")), ""),
        dated=compact_date("".join(_texts(record, "effective_time"))),
        passages=passages,
    )


def _texts(record: dict[str, Any], field: str) -> list[str]:
    value = record.get(field)
    values = value if isinstance(value, list) else [value]
    return [str(one) for one in values if isinstance(one, str | int) and one]
