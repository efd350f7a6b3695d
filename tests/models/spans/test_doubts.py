import numpy as np
import pytest

from sidestream.models import Document, Post
from sidestream.models.spans.description import Description, Shape
from sidestream.models.spans.doubts import in_doubt
from sidestream.models.spans.outputs import COLUMNS, HOLDS_REPORT, SERIOUS, SIGN, SIGN_NAMES
from sidestream.models.spans.windows import Windower
from sidestream.models.spans.words import Splitter

DESCRIPTION = Description([], Shape(), Shape(), layout=2, situation_doubt=(0.3, 0.6))
WITHDRAWAL = SIGN.start + SIGN_NAMES.index("withdrawal")


@pytest.fixture
def read_again(pieces):
    """The pieces that MiniLM is given, when the CNN is even about one column at one word."""

    def run(words, column, word, drug=None, profile="default"):
        documents = [Document(post=Post(id="1", text="day " * words), assumed_drug=drug)]
        windows = Windower(pieces, [], 232)(documents, Splitter(pieces)(documents))
        logits = np.full((len(windows.rows[0]), COLUMNS), -9, np.float32)
        logits[0 if column == HOLDS_REPORT else windows.places[word], column] = 0
        return [kept.tolist() for kept in in_doubt(logits, windows, DESCRIPTION, profile).values()]

    return run


@pytest.mark.parametrize(("word", "first"), [(0, 0), (100, 60), (199, 136)])
def test_a_long_review_is_read_again_around_the_doubt_and_under_its_heading(read_again, word, first):
    assert read_again(200, SERIOUS, word, "sertraline") == [[0, 1, 2, *range(3 + first, 67 + first), 203]]


def test_a_short_post_is_read_again_whole(read_again):
    assert read_again(10, SERIOUS, 4) == read_again(10, HOLDS_REPORT, 0) == [list(range(12))]


def test_reports_are_doubted_in_tweets_and_situations_in_reviews(read_again):
    assert read_again(10, WITHDRAWAL, 4) == read_again(10, HOLDS_REPORT, 0, "sertraline") == []
    assert read_again(10, WITHDRAWAL, 4, "sertraline") == [list(range(14))]


def test_the_fast_profile_doubts_only_what_may_be_serious(read_again):
    assert read_again(10, WITHDRAWAL, 4, "sertraline", "fast") == []
    assert read_again(10, HOLDS_REPORT, 0, None, "fast") == []
    assert read_again(10, SERIOUS, 4, None, "fast") == [list(range(12))]
