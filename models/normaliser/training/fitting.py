"""Teaching the normaliser's CNN: to pick the right concept, and to place phrases where MiniLM does."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...networks.fitting import (
    Run,
    batches_of_few_shapes,
    fit,
    half_precision,
    pad_roundly,
    remembered,
    report,
)
from ...networks.layers import masked_mean, pad
from ...networks.pieces import WIDTH, Pieces
from ...networks.pretrained import pretrained_encoder
from ..network import NormaliserNetwork
from ..phrases import PhraseEncoder
from .phrases import Phrase, roughen

SHARPNESS = 20.0
"""Cosines times this are logits."""
_NO_CONCEPT, _UNLABELLED = -1, -2
_UNRELATED = 0.4  # a fragment this far from every name teaches abstention
_IMITATION = 3.0

_Row = tuple[list[int], int, int]  # pieces, label, row of the teacher's vectors


class Student:
    """A network being trained for one list of concepts."""

    def __init__(self, pieces: Pieces, concepts: Sequence[str], run: Run) -> None:
        torch.manual_seed(run.seed)
        self.pieces, self.concepts, self.run = pieces, list(concepts), run
        self.encode = PhraseEncoder(pieces)
        self.network = NormaliserNetwork(len(concepts)).to(run.device)
        self._numbers = {concept: number for number, concept in enumerate(concepts)}

    @cached_property
    def _table(self) -> Tensor:
        return torch.from_numpy(self.pieces.table()).to(self.run.device)

    def for_concepts(self, concepts: Sequence[str]) -> "Student":
        """A copy of the encoder, to be trained for other concepts."""
        other = Student(self.pieces, concepts, replace(self.run, checkpoints=None))
        other._table = self._table
        other.network.encoder.load_state_dict(self.network.encoder.state_dict())
        other.network.blend.load_state_dict(self.network.blend.state_dict())
        return other

    def teacher_vectors(self, texts: Sequence[str]) -> Tensor:
        """MiniLM's vectors, kept in small parts so that an interrupted run loses little."""
        report(f"normaliser: reading {len(texts):,} phrases with the teacher")
        teacher = pretrained_encoder().to(self.run.device).eval()

        def read(part: Sequence[str]) -> Tensor:
            return remembered(
                self.run.checkpoint("teacher", part),
                lambda: self._vectors(
                    part, lambda vectors, mask: masked_mean(teacher(vectors, mask), mask)
                ).half(),
            )

        return torch.cat(
            [read(texts[at : at + 5000]).to(self.run.device) for at in range(0, len(texts), 5000)]
        ).float()

    def own_vectors(self, texts: Sequence[str]) -> Tensor:
        self.network.eval()
        return self._vectors(texts, lambda vectors, mask: self.network(vectors, mask)[0])

    def place_concepts(self, phrases: Sequence[Phrase], vectors: Tensor) -> None:
        """Start each concept at the mean of its phrases."""
        sums = torch.zeros_like(self.network.concepts.weight)
        for phrase, vector in zip(phrases, vectors, strict=True):
            if phrase.concept:
                sums[self._numbers[phrase.concept]] += vector * phrase.share
        self.network.concepts.weight.data = functional.normalize(sums + 1e-6, dim=-1)

    def learn(
        self,
        name: str,
        phrases: Sequence[Phrase],
        targets: Tensor,
        *,
        epochs: int,
        peak: float,
        fragments: Sequence[str] = (),
        imitation: float = _IMITATION,
        describe: Callable[[], str] = str,
    ) -> None:
        """`targets` are the vectors to imitate: those of the phrases, then those of the fragments."""
        labels = [self._numbers[phrase.concept] if phrase.concept else _NO_CONCEPT for phrase in phrases]
        with torch.no_grad():
            nearest = [self.network.cosines(part).amax(dim=1) for part in targets[len(phrases) :].split(4096)]
        labels += [
            _NO_CONCEPT if cosine < _UNRELATED else _UNLABELLED for cosine in torch.cat(nearest).tolist()
        ]
        everything = [*phrases, *(Phrase(text, None, 0.4) for text in fragments)]

        def batches(_epoch: int, rng: random.Random) -> list[list[_Row]]:
            rows = [
                (self.encode(roughen(phrase.text, rng)), labels[index], index)
                for index, phrase in enumerate(everything)
                for _ in range(int(phrase.share + rng.random()))
            ]
            # A few hundred steps an epoch, however many phrases there are.
            return batches_of_few_shapes(
                rows, lambda row: len(row[0]), min(1536, max(256, len(rows) // 15)), rng
            )

        fit(
            name,
            self.network,
            batches,
            lambda rows: self._loss(rows, targets, imitation),
            epochs=self.run.epochs(epochs),
            rate=lambda parameter: peak / 2 if parameter.startswith("concepts") else peak,
            run=self.run,
            checkpoint=self.run.checkpoint(name, phrases, epochs, self.run.effort),
            describe=describe,
        )

    def predict(self, texts: Sequence[str]) -> list[str]:
        with torch.no_grad():
            best = self.network.cosines(self.own_vectors(texts)).argmax(dim=1)
        return [self.concepts[number] for number in best.tolist()]

    def _loss(self, rows: list[_Row], targets: Tensor, imitation: float) -> Tensor:
        ids = pad_roundly([np.array(row[0]) for row in rows], 0, self.run.device)
        labels, indices = torch.tensor([row[1:] for row in rows], device=self.run.device).T
        coded, judged = labels >= 0, labels != _UNLABELLED
        with half_precision(self.run.device):
            vectors, no_concept = (part.float() for part in self.network(self._table[ids], ids != 0))
            logits = SHARPNESS * self.network.cosines(vectors).float()[coded]
        choosing = functional.cross_entropy(logits, labels[coded], reduction="sum")
        abstaining = functional.binary_cross_entropy_with_logits(
            no_concept[judged], (~coded[judged]).float(), reduction="sum"
        )
        distance: Tensor = (1 - (vectors * targets[indices]).sum(dim=1)).sum()
        return (choosing + abstaining / 2 + imitation * distance) / len(rows)

    def _vectors(self, texts: Sequence[str], network: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
        rows = [self.encode(text) for text in texts]
        vectors = torch.empty(len(rows), WIDTH, device=self.run.device)
        order = sorted(range(len(rows)), key=lambda index: len(rows[index]))
        with torch.no_grad(), half_precision(self.run.device):
            for start in range(0, len(order), 128):
                batch = order[start : start + 128]
                ids = pad([rows[index] for index in batch], self.run.device)
                vectors[batch] = functional.normalize(network(self._table[ids], ids != 0).float(), dim=-1)
        return vectors
