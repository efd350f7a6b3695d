"""Finding the sections of a label that is plain text, by the headings that regulators prescribe."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime

from .....config import UserError
from .....models.labels.records import Passage, Section
from .text import LabelText

# In their order. A section's own subheadings may be numbered in any way, so only these end it.
_EU = {
    "name": r"name of the medicin(?:al product|e)",
    "composition": r"qualitative and quantitative composition",
    "form": r"pharmaceutical form|clinical particulars|therapeutic indications?|posology and method.{0,30}",
    "contraindications": r"contra-?indications",
    "warnings": r"special warnings?(?: (?:and|&) (?:special )?precautions?(?: for use)?)?",
    "interactions": r"interactions? with other medicin.{0,70}"
    r"|(?:fertility, |use during )?pregnancy,? and lactation|effects on (?:the )?ability to drive.{0,30}",
    "adverse_reactions": r"undesirable effects|adverse effects \(undesirable effects\)",
    "overdose": r"overdos(?:e|age)",
    "properties": r"pharmaco(?:logical|dynamic|kinetic) properties|pre-?clinical safety data"
    r"|pharmaceutical particulars|list of excipients|marketing authori[sz]ation (?:holder|number.{0,3})",
    "revised": r"date of revision of the text",
    "leaflet": r"annex ii+|(?:b\. )?(?:package|patient information) leaflet\b.{0,60}",
}
_EU_NUMBERS = {"4.4": "warnings", "4.8": "adverse_reactions", "4.9": "overdose"}
_EU_NUMBERS |= dict.fromkeys(("4.5", "4.6", "4.7"), "interactions")
_US = {
    "boxed_warning": r"boxed warning\b.{0,200}|warning: .{3,200}",
    "warnings": r"warnings(?: and precautions)?",
    "adverse_reactions": r"adverse reactions",
    "other": r"indications (?:and|&) usage|dosage (?:and|&) administration|dosage forms (?:and|&) strengths"
    r"|contraindications|precautions|drug interactions|use in specific populations|drug abuse and dependence"
    r"|overdosage|description|clinical pharmacology|nonclinical toxicology|clinical studies|references"
    r"|how supplied\b.{0,30}|patient counseling information|recent major changes|medication guide",
}
_LISTING: dict[str, Section] = {name: name for name in ("boxed_warning", "warnings", "adverse_reactions")}

_HEADING = re.compile(r"[\W_]*(\d{1,2}(?:\.\d{1,2})?)?[\W_]*(.*)")
_LONGEST_HEADING = 220
_AFTER_NAME = re.compile(
    r"(?i)\s(?:\d|\(|(?:film|tablet|capsule|solution|powder|oral|hard|soft|concentrate|suspension|cream)s?\b).*"
)
_US_TITLE = re.compile(r"(?m)^\s*([A-Z][\w -]{2,60}?)\s*[®™]?\s*\(([a-z][^()\n]{2,120})\)")
_DATE = re.compile(r"(?:\d{1,2}[ ./-])?(?:[A-Z][a-z]{2,8}|\d{1,2})[ ./-]\d{4}|\d{4}-\d\d-\d\d")
_DATE_FORMS = ("%d %B %Y", "%d %b %Y", "%d %m %Y", "%Y %m %d", "%B %Y", "%b %Y", "%m %Y")


def has_sections(text: str) -> bool:
    return any(name in _LISTING for parts in (_eu_parts, _us_parts) for name, _ in parts(text))


def read_sections(text: str, made: date | None = None) -> list[LabelText]:
    """A label for each product. `made` is the file's own date, for a text that gives none."""
    if labels := _eu_labels(text, made) or _us_labels(text, made):
        return labels
    raise UserError(
        "it has no heading such as '4.8 Undesirable effects' or '6 ADVERSE REACTIONS'; "
        "give the product information in English, not the patient's leaflet"
    )


