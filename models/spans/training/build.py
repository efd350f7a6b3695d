"""Rebuilding the span model: both taggers, the gate, their thresholds and the card."""

import os
import random
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from ....config import load_settings
from ...bundle import model_folder
from ...networks.cards import write_card
from ...networks.fitting import Run
from ...networks.pieces import Ids, load_pieces
from ...networks.weights import Floats, load_weights, save_description, save_weights
from ...normaliser import Normaliser
from ..description import Description
from ..engines import Engine, load_engine
from ..stage import SpanStage
from .calibration import best_lines, best_threshold
from .fitting import LARGE, ROOM, SMALL, Trainer
from .gate import train_gate
from .material import Material, gather, unlabelled

# A higher gate costs F1 on the tuning tweets. The CNN's false reports are nearly as sure as its true ones.
_GATE, _DOUBT = 0.16, (0.65, 0.98)
# On the tuning posts, wider ranges than these add time and next to no accuracy.
_GRAVE_DOUBT, _SITUATION_DOUBT = (0.3, 0.7), (0.28, 0.48)
_TWEET_RECALL_WEIGHT = 1.2  # F1 is flat over a wide range, and a missed report costs more than a false one


def train_spans(
    data: Path, output: Path, run: Run, extra: Sequence[Path] = (), held_out: Sequence[Path] = ()
) -> None:
    """Write `output/spans`. `extra` are further labelled posts; no post in `held_out` is learned from."""
    material, folder = gather(data, extra, held_out), output / "spans"
    pieces = load_pieces(model_folder("pieces", output))
    trainer = Trainer(material, pieces, run)
    save_weights(folder / "large.safetensors", trainer.train_large().arrays())
    teacher = load_engine(LARGE, load_weights(folder / "large.safetensors"), pieces, run.device)
    teacher = partial(_on_every_core, teacher) if run.device == "cpu" else teacher
    posts = unlabelled(data, material, random.Random(run.seed))
    answers = trainer.answers(teacher, posts)
    save_weights(folder / "small.safetensors", trainer.train_small(answers).arrays())
    examples = answers + trainer.labelled(random.Random(run.seed))
    save_weights(folder / "gate.safetensors", train_gate(examples, pieces, run), limit=127)
    calibrate(material, trainer.drugs, output)
    counts = {source: len(labelled) for source, labelled in material.labelled.items()}
    tuning = sum(map(len, material.tuning.values()))
    write_card(folder, data, extra, **counts, seed=run.seed, unlabelled=len(posts), tuning=tuning)


def _on_every_core(engine: Engine, windows: Sequence[Ids]) -> list[Floats]:
    """One window is too little work to share among threads, so each takes its own."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        parts = pool.map(engine, (windows[at : at + 50] for at in range(0, len(windows), 50)))
        return [logits for part in parts for logits in part]


def calibrate(material: Material, drugs: list[str], output: Path) -> None:
    """Write the saved taggers' `model.json`."""
    description = Description(drugs, SMALL, LARGE, layout=2, room=ROOM, gate=_GATE, doubt=_DOUBT)
    description.grave_doubt, description.situation_doubt = _GRAVE_DOUBT, _SITUATION_DOUBT
    save_description(output / "spans", description)
    settings = load_settings(models=output, device="cpu", profile="default")
    stage, normaliser, real = SpanStage(settings), Normaliser(settings), material.tuning["real"]
    description.threshold = best_threshold(stage, normaliser, material.tuning["tweets"], _TWEET_RECALL_WEIGHT)
    if real:
        description.long_threshold = best_threshold(stage, normaliser, real)
        description.lines = best_lines(stage, real, material.tuning.get("situations", ()))
    save_description(output / "spans", description)
