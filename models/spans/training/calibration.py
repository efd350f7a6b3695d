"""Choosing the thresholds, on posts that the taggers never saw."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...corpora.labelled import LabelledPost
from ...corpora.medicines import document_of
from ...drugs import DrugFinder
from ...networks.weights import Floats, sigmoid
from ...normaliser import Normaliser
from ...odds import chance_of_report
from ...records import CRITERIA, TAGS
from ..outputs import SIGN, SIGN_NAMES
from ..stage import SpanStage

_STEPS = np.arange(0.15, 0.86, 0.05)
_USUAL_LINE, _USUAL_WORTH = 0.4, 30  # a sign with few examples stays near this line
_SERIOUS_RECALL_WEIGHT = 1.3
_SAFETY_RECALL = 0.985


def best_threshold(
    stage: SpanStage, normaliser: Normaliser, posts: Sequence[LabelledPost], beta: float = 1
) -> float:
    """The score with the best F of spans and of posts. A `beta` above 1 favours recall."""
    finder = DrugFinder()
    found = stage.mentions(stage.read([document_of(post, finder) for post in posts]))
    codings = normaliser.normalise([posts[m.post].text[m.start : m.end] for m in found])
    scores = np.array(
        [chance_of_report(m.score, c.candidates[0].confidence) for m, c in zip(found, codings, strict=True)]
    )
    right, unpaired = np.zeros(len(found), bool), [post.reported for post in posts]
    for at in (-scores).argsort().tolist():  # as in evaluation, a gold span answers for one mention only
        mention = found[at]
        left = unpaired[mention.post]
        if gold := next((g for g in left if g.start < mention.end and mention.start < g.end), None):
            right[at] = True
            left.remove(gold)
    surest = np.zeros(len(posts))
    np.maximum.at(surest, [mention.post for mention in found], scores)
    positive = np.array([bool(post.reported) for post in posts])
    golds = sum(len(post.reported) for post in posts)
    return _peak(_merits(scores, right, golds, beta) + _merits(surest, positive, positive.sum(), beta))


def best_lines(
    stage: SpanStage, whole: Sequence[LabelledPost], passages: Sequence[LabelledPost] = ()
) -> dict[str, float]:
    """Each sign's line, and the score of `serious` above which nearly every serious post lies.

    `passages` count for the situations alone, of which the `whole` posts hold too few.
    """
    finder, posts = DrugFinder(), [*whole, *passages]
    reading = stage.read([document_of(post, finder) for post in posts])
    scores: Floats = np.zeros((len(posts), len(SIGN_NAMES)), np.float32)
    np.maximum.at(scores, reading.words.posts, sigmoid(reading.logits[:, SIGN]))
    lines = {}
    for name, every in zip(SIGN_NAMES, scores.T, strict=True):
        column = every if name in TAGS else every[: len(whole)]
        truth = np.array([post.shows(*CRITERIA) if name == "serious" else post.shows(name) for post in posts])
        truth = truth[: len(column)]
        line = _peak(_merits(column, truth, truth.sum(), _SERIOUS_RECALL_WEIGHT if name == "serious" else 1))
        lines[name] = round(float(np.average([line, _USUAL_LINE], weights=[truth.sum(), _USUAL_WORTH])), 2)
        if name == "serious" and truth.any():
            lines["possibly_serious"] = round(
                float(np.quantile(column[truth], 1 - _SAFETY_RECALL).clip(0.01, 0.15)), 3
            )
    return lines


def _merits(scores: NDArray[np.floating], right: NDArray[np.bool_], golds: int, beta: float = 1) -> Floats:
    kept = scores >= _STEPS[:, None]
    merits: Floats = (
        (1 + beta**2) * (kept & right).sum(axis=1) / np.maximum(1, kept.sum(axis=1) + beta**2 * golds)
    )
    return merits


def _peak(merits: Floats) -> float:
    """Each step is averaged with its neighbours, as the posts are few."""
    return round(float(_STEPS[1:-1][np.convolve(merits, np.ones(3), "valid").argmax()]), 2)
