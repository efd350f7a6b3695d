"""PyTorch and ONNX Runtime are fed from the same weights, and must agree."""

import shutil
from pathlib import Path

import pytest
import torch

from sidestream.config import Settings, UserError
from sidestream.models.bundle import model_folder
from sidestream.models.corpora.labelled import LabelledPost, tab_rows
from sidestream.models.corpora.medicines import document_of
from sidestream.models.drugs import DrugFinder
from sidestream.models.networks.devices import choose_device
from sidestream.models.networks.weights import load_weights, sigmoid
from sidestream.models.normaliser import Normaliser
from sidestream.models.normaliser import engines as normaliser_engines
from sidestream.models.spans import SpanStage
from sidestream.models.spans import engines as span_engines
from sidestream.models.spans.outputs import COLUMNS, SIGN

POSTS = tab_rows(Path(__file__).parents[1] / "case-reading.tsv")[1:]
PHRASES = ["head is pounding", "so sleepy", "my legs ache all night", "cant pee", "threw up", "a red bus"]
no_card = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
DEVICES = ["cpu", pytest.param("cuda", marks=no_card)]


def on_torch(pieces, device):
    normaliser = Normaliser(Settings(device="cpu"))
    weights = load_weights(model_folder("normaliser") / "weights.safetensors")
    normaliser.engine = normaliser_engines.TorchEngine(weights, pieces, device)
    return normaliser


@pytest.mark.parametrize("device", DEVICES)
def test_the_normalisers_agree(normaliser, pieces, device):
    for ours, theirs in zip(
        normaliser.normalise(PHRASES), on_torch(pieces, device).normalise(PHRASES), strict=True
    ):
        assert (ours.best and ours.best.concept_id) == (theirs.best and theirs.best.concept_id)
        assert ours.candidates[0].confidence == pytest.approx(theirs.candidates[0].confidence, abs=0.03)


@pytest.mark.parametrize("device", DEVICES)
def test_the_taggers_agree(pieces, device):
    stage, finder = SpanStage(Settings(device="cpu", profile="accurate")), DrugFinder()
    documents = [
        document_of(LabelledPost(id="", text=row[2], drug=row[1].strip("-")), finder) for row in POSTS
    ]
    expected, tagger = stage.read(documents), stage.tagger
    for size in ("small", "large"):
        weights = load_weights(model_folder("spans") / f"{size}.safetensors")
        setattr(
            tagger, size, span_engines.TorchEngine(getattr(tagger.description, size), weights, pieces, device)
        )
    actual = stage.read(documents)
    # Rounding to 8 bits moves a chance a little. That holds for every head, and for the products' roles.
    ours, theirs = sigmoid(expected.logits), sigmoid(actual.logits)
    assert ours.shape[1] == COLUMNS and (ours[:, SIGN] > 0.5).sum() > 20
    assert abs(ours - theirs).max() < 0.2 and abs(ours - theirs).mean() < 0.005
    assert abs(sigmoid(expected.products) - sigmoid(actual.products)).max() < 0.1


def test_running_out_of_memory_halves_the_batch_and_loses_nothing(pieces):
    expected = [coding.candidates[0].concept_id for coding in on_torch(pieces, "cpu").normalise(PHRASES)]
    normaliser, sizes = on_torch(pieces, "cpu"), []

    def small_card(_module, inputs):
        sizes.append(len(inputs[0]))
        if len(inputs[0]) > 2:
            raise torch.OutOfMemoryError

    normaliser.engine.accelerator.network.register_forward_pre_hook(small_card)
    assert [coding.candidates[0].concept_id for coding in normaliser.normalise(PHRASES)] == expected
    assert sizes[:3] == [6, 3, 1]


def test_asking_for_a_missing_card_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device("auto") == "cpu"
    with pytest.raises(UserError, match="finds no CUDA device"):
        choose_device("cuda")


def test_a_card_that_pytorch_was_not_built_for_gives_way_to_the_cpu(monkeypatch, caplog):
    def no_kernel(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nmore")

    monkeypatch.setattr(shutil, "which", lambda name: name)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", no_kernel)
    assert choose_device("auto") == "cpu"
    assert "no kernel image" in caplog.text
    with pytest.raises(UserError, match="install a build for it"):
        choose_device("cuda")


def test_damaged_weights_are_a_clear_error(tmp_path):
    (tmp_path / "weights.safetensors").write_bytes(b"not weights")
    with pytest.raises(UserError, match="cannot load"):
        load_weights(tmp_path / "weights.safetensors")
