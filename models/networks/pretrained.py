"""MiniLM, from which the word pieces, the larger tagger and the normaliser's teacher all start."""

from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file

from ...config import UserError
from ...config.files import write_whole
from .graph import LAYERS, POSITIONS
from .layers import TransformerEncoder
from .weights import save_weights

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_LAYER_NAMES = {
    "mix": "attention.output.dense",
    "mixed": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "narrowed": "output.LayerNorm",
}
_CARD = f"""# Word pieces

The vocabulary and word-piece vectors of [{MINILM}](https://huggingface.co/{MINILM})
(Apache 2.0), rounded to 8 bits and otherwise unchanged. The span taggers and the normaliser share
this table and never train it. `sidestream train pieces` rebuilds it.
"""


def download() -> Path:
    try:
        return Path(snapshot_download(MINILM, allow_patterns=["model.safetensors", "vocab.txt"]))
    except OSError as error:
        raise UserError(
            f"cannot download {MINILM} ({type(error).__name__}); training needs it once"
        ) from None


def build_pieces(folder: Path) -> None:
    source = download()
    table = load_file(source / "model.safetensors")["embeddings.word_embeddings.weight"]
    save_weights(folder / "table.safetensors", {"table": table.numpy()}, limit=127)
    write_whole(folder / "vocabulary.txt", (source / "vocab.txt").read_bytes().rstrip(b"\n"))
    write_whole(folder / "CARD.md", _CARD.encode())


def pretrained_encoder() -> TransformerEncoder:
    theirs = load_file(download() / "model.safetensors")
    # Every piece is of the first segment, so that vector folds into the positions.
    segment = theirs["embeddings.token_type_embeddings.weight"][0]
    ours = {"position_vectors.weight": theirs["embeddings.position_embeddings.weight"][:POSITIONS] + segment}
    for part in ("weight", "bias"):
        ours[f"embedded.{part}"] = theirs[f"embeddings.LayerNorm.{part}"]
        for index in range(LAYERS):
            layer = f"encoder.layer.{index}"
            projections = [
                theirs[f"{layer}.attention.self.{name}.{part}"] for name in ("query", "key", "value")
            ]
            ours[f"layers.{index}.attend.{part}"] = torch.cat(projections)
            for name, their_name in _LAYER_NAMES.items():
                ours[f"layers.{index}.{name}.{part}"] = theirs[f"{layer}.{their_name}.{part}"]
    encoder = TransformerEncoder()
    encoder.load_state_dict(ours)
    return encoder
