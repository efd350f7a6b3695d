"""The product's CNN on a benchmark's folds: its vocabulary stage once, then each fold's own phrases."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from ...bundle import model_folder
from ...networks.fitting import Run
from ...networks.pieces import load_pieces
from ...normaliser.training.build import learn_vocabulary
from ...normaliser.training.fitting import Student
from ...normaliser.training.phrases import Syllabus, weighted
from .datasets import Task

_PHRASES_SEEN = 24_000  # a fold trains for about this many phrases, however large it is


class Product:
    def __init__(self, data: Path, checkpoints: Path) -> None:
        self._data, self._checkpoints = data, checkpoints

    @cached_property
    def _base(self) -> Student:
        pieces = load_pieces(model_folder("pieces"))
        return learn_vocabulary(Syllabus(self._data), pieces, Run(checkpoints=self._checkpoints))[0]

    def __call__(self, task: Task) -> Callable[[list[str]], list[str]]:
        # It trains for a fixed time and stops on nothing, so the validation phrases are training phrases.
        phrases = weighted([*task.train, *task.validation], 1.0)
        vectors = self._base.own_vectors([phrase.text for phrase in phrases])
        student = self._base.for_concepts(sorted({str(phrase.concept) for phrase in phrases}))
        student.place_concepts(phrases, vectors)
        epochs = max(4, min(10, round(_PHRASES_SEEN / len(phrases))))
        student.learn("product", phrases, vectors, epochs=epochs, peak=1e-3, imitation=2.0)
        return student.predict
