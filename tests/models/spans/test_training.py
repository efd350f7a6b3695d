import random

import numpy as np
import pytest
import torch

from sidestream.config import Settings
from sidestream.models.corpora.invented import parse_invented
from sidestream.models.corpora.labelled import LabelledPost, Sign, letters
from sidestream.models.corpora.medicines import document_of
from sidestream.models.corpora.smm4h import read_dev_texts
from sidestream.models.drugs import DrugFinder
from sidestream.models.labelling.notation import label
from sidestream.models.labelling.wordless import read_real
from sidestream.models.networks.fitting import Run
from sidestream.models.networks.layers import TransformerEncoder
from sidestream.models.networks.weights import load_weights, save_weights
from sidestream.models.records import CRITERIA, TAGS
from sidestream.models.spans import SpanStage
from sidestream.models.spans.description import Shape
from sidestream.models.spans.engines import load_engine
from sidestream.models.spans.gate import Gate
from sidestream.models.spans.outputs import BLAME, CLASSES, SIGN, SIGN_NAMES
from sidestream.models.spans.training import build, fitting
from sidestream.models.spans.training.gate import train_gate
from sidestream.models.spans.training.material import Material, gather
from sidestream.models.spans.training.targets import examples_of
from sidestream.models.spans.windows import Windower
from sidestream.models.spans.words import Splitter

LINES = {
    "Zoloft gave me a rash so I quit": "S Zoloft | R rash | stopped quit",
    "no rash on Zoloft at all today": "C Zoloft | N rash",
    "Zoloft put me in hospital last week": "S Zoloft | hospital in hospital",
}
POSTS = [label(LabelledPost(id="", text=text), line) for text, line in LINES.items()]


def untrained_layer():
    """It stands in for MiniLM, so that the test needs no download. Its positions must not drown the words."""
    encoder = TransformerEncoder(1)
    torch.nn.init.normal_(encoder.position_vectors.weight, std=0.02)
    return encoder


@pytest.fixture
def trainer(pieces, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "pretrained_encoder", untrained_layer)
    for module in (build, fitting):
        monkeypatch.setattr(module, "SMALL", Shape(32, (1, 2, 1), informed=2))
    monkeypatch.setattr(build, "LARGE", Shape(layers=1))
    monkeypatch.setattr(fitting, "_large_rate", lambda name: 1e-3 if "head" in name else 3e-4)
    material = Material({"real": POSTS * 4}, {"real": POSTS, "tweets": POSTS})
    return fitting.Trainer(material, pieces, Run())


def targets_of(pieces, post):
    documents = [document_of(post, DrugFinder())]
    words = Splitter(pieces)(documents)
    windows = Windower(pieces, [], 80)(documents, words)
    return examples_of([post], documents, words, windows)[0].targets[windows.places]


def test_both_taggers_overfit_a_tiny_set_and_survive_saving(trainer, pieces, tmp_path):
    large = tmp_path / "spans" / "large.safetensors"
    save_weights(large, trainer.train_large(epochs=40).arrays())
    teacher = load_engine(build.LARGE, load_weights(large), pieces, "cpu")
    small = trainer.train_small(trainer.answers(teacher, POSTS), epochs=40)
    save_weights(tmp_path / "spans" / "small.safetensors", small.arrays())
    gate = train_gate(trainer.labelled(random.Random(0)), pieces, Run(), epochs=1)
    save_weights(tmp_path / "spans" / "gate.safetensors", gate)
    build.calibrate(trainer.material, trainer.drugs, tmp_path)

    stage = SpanStage(Settings(models=tmp_path, profile="accurate", device="cpu"))
    report, denial, admission = stage([document_of(post, DrugFinder()) for post in POSTS])
    assert [(r.text, r.status, r.drugs) for r in report.reactions] == [("rash", "reported", ["sertraline"])]
    assert [(detail.value, detail.text) for detail in report.details] == [("stopped", "quit")]
    assert ([r.status for r in denial.reactions], denial.drugs[0].role) == (["negated"], "concomitant")
    assert {item.kind for item in admission.evidence if item.score > 0.5} == {"serious", "hospitalisation"}


