"""Choosing among a phrase's likely concepts by its post: "cramping" with an IUD is no muscle spasm."""

import math
import re
from collections.abc import Mapping

from ..records import Candidate, Document, Reaction

Weights = Mapping[str, Mapping[str, float]]
"""For each concept, what each feature adds to its logit."""

_REACH = 50
_LEAST_RIVAL = 0.01
_WORD = re.compile(r"[a-z]{3,}")


def is_open(candidates: list[Candidate]) -> bool:
    return len(candidates) > 1 and candidates[1].confidence >= _LEAST_RIVAL


def features(document: Document, mention: Reaction) -> set[str]:
    """The suspect drugs, the words of the condition, and the words on both sides."""
    text = document.post.text
    around = (
        f"{text[max(0, mention.start - _REACH) : mention.start]} {text[mention.end : mention.end + _REACH]}"
    )
    return {
        *(f"drug {drug}" for drug in mention.drugs),
        *(f"for {word}" for word in _WORD.findall((document.post.condition or "").lower())),
        *_WORD.findall(around.lower()),
    }


def in_context(candidates: list[Candidate], seen: set[str], weights: Weights) -> list[Candidate]:
    """The candidates, best first, once their chances have been shared out again."""
    chances = [
        candidate.confidence * math.exp(math.fsum(map(known.__getitem__, seen & known.keys())))
        for candidate in candidates
        for known in [weights.get(candidate.concept_id, {})]
    ]
    scale = sum(candidate.confidence for candidate in candidates) / sum(chances)
    ranked = sorted(zip(chances, candidates, strict=True), key=lambda pair: -pair[0])
    return [Candidate(old.concept_id, old.concept, round(chance * scale, 3)) for chance, old in ranked]
