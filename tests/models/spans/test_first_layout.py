"""A folder of models in the first layout finds the mentions, and the bundled models supply all else."""

import json
import shutil

import pytest
import torch

from sidestream.config import Settings
from sidestream.models.bundle import model_folder
from sidestream.models.networks.layers import ConvEncoder, TransformerEncoder, arrays_of
from sidestream.models.networks.weights import save_weights
from sidestream.streams import Annotator


@pytest.fixture
def old_models(tmp_path):
    """Taggers that call every word negated, in the files and shapes that the first layout had."""
    for name, encoder, width in (
        ("small", ConvEncoder(32, (1, 2)), 32),
        ("large", TransformerEncoder(1, 128), 384),
    ):
        arrays = {f"encoder.{key}": value for key, value in arrays_of(encoder).items()}
        arrays["drug_vectors.weight"] = torch.zeros(3, 384).numpy()
        arrays["head.weight"] = torch.zeros(9, width).numpy()
        arrays["head.bias"] = torch.tensor([0.0, 0, 9, 0, 0, 0, 0, 9, 0]).numpy()
        save_weights(tmp_path / "spans" / f"{name}.safetensors", arrays)
    shapes = {"small": {"width": 32, "dilations": [1, 2]}, "large": {"layers": 1}}
    described = {
        "drugs": ["sertraline"],
        **shapes,
        "blame": {"bias": 1.0},
        "threshold": 0.6,
        "doubt": [0.4, 0.85],
    }
    (tmp_path / "spans" / "model.json").write_text(json.dumps(described))
    path = shutil.copytree(model_folder("normaliser"), tmp_path / "normaliser") / "model.json"
    path.write_text(
        json.dumps({key: v for key, v in json.loads(path.read_text()).items() if key != "context"})
    )
    return tmp_path


@pytest.mark.parametrize("profile", ["default", "accurate"])
def test_its_own_taggers_give_the_statuses_and_the_bundled_ones_the_rest(old_models, annotator, profile):
    text = "Zoloft gave me nausea and put me in the hospital for five days"
    found = Annotator(Settings(models=old_models, device="cpu", profile=profile)).annotate(text)
    assert ("Nausea", "negated") in {(reaction.concept, reaction.status) for reaction in found.reactions}
    assert (found.seriousness, found.drugs[0].role) == (["hospitalisation"], "suspect")
    assert found.versions["spans"] != annotator.annotate(text).versions["spans"]
