"""Trains the paper's networks with its settings, stopping early on the validation fold."""

import copy
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from .adadelta import Adadelta
from .datasets import Predict, Task, tokenise, vocabulary
from .networks import Network, pack
from .results import Epoch
from .vectors import Vectors

BATCH_SIZE = 50
MAX_NORM = 3.0


@dataclass(frozen=True)
class Schedule:
    """Stop after `patience` epochs that improve neither validation accuracy nor its loss."""

    max_epochs: int = 40
    patience: int = 5


class _Model:
    """A network with the vectors of its training words. Other words keep their first vectors."""

    def __init__(self, network: Network, words: dict[str, int], vectors: Vectors) -> None:
        self.network, self.words, self.vectors = network, words, vectors
        self.table = torch.from_numpy(vectors.matrix(list(words)))

    @torch.no_grad()
    def scores(self, phrases: list[str]) -> Tensor:
        new = [word for word in vocabulary(phrases) if word not in self.words]
        words = self.words | {word: row for row, word in enumerate(new, start=len(self.words))}
        table = torch.cat([self.table, torch.from_numpy(self.vectors.matrix(new))])
        encoded = [[words[word] for word in tokenise(phrase)] for phrase in phrases]
        self.network.eval()
        batches = (encoded[i : i + BATCH_SIZE] for i in range(0, len(encoded), BATCH_SIZE))
        return torch.cat([self.network(pack(batch, table)[1]) for batch in batches])


class _Trainer:
    """Adadelta on the negative log-likelihood, with an L2 constraint on the output weights."""

    def __init__(self, model: _Model, update_vectors: bool) -> None:
        self._model = model
        self._weights = list(model.network.parameters())
        self._optimisers = [Adadelta(weights) for weights in self._weights]
        self._table_optimiser = Adadelta(model.table) if update_vectors else None

    def epoch(self, phrases: list[list[int]], labels: Tensor) -> float:
        """Make one shuffled pass and return its running accuracy."""
        network = self._model.network.train()
        output = network.output.weight.detach()
        correct = 0
        for chosen in torch.randperm(len(phrases)).split(BATCH_SIZE):
            rows, batch = pack([phrases[i] for i in chosen.tolist()], self._model.table)
            batch.vectors.requires_grad_(self._table_optimiser is not None)
            scores = network(batch)
            inputs = [*self._weights, batch.vectors] if self._table_optimiser else self._weights
            loss = functional.cross_entropy(scores, labels[chosen])
            gradients = torch.autograd.grad(loss, inputs, materialize_grads=True)
            for optimiser, gradient in zip(self._optimisers, gradients, strict=False):
                optimiser.step(gradient)
            if self._table_optimiser:
                self._table_optimiser.step_rows(rows, gradients[-1])
            output.mul_((MAX_NORM / output.norm(dim=1, keepdim=True)).clamp_(max=1))
            correct += int((scores.detach().numpy().argmax(1) == labels[chosen].numpy()).sum())
        return correct / len(phrases)


def fit_network(
    build: Callable[[int, int], Network],
    task: Task,
    vectors: Vectors,
    schedule: Schedule,
    *,
    update_vectors: bool = True,
) -> tuple[Predict, list[Epoch]]:
    """Return the network at its most accurate validation epoch, and its learning curve."""
    torch.manual_seed(0)
    concepts = sorted({concept for _, concept in task.train})
    label_of = {concept: label for label, concept in enumerate(concepts)}
    words = vocabulary([phrase for phrase, _ in task.train])
    model = _Model(build(vectors.dimensions, len(concepts)), words, vectors)
    trainer = _Trainer(model, update_vectors)
    phrases = [[words[word] for word in tokenise(phrase)] for phrase, _ in task.train]
    labels = torch.tensor([label_of[concept] for _, concept in task.train])
    held_out = [phrase for phrase, _ in task.validation]
    answers = torch.tensor([label_of.get(concept, -1) for _, concept in task.validation])

    curve: list[Epoch] = []
    best_accuracy, best_loss, stale = -1.0, float("inf"), 0
    # Adadelta's averages decay into denormal numbers, which are many times slower to multiply.
    torch.set_flush_denormal(True)
    try:
        while len(curve) < schedule.max_epochs and stale < schedule.patience:
            train_accuracy = trainer.epoch(phrases, labels)
            scores = model.scores(held_out)
            accuracy = int((scores.argmax(1) == answers).sum()) / len(answers)
            loss = float(functional.cross_entropy(scores, answers, ignore_index=-1))
            curve.append(Epoch(round(train_accuracy, 4), round(accuracy, 4)))
            stale = 0 if accuracy > best_accuracy or loss < best_loss else stale + 1
            if accuracy >= best_accuracy:
                best = copy.deepcopy(model.network), model.table.clone()
            best_accuracy, best_loss = max(accuracy, best_accuracy), min(best_loss, loss)
    finally:
        torch.set_flush_denormal(False)
    model.network, model.table = best

    def predict(phrases: list[str]) -> list[str]:
        return [concepts[i] for i in model.scores(phrases).argmax(1).tolist()] if phrases else []

    return predict, curve
