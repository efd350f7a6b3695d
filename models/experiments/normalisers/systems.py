"""Every system that can be run, behind one interface: `fit(task)` gives a predictor."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, partial
from pathlib import Path

from ....config import UserError
from . import matching, vectors
from .datasets import Predict, Task
from .dnorm import fit_dnorm
from .networks import Cnn, Gru, Logistic, Network
from .results import Epoch
from .training import Schedule, fit_network
from .translation import fit_translation
from .vectors import Vectors

Fit = Callable[[Task], tuple[Predict, list[Epoch]]]
"""Learns from a task. The learning curve is empty for a system that keeps none."""

LoadVectors = Callable[[], Vectors]


class Tier(IntEnum):
    """When a system runs. The secondary ones are slow, and by default get fewer folds."""

    QUICK = 0
    HEADLINE = 1
    SECONDARY = 2


@dataclass(frozen=True)
class System:
    name: str
    fit: Fit
    tier: Tier = Tier.QUICK
    needs_names: bool = False
    """It matches phrases to concepts' names, which not every dataset has."""


def vector_sets(data: Path, results: Path, files: Mapping[str, Path]) -> dict[str, LoadVectors]:
    """The built-in sets of vectors and the user's `files`, each loaded once and only when needed."""

    def medical() -> Vectors:
        path = results / "medical-vectors.bin"
        if not path.exists():
            vectors.train_skip_gram(vectors.medical_corpus(data), path)
        return vectors.from_word2vec(path)

    loaders: dict[str, LoadVectors] = {"random": Vectors, "minilm": vectors.from_encoder, "medical": medical}
    for name, path in files.items():
        if name in loaders or not re.fullmatch(r"[a-z0-9]+", name):
            raise UserError(
                f"cannot name vectors {name!r}; use lower-case letters and digits, "
                f"and none of {', '.join(loaders)}"
            )
        if not path.is_file():
            raise UserError(f"there is no vectors file {path}")
        loaders[name] = partial(vectors.from_word2vec, path)
    return {name: cache(load) for name, load in loaders.items()}


def registry(
    sets: Mapping[str, LoadVectors], schedule: Schedule, product: Callable[[Task], Predict]
) -> list[System]:
    """The paper's systems over each set of vectors, a look-up table, and the product's CNN."""

    def plain(fit: Callable[[Task], Predict]) -> Fit:
        return lambda task: (fit(task), [])

    def matcher(fit: Callable[[Task, Vectors], Predict], load: LoadVectors) -> Fit:
        return lambda task: (fit(task, load()), [])

    def network(build: Callable[[int, int], Network], load: LoadVectors, *, update: bool) -> Fit:
        return lambda task: fit_network(build, task, load(), schedule, update_vectors=update)

    systems = [
        System("lookup", plain(matching.fit_lookup)),
        System("tfidf", plain(matching.fit_tfidf), needs_names=True),
        System("bm25", plain(matching.fit_bm25), needs_names=True),
        System("dnorm", plain(fit_dnorm), needs_names=True),
    ]
    for name, load in sets.items():
        systems += [
            System(
                f"cnn-{name}",
                network(Cnn, load, update=True),
                Tier.HEADLINE if name == "minilm" else Tier.SECONDARY,
            ),
            System(f"gru-{name}", network(Gru, load, update=True), Tier.SECONDARY),
        ]
        if name != "random":
            systems += [
                System(f"embsim-{name}", matcher(matching.fit_embsim, load), needs_names=True),
                System(f"pmt-{name}", matcher(fit_translation, load), needs_names=True),
                System(f"logistic-{name}", network(Logistic, load, update=False), Tier.SECONDARY),
                System(f"cnn-{name}-fixed", network(Cnn, load, update=False), Tier.SECONDARY),
                System(f"gru-{name}-fixed", network(Gru, load, update=False), Tier.SECONDARY),
            ]
    return [*systems, System("product", plain(product), Tier.HEADLINE)]
