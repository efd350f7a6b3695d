import pytest
import torch

from sidestream.config import Settings
from sidestream.models.corpora.invented import parse_invented
from sidestream.models.drugs import DrugFinder
from sidestream.models.networks.fitting import Run
from sidestream.models.networks.layers import TransformerEncoder, arrays_of
from sidestream.models.networks.weights import save_description, save_weights
from sidestream.models.spans import course as course_module
from sidestream.models.spans.course import CONV_WIDTH, DILATIONS, Course
from sidestream.models.spans.engines import Shape
from sidestream.models.spans.lessons import NOT_REPORTED, Material, gather, lessons_of
from sidestream.models.spans.tagger import Description, Tagger
from sidestream.models.spans.windows import Windower

LINES = ["{Zoloft} gave me a [rash|R] today", "no [rash|N] on {Zoloft} today", "picked up my {Zoloft}"]
POSTS = [parse_invented(str(number), line) for number, line in enumerate(LINES)]


@pytest.fixture
def course(pieces, tmp_path, monkeypatch):
    # One untrained layer stands in for MiniLM, so that the test needs no download.
    monkeypatch.setattr(course_module, "pretrained_encoder", lambda: TransformerEncoder(1))
    monkeypatch.setattr(course_module, "_large_rate", lambda name: 2e-3)
    material = Material({"invented": POSTS * 4, "contrasts": POSTS}, ["Paxil gave me a rash"], POSTS)
    return Course(material, pieces, Run(checkpoints=tmp_path / "checkpoints"))


def test_both_taggers_overfit_a_tiny_set_and_survive_saving(course, tmp_path):
    large = course.teach_large(epochs=40)
    folder = tmp_path / "spans"
    save_weights(folder / "large.safetensors", arrays_of(large))
    save_weights(folder / "small.safetensors", arrays_of(course.teach_small(large, epochs=40)))
    save_description(folder, Description(course.drugs, Shape(CONV_WIDTH, DILATIONS), Shape(layers=1)))

    texts = [post.text for post in POSTS]
    tagger = Tagger(Settings(models=tmp_path, profile="accurate", device="cpu"))
    (report,), (denial,), nothing = tagger.read(texts, list(map(DrugFinder().find, texts)))
    assert (texts[0][report.start : report.end], report.score > 0.5) == ("rash", True)
    assert (denial.otherwise, denial.score < 0.5, nothing) == ("negated", True, [])


def test_a_second_run_resumes_from_the_checkpoint(course, capsys):
    first = course.teach_large(epochs=2).state_dict()
    assert "epoch 2/2" in capsys.readouterr().err
    second = course.teach_large(epochs=2).state_dict()
    assert "epoch" not in capsys.readouterr().err
    assert all(torch.equal(first[name], second[name]) for name in first)


def test_a_corpus_of_reports_says_nothing_about_other_mentions(pieces):
    post = parse_invented("1", "[rash|R] and anxiety")
    post.complete = False
    (lesson,) = lessons_of(post, Windower(pieces, [])(post.text, []), "smm4h")
    assert [lesson.allowed[first] for first in lesson.window.firsts] == [0b10, NOT_REPORTED, NOT_REPORTED]


def test_no_development_tweet_is_learned_from(shared):
    from sidestream.models.corpora.labelled import letters
    from sidestream.models.corpora.smm4h import read_dev_texts

    material = gather(shared / "data", [], [])
    texts = [post.text for posts in material.labelled.values() for post in posts] + material.unlabelled
    kept_apart = read_dev_texts(shared / "data") + [post.text for post in material.tuning]
    assert len(texts) > 20_000
    assert not set(map(letters, texts)) & set(map(letters, kept_apart))