def _eu_labels(text: str, made: date | None) -> list[LabelText]:
    """The EMA's file has a summary for each strength or form, and then the packaging and the leaflet."""
    summaries: list[dict[str, str]] = [{}]
    for name, body in _eu_parts(text):
        if name == "name":
            summaries.append({})
        summaries[-1][name] = summaries[-1].get(name, "") + body
    products: dict[str, list[dict[str, str]]] = {}
    for summary in summaries:
        if not _LISTING.keys().isdisjoint(summary):
            first_line = summary.get("name", "").strip().partition("\n")[0]
            products.setdefault(_AFTER_NAME.sub("", first_line[:300]), []).append(summary)
    british = re.search(r"\bPL(?:GB|NI)? ?\d{5}/\d{4}|mhra\.gov\.uk", text) and "EU/1/" not in text
    return [
        LabelText(
            product=product,
            substance=re.split("(?i)excipient", own[0].get("composition", ""))[0][:1000],
            region="UK" if british else "EU",
            dated=max(filter(None, (_date(one.get("revised", "")) for one in own)), default=made),
            passages=list(dict.fromkeys(passage for one in own for passage in _passages(one))),
        )
        for product, own in products.items()
    ]


def _us_labels(text: str, made: date | None) -> list[LabelText]:
    passages = [Passage(_LISTING[name], body) for name, body in _us_parts(text) if name in _LISTING]
    title, revised = _US_TITLE.search(text[:3000]), re.search(r"Revised:?\s{0,9}(.*)", text)
    product, substance = title.groups() if title else ("", "")
    dated = (revised and _date(revised[1])) or made
    label = LabelText(product=product, substance=substance, region="US", dated=dated, passages=passages)
    return [label] if passages else []


def _passages(parts: dict[str, str]) -> Iterator[Passage]:
    return (Passage(_LISTING[name], body) for name, body in parts.items() if name in _LISTING)


def _eu_parts(text: str) -> Iterator[tuple[str, str]]:
    """Each prescribed heading's name, with the text under it."""
    order, current = list(_EU), ""
    lines: list[str] = []
    for line, number, title in _lines(text):
        name = _named(_EU_HEADING, title)
        if not name and title[:1].isupper() and re.search(r"(?i)warn|adverse|side|inter|preg|driv", title):
            name = _EU_NUMBERS.get(number)
        # Without a number, an earlier section's title is only a subheading.
        if name and (number or name == "name" or not current or order.index(name) > order.index(current)):
            yield current, "\n".join(lines)
            current, lines = name, []
        else:
            lines.append(line)
    yield current, "\n".join(lines)


def _us_parts(text: str) -> Iterator[tuple[str, str]]:
    current = ""
    lines: list[str] = []
    for line, number, title in _lines(text):
        main = title.isupper() or (number.isdigit() and title[:1].isupper())
        if main and "." not in number and (name := _named(_US_HEADING, title)):
            yield current, "\n".join(lines)
            current, lines = name, []
        lines.append(line)
    yield current, "\n".join(lines)


def _lines(text: str) -> Iterator[tuple[str, str, str]]:
    """Each line, with the number and the title that it has if it is a heading."""
    for line in text.splitlines():
        tidy = " ".join(line.split()).rstrip(" *_:.-")
        found = _HEADING.fullmatch(tidy) if len(tidy) <= _LONGEST_HEADING else None
        yield line, (found and found[1]) or "", found[2] if found else ""


def _any_of(headings: dict[str, str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{name}>{title})" for name, title in headings.items()), re.IGNORECASE)


_EU_HEADING, _US_HEADING = _any_of(_EU), _any_of(_US)


def _named(headings: re.Pattern[str], title: str) -> str | None:
    found = headings.fullmatch(title)
    return found.lastgroup if found and title[0].isupper() else None


def _date(text: str) -> date | None:
    if found := _DATE.search(text[:200]):
        for form in _DATE_FORMS:
            with suppress(ValueError):
                return datetime.strptime(re.sub("[./-]", " ", found[0]), form).date()  # noqa: DTZ007
    return None
