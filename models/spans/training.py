"""Rebuilding the span model: both taggers, the choice of suspect drug, the threshold and the card."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...config import load_settings
from ..bundle import model_folder
from ..corpora.invented import read_invented
from ..corpora.labelled import LabelledPost
from ..drugs import DrugFinder
from ..networks.cards import write_card
from ..networks.fitting import Run
from ..networks.graph import LAYERS
from ..networks.layers import arrays_of
from ..networks.pieces import load_pieces
from ..networks.weights import save_description, save_weights
from ..normaliser import Normaliser
from ..odds import chance_of_report
from .blame_training import fit_blame
from .course import CONV_WIDTH, DILATIONS, Course
from .engines import Shape
from .lessons import Material, gather
from .tagger import Description, Tagger


def train_spans(
    data: Path, output: Path, run: Run, extra: Sequence[Path] = (), held_out: Sequence[Path] = ()
) -> None:
    """Write `output/spans`. `extra` are further labelled posts; no post in `held_out` is learned from."""
    material = gather(data, extra, held_out, run.seed)
    course = Course(material, load_pieces(model_folder("pieces", output)), run)
    large = course.teach_large()
    small = course.teach_small(large)
    folder = output / "spans"
    save_weights(folder / "large.safetensors", arrays_of(large))
    save_weights(folder / "small.safetensors", arrays_of(small))
    describe(material, course.drugs, output, run, extra)


def describe(material: Material, drugs: list[str], output: Path, run: Run, extra: Sequence[Path]) -> None:
    """Write what goes with the saved taggers: `model.json` and the card."""
    folder, finder = output / "spans", DrugFinder()
    description = Description(drugs, Shape(CONV_WIDTH, DILATIONS), Shape(layers=LAYERS))
    description.blame = fit_blame((post for posts in material.labelled.values() for post in posts), finder)
    save_description(folder, description)
    settings = load_settings(models=output, device="cpu", profile="default")
    description.threshold = best_threshold(Tagger(settings), Normaliser(settings), material.tuning, finder)
    save_description(folder, description)
    counts = {name.rpartition("-")[2]: len(posts) for name, posts in material.labelled.items()}
    write_card(
        folder,
        extra,
        **counts | {"invented": len(read_invented())},
        seed=run.seed,
        unlabelled=len(material.unlabelled),
        variations=len(material.variations),
        tuning=len(material.tuning),
        threshold=description.threshold,
    )


def best_threshold(
    tagger: Tagger, normaliser: Normaliser, posts: Sequence[LabelledPost], finder: DrugFinder
) -> float:
    """The score with the best F1 of spans and posts, averaged with its neighbours' as the posts are few."""
    texts = [post.text for post in posts]
    found = tagger.read(texts, [finder.find(text) for text in texts])
    spans = [
        (text[m.start : m.end], m.score)
        for text, mentions in zip(texts, found, strict=True)
        for m in mentions
    ]
    codings = zip(spans, normaliser.normalise([phrase for phrase, _ in spans]), strict=True)
    scores = np.array(
        [chance_of_report(span[1], coding.candidates[0].confidence) for span, coding in codings]
    )
    right = np.array(
        [
            any(gold.start < mention.end and mention.start < gold.end for gold in post.reported)
            for post, mentions in zip(posts, found, strict=True)
            for mention in mentions
        ]
    )
    golds = sum(len(post.reported) for post in posts)
    owners = np.repeat(np.arange(len(posts)), list(map(len, found)))
    positive = {number for number, post in enumerate(posts) if post.reported}

    def merit(step: float) -> float:
        kept = scores >= step
        chosen = set(owners[kept].tolist())
        of_posts = len(chosen & positive) / max(1, len(chosen) + len(positive))
        return float(of_posts + right[kept].sum() / max(1, kept.sum() + golds))

    steps = np.arange(0.2, 0.91, 0.05)
    return round(float(steps[1:-1][np.convolve(list(map(merit, steps)), np.ones(3), "valid").argmax()]), 2)
