"""The bundled models on invented, model-labelled posts from a writer who never saw the training examples."""

from pathlib import Path

import pytest

from sidestream.config import Settings
from sidestream.models.corpora.invented import parse_invented
from sidestream.models.corpora.labelled import numbered_lines
from sidestream.streams.evaluation import evaluate


def held_out(name):
    path = Path(__file__).parent / "held_out" / f"{name}.txt"
    posts = [parse_invented(str(number), line) for number, line in numbered_lines(path)]
    for post in posts:
        post.drug = "a medicine"  # as on a review site, so that a post that names none is read
    return posts


@pytest.mark.parametrize(("name", "spans", "end_to_end"), [("short", 0.85, 0.79), ("long", 0.86, 0.77)])
def test_accuracy_holds(name, spans, end_to_end):
    scores = evaluate(held_out(name), Settings(device="cpu"))[0].scores
    assert scores["span_overlap"].f1 >= spans
    assert scores["end_to_end_overlap"].f1 >= end_to_end