def test_the_gate_learns_to_clear_only_short_posts_that_hold_nothing(trainer, pieces, tmp_path):
    save_weights(tmp_path / "gate", train_gate(trainer.labelled(random.Random(0)), pieces, Run(), epochs=80))
    nothing = POSTS[1].text
    posts = [
        *POSTS,
        LabelledPost(id="", text=nothing, drug="Zoloft"),
        LabelledPost(id="", text=f"{nothing} " * 10),
    ]
    documents = [document_of(post, DrugFinder()) for post in posts]
    windows = Windower(pieces, [], 232)(documents, Splitter(pieces)(documents))
    cleared = Gate(load_weights(tmp_path / "gate"), 0.2)(windows.rows, windows.heads)
    assert cleared.tolist() == [False, True, False, False, False]


def test_a_second_run_resumes_from_the_checkpoint(trainer, tmp_path, capsys):
    trainer.run = Run(checkpoints=tmp_path)
    first = trainer.train_large(epochs=2).state_dict()
    assert "epoch 2/2" in capsys.readouterr().err
    second = trainer.train_large(epochs=2).state_dict()
    assert "epoch" not in capsys.readouterr().err
    assert all(torch.equal(first[name], second[name]) for name in first)


def test_a_corpus_of_reports_says_nothing_about_other_mentions_or_signs(pieces):
    post = parse_invented("1", "[rash|R] and anxiety")
    post.complete = False
    targets = targets_of(pieces, post)
    assert targets[:, :CLASSES].tolist() == [[0, 1, 0, 0, 0, 0, 0], *[[1, 0, 1, 1, 1, 1, 1]] * 2]
    assert np.isnan(targets[:, SIGN]).all()


def test_a_passage_labelled_for_situations_says_nothing_of_mentions_roles_or_details(pieces):
    text = "Zoloft failed so I quit"
    post = LabelledPost(id="", text=text, signs=[Sign(7, 13, "lack_of_effect")], unjudged=[(0, len(text))])
    targets = targets_of(pieces, post)
    known = [SIGN.start + SIGN_NAMES.index(name) for name in ("serious", *CRITERIA, *TAGS)]
    assert np.flatnonzero(~np.isnan(targets).all(axis=0)).tolist() == known
    assert np.argwhere(targets == 1).tolist() == [[1, SIGN.start + SIGN_NAMES.index("lack_of_effect")]]


def test_blame_points_at_the_product_or_a_neighbour(pieces):
    post = label(
        LabelledPost(id="", text="Paxil then rash so Benadryl", drug="Zoloft"), "S * | X Paxil | R rash"
    )
    assert targets_of(pieces, post)[2, BLAME].tolist() == [1, 0, 0]


def test_a_review_is_sometimes_shown_as_a_forum_post_that_names_its_product(trainer):
    post, rng = LabelledPost(id="", text="This drug is awful", drug="Zoloft"), random.Random(0)
    shown = [trainer.shower.varied(post, rng) for _ in range(30)]
    forms = {(document.assumed_drug, *(drug.name for drug in document.drugs)) for document in shown}
    assert forms == {("sertraline",), (None, "sertraline")}


def test_no_test_development_or_tuning_post_is_learned_from(shared):
    material, test = gather(shared / "data"), read_real(shared / "data", "test")
    learned = [post for posts in material.labelled.values() for post in posts]
    kept_apart = [post.text for posts in (test, *material.tuning.values()) for post in posts]
    assert len(material.labelled["real"]) + len(material.labelled["later"]) > 12_000 and len(test) == 1500
    assert {letters(p.text) for p in learned}.isdisjoint(
        map(letters, kept_apart + read_dev_texts(shared / "data"))
    )
