"""Precision, recall and F1 with bootstrap intervals, from what was found in labelled posts."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ..odds import chance_of_report
from .cases import CASE_MEASURES
from .matching import Agrees, both, overlaps, pair, same_concept, same_span
from .outcomes import Counts, Measure, Outcome

RESAMPLES = 1000


class Score(Struct):
    precision: float
    recall: float
    f1: float
    f1_interval: tuple[float, float]
    """95%, by resampling posts."""
    found: int
    gold: int


class Difference(Struct):
    """The second model's F1 less the first's, with a 95% interval from resampling both alike."""

    f1: float
    interval: tuple[float, float]


def _post(outcome: Outcome) -> Counts:
    gold, found = bool(outcome.gold.reported), bool(outcome.reported)
    return gold and found, found, gold and found, gold


def _paired(agrees: Agrees) -> Measure:
    def count(outcome: Outcome) -> Counts:
        right = len(pair(outcome.gold.reported, outcome.reported, agrees))
        return right, len(outcome.reported), right, len(outcome.gold.reported)

    return count


def _touching(outcome: Outcome) -> Counts:
    golds, found = outcome.gold.reported, outcome.reported
    right = sum(any(overlaps(gold, reaction) for gold in golds) for reaction in found)
    reached = sum(any(overlaps(gold, reaction) for reaction in found) for gold in golds)
    return right, len(found), reached, len(golds)


def _concepts(outcome: Outcome) -> Counts:
    golds = {frozenset(gold.acceptable) for gold in outcome.gold.reported if gold.acceptable}
    found = {reaction.concept_id for reaction in outcome.reported if reaction.concept_id}
    reached = sum(not found.isdisjoint(acceptable) for acceptable in golds)
    return len(found & set().union(*golds)), len(found), reached, len(golds)


MEASURES: dict[str, Measure] = {
    "post": _post,
    "span_overlap": _paired(overlaps),
    "span_any_overlap": _touching,
    "span_strict": _paired(same_span),
    "end_to_end_overlap": _paired(both(overlaps, same_concept)),
    "end_to_end_strict": _paired(both(same_span, same_concept)),
    "concepts": _concepts,
    **CASE_MEASURES,
}


def score(outcomes: Sequence[Outcome], measure: str) -> Score:
    counts = _counts(outcomes, measure)
    total = counts.sum(axis=0)
    precision, recall, f1 = (round(float(value), 4) for value in _ratios(total))
    return Score(precision, recall, f1, _interval(_resampled_f1(counts)), int(total[1]), int(total[3]))


def difference(first: Sequence[Outcome], second: Sequence[Outcome], measure: str) -> Difference:
    before, after = _counts(first, measure), _counts(second, measure)
    change = _ratios(after.sum(axis=0))[2] - _ratios(before.sum(axis=0))[2]
    return Difference(round(float(change), 4), _interval(_resampled_f1(after) - _resampled_f1(before)))


def precision_recall_curve(outcomes: Sequence[Outcome]) -> list[tuple[float, float]]:
    """(recall, precision) of posts, were the threshold on their best mention's score lowered step by step."""
    chances = ([chance_of_report(m.score, m.confidence) for m in outcome.mentions] for outcome in outcomes)
    scores = np.array([max(post, default=-1.0) for post in chances])
    truth = np.array([bool(outcome.gold.reported) for outcome in outcomes])
    steps = np.unique(scores[scores >= 0].round(2))[::-1]
    chosen = [truth[scores.round(2) >= step] for step in steps]
    return [
        (round(float(kept.sum() / max(1, truth.sum())), 4), round(float(kept.mean()), 4)) for kept in chosen
    ]


def _counts(outcomes: Sequence[Outcome], measure: str) -> NDArray[np.float64]:
    return np.array(list(map(MEASURES[measure], outcomes)), np.float64)


def _ratios(totals: NDArray[np.float64]) -> tuple[NDArray[np.float64], ...]:
    precision = totals[..., 0] / np.maximum(totals[..., 1], 1)
    recall = totals[..., 2] / np.maximum(totals[..., 3], 1)
    return precision, recall, 2 * precision * recall / np.maximum(precision + recall, 1e-9)


def _resampled_f1(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    rng = np.random.default_rng(0)
    totals = [counts[rng.integers(len(counts), size=len(counts))].sum(axis=0) for _ in range(RESAMPLES)]
    return _ratios(np.array(totals))[2]


def _interval(values: NDArray[np.float64]) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5]).round(4).tolist()
    return low, high
