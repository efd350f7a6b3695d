import pytest

from sidestream.models import Reaction
from sidestream.models.corpora.labelled import Gold, LabelledPost
from sidestream.models.evaluation.errors import losses
from sidestream.models.evaluation.scores import Outcome, difference, precision_recall_curve, score


def outcome(golds, found, read=True):
    post = LabelledPost(
        id="1", text="x" * 50, reactions=[Gold(start=s, end=e, concept_id="A") for s, e in golds]
    )
    mentions = [
        Reaction(
            text="",
            confidence=0.9,
            start=start,
            end=end,
            status=status,
            concept_id=concept,
            score=0.9 * (status == "reported"),
        )
        for start, end, status, concept in found
    ]
    return Outcome(post, read, mentions)


OUTCOMES = [
    outcome([(0, 5)], [(0, 5, "reported", "A")]),
    outcome([(0, 5), (6, 9)], [(3, 8, "reported", "B")]),
    outcome([(0, 5)], [(0, 5, "negated", "A")]),
    outcome([(0, 5)], [], read=False),
    outcome([(0, 5)], []),
    outcome([], [(0, 5, "reported", "A")]),
]


@pytest.mark.parametrize(
    ("measure", "precision", "recall"),
    [
        ("post", 2 / 3, 2 / 5),
        ("span_overlap", 2 / 3, 2 / 6),
        ("span_any_overlap", 2 / 3, 3 / 6),
        ("span_strict", 1 / 3, 1 / 6),
        ("end_to_end_overlap", 1 / 3, 1 / 6),
    ],
)
def test_measures(measure, precision, recall):
    result = score(OUTCOMES, measure)
    assert (result.precision, result.recall) == pytest.approx((precision, recall), abs=1e-4)
    assert result.f1_interval[0] <= result.f1 <= result.f1_interval[1]


def test_pairing_does_not_depend_on_order():
    crossed = outcome([(0, 10), (0, 3)], [(2, 4, "reported", "A"), (8, 9, "reported", "A")])
    assert score([crossed], "span_overlap").f1 == 1


def test_each_loss_is_put_down_to_one_step():
    assert losses(OUTCOMES) == {"drug filter": 1, "span": 1, "status": 1, "normaliser": 2}


def test_a_model_does_not_differ_from_itself():
    assert difference(OUTCOMES, OUTCOMES, "post").interval == (0, 0)


def test_the_curve_gains_recall_as_the_threshold_falls():
    assert precision_recall_curve(OUTCOMES) == [(0.4, 0.6667), (0.6, 0.75)]
