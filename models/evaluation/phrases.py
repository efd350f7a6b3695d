"""The normaliser's accuracy on gold spans, and whether its confidence can be believed."""

from collections.abc import Container, Sequence
from statistics import fmean

from msgspec import Struct

from ..corpora.labelled import LabelledPost
from ..normaliser import Normaliser

_BANDS = ((0.0, 0.5), (0.5, 0.8), (0.8, 1.0))


class PhraseScore(Struct):
    group: str
    phrases: int
    top_1: float
    top_5: float
    confidence: float
    abstained: float


def score_phrases(
    posts: Sequence[LabelledPost], normaliser: Normaliser, seen: Container[str]
) -> list[PhraseScore]:
    """Scores for all the phrases that have a concept, for seen and unseen ones, and by confidence."""
    golds = [
        (post.text[g.start : g.end], g.acceptable) for post in posts for g in post.reported if g.acceptable
    ]
    groups: dict[str, list[tuple[float, ...]]] = {"all": [], "seen": [], "unseen": []}
    groups |= {f"confidence {low} to {high}": [] for low, high in _BANDS}
    for (text, acceptable), coding in zip(
        golds, normaliser.normalise([text for text, _ in golds]), strict=True
    ):
        right = [candidate.concept_id in acceptable for candidate in coding.candidates]
        confidence = coding.candidates[0].confidence
        low, high = next(band for band in _BANDS if confidence <= band[1])
        for group in (
            "all",
            "seen" if text.lower().strip() in seen else "unseen",
            f"confidence {low} to {high}",
        ):
            groups[group].append((right[0], any(right), confidence, coding.best is None))
    return [
        PhraseScore(group, len(rows), *(round(fmean(column), 4) for column in zip(*rows, strict=True)))
        for group, rows in groups.items()
        if rows
    ]
