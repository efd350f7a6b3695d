"""PyTorch and ONNX Runtime are fed from the same weights, and must agree."""

from pathlib import Path

import pytest
import torch

from sidestream.config import Settings, UserError
from sidestream.models.bundle import model_folder
from sidestream.models.corpora.labelled import tab_rows
from sidestream.models.drugs import DrugFinder
from sidestream.models.networks.devices import choose_device
from sidestream.models.networks.weights import load_weights
from sidestream.models.normaliser import Normaliser
from sidestream.models.normaliser import engines as normaliser_engines
from sidestream.models.spans import engines as span_engines
from sidestream.models.spans.tagger import Tagger

TEXTS = [row[1] for row in tab_rows(Path(__file__).parents[1] / "cases.tsv")[1:]]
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
    tagger, drugs = Tagger(Settings(device="cpu", profile="accurate")), list(map(DrugFinder().find, TEXTS))

    expected = tagger.read(TEXTS, drugs)
    for size in ("small", "large"):
        weights = load_weights(model_folder("spans") / f"{size}.safetensors")
        setattr(
            tagger, size, span_engines.TorchEngine(getattr(tagger.description, size), weights, pieces, device)
        )
    actual = tagger.read(TEXTS, drugs)
    assert sum(map(len, expected)) > 40
    # Rounding to 8 bits moves a score a little, and can move the edge of a span.
    for ours, theirs in ((expected, actual), (actual, expected)):
        for mentions, others in zip(ours, theirs, strict=True):
            for mention in (mention for mention in mentions if mention.otherwise):
                twins = [other for other in others if other.start < mention.end and mention.start < other.end]
                assert max(twin.score for twin in twins) >= mention.score - 0.1


def test_running_out_of_memory_halves_the_batch_and_loses_nothing(pieces):
    normaliser = on_torch(pieces, "cpu")
    expected = [coding.candidates[0].concept_id for coding in normaliser.normalise(PHRASES)]
    sizes = []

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


def test_damaged_weights_are_a_clear_error(tmp_path):
    (tmp_path / "weights.safetensors").write_bytes(b"not weights")
    with pytest.raises(UserError, match="cannot load"):
        load_weights(tmp_path / "weights.safetensors")
