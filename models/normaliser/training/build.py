"""Training the normaliser: on vocabularies first, then on the phrases that people wrote."""

import os
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from ....config import load_settings
from ....config.files import write_whole
from ...bundle import model_folder
from ...networks.cards import write_card
from ...networks.fitting import Run
from ...networks.layers import arrays_of
from ...networks.pieces import Pieces, load_pieces
from ...networks.weights import save_description, save_weights
from ..engines import NEAREST
from ..normaliser import Description, Normaliser
from ..phrases import plain_words
from .context import fit_context
from .fitting import Student
from .phrases import Syllabus

_FRAGMENTS = 45_000


def learn_vocabulary(syllabus: Syllabus, pieces: Pieces, run: Run) -> tuple[Student, list[str], torch.Tensor]:
    """The first stage, which sees no corpus's labels. Also gives the fragments and the teacher's vectors."""
    student = Student(
        pieces, [concept for concept in syllabus.terms.names if concept not in syllabus.twins], run
    )
    phrases, fragments = syllabus.vocabulary(), syllabus.fragments(_FRAGMENTS, random.Random(run.seed))
    targets = torch.cat(
        [student.teacher_vectors([p.text for p in phrases]), student.teacher_vectors(fragments)]
    )
    student.place_concepts(phrases, targets[: len(phrases)])
    student.learn("normaliser-vocabulary", phrases, targets, fragments=fragments, epochs=8, peak=2e-3)
    return student, fragments, targets


def train_normaliser(data: Path, output: Path, run: Run, extra: Sequence[Path] = ()) -> None:
    """Write `output/normaliser`. `extra` are JSON Lines files of further labelled posts."""
    syllabus, pieces = Syllabus(data), load_pieces(model_folder("pieces", output))
    student, fragments, targets = learn_vocabulary(syllabus, pieces, run)
    written, tuning = syllabus.corpora(extra)
    vocabulary = syllabus.vocabulary()
    phrases = [*written, *syllabus.deferring(vocabulary)]
    targets = torch.cat([student.teacher_vectors([phrase.text for phrase in written]), targets])
    checks = [
        (post.text[gold.start : gold.end], list(map(syllabus.answered, gold.acceptable)))
        for post in tuning
        for gold in post.reported
        if gold.acceptable
    ]

    def describe() -> str:
        answers = student.predict([text for text, _ in checks])
        right = [answer in acceptable for answer, (_, acceptable) in zip(answers, checks, strict=True)]
        return f"(accuracy on tuning phrases {np.mean(right):.3f})"

    student.learn(
        "normaliser", phrases, targets, fragments=fragments, epochs=6, peak=1.5e-3, describe=describe
    )
    spelled = [*(phrase.text for phrase in vocabulary), *(text for text, _ in syllabus.rare)]
    words = {word for text in spelled for word in plain_words(text, pieces) if len(word) > 1}
    folder, description = output / "normaliser", Description(sorted(words), *_calibrate(student, checks))
    save(student, syllabus.terms.names, syllabus.twins, description, folder)
    served = Normaliser(load_settings(models=output, device="cpu", vocabulary=Path(os.devnull)))
    description.context = fit_context(syllabus.real, served)
    save_description(folder, description)
    write_card(folder, data, extra, phrases=len(phrases), seed=run.seed)


def save(
    student: Student, names: dict[str, str], twins: dict[str, str], description: Description, folder: Path
) -> None:
    concepts = student.network.concepts.weight
    concepts.data = functional.normalize(concepts.data, dim=-1)
    save_weights(folder / "weights.safetensors", arrays_of(student.network))
    save_description(folder, description)
    rows = [f"{concept}\t{name}\t{twins.get(concept, '')}\n" for concept, name in names.items()]
    write_whole(folder / "concepts.tsv", "".join(["concept_id\tconcept\tanswered_as\n", *rows]).encode())


def _calibrate(student: Student, checks: list[tuple[str, list[str]]]) -> tuple[float, float]:
    """The sharpness and the ceiling under which the best answer's confidence is its chance of being right."""
    with torch.no_grad():
        cosines = student.network.cosines(student.own_vectors([text for text, _ in checks])).cpu()
    nearest = cosines.topk(min(NEAREST, cosines.shape[1]))
    best = [student.concepts[number] for number in nearest.indices[:, 0].tolist()]
    right = torch.tensor([float(answer in check[1]) for answer, check in zip(best, checks, strict=True)])

    def loss(choice: tuple[float, float]) -> float:
        confidence = choice[1] * (choice[0] * nearest.values).softmax(dim=1)[:, 0]
        return functional.binary_cross_entropy(confidence, right).item()

    return min(
        ((sharpness, ceiling) for sharpness in range(8, 41) for ceiling in (0.9, 0.93, 0.96, 0.99)), key=loss
    )
