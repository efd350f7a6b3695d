"""Which of a post's drugs a reaction is blamed on: a linear model over the words around and between them."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence

from ..records import Attribution, DrugMention

_TOKEN = re.compile(r"[a-z']+|[.!?\n]+|[,;:+&/(]")
_SENTENCE_END = re.compile(r"[.!?\n]+(?!\d)")
_MOST_MENTIONS = 8  # only the nearest are weighed, which keeps a post full of drug names cheap
_RIVAL = 0.75  # a drug with this share of the best chance is a suspect too
_SURE = 0.7  # suspects this likely are blamed together, not in doubt


def nearest_mentions(start: int, drugs: Sequence[DrugMention]) -> list[DrugMention]:
    return sorted(drugs, key=lambda drug: abs(drug.start - start))[:_MOST_MENTIONS]


def features(
    text: str, start: int, end: int, drug: DrugMention, others: Sequence[DrugMention]
) -> Iterator[str]:
    """What is known about one mention of a drug, seen from the reaction at `start:end`."""
    side = "before" if drug.start < start else "after"
    low, high = (drug.end, start) if side == "before" else (end, drug.start)
    between = _TOKEN.findall(text[low : min(high, low + 400)].lower())
    crossed = min(2, sum(low <= other.start < high for other in others if other.name != drug.name))
    sentences = min(2, len(_SENTENCE_END.findall(text[low : min(high, low + 400)])))
    rivals_here = any(
        other.name != drug.name
        and not _SENTENCE_END.search(text, min(other.end, end), max(other.start, start))
        for other in others
    )
    place = f"{side} {bool(crossed)} {bool(sentences)}"
    yield from ("bias", f"{side} drugs {crossed} sentences {sentences}", f"{place} rivals {rivals_here}")
    yield f"{side} distance {min(len(between), 40).bit_length()}"
    yield f"nearest {drug == others[0]}"
    left = ["", "", "", *_TOKEN.findall(text[max(0, drug.start - 40) : drug.start].lower())][-3:]
    right = [*_TOKEN.findall(text[drug.end : drug.end + 40].lower()), "", "", ""][:3]
    lead = ["", "", *_TOKEN.findall(text[max(0, start - 30) : start].lower())][-2:]
    for near in (
        f"left {left[2]}",
        f"left {left[1]} {left[2]}",
        f"right {right[0]}",
        f"right {right[0]} {right[1]}",
    ):
        yield from (near, f"{side} {near}")
    yield from (f"leftish {word}" for word in set(left))
    yield from (f"rightish {word}" for word in set(right))
    yield from (f"{place} lead {word}" for word in set(lead))
    if len(between) <= 14:
        yield from (f"{side} {bool(crossed)} between {word}" for word in set(between))


def blame(
    text: str, start: int, end: int, drugs: Sequence[DrugMention], weights: Mapping[str, float]
) -> tuple[list[str], Attribution]:
    """The suspect drugs among those named. When no one stands out, all the likely ones, as `unclear`."""
    if len({drug.name for drug in drugs}) == 1:
        return [drugs[0].name], "named"
    near, text = nearest_mentions(start, drugs), text.replace("’", "'")
    chances: dict[str, float] = {}
    for drug in near:
        logit = math.fsum(weights.get(feature, 0.0) for feature in features(text, start, end, drug, near))
        chances[drug.name] = max(chances.get(drug.name, 0.0), (1 + math.tanh(logit / 2)) / 2)
    best = max(chances.values())
    suspects = sorted(name for name, chance in chances.items() if chance >= _RIVAL * best)
    return suspects, "named" if len(suspects) == 1 or best >= _SURE else "unclear"
