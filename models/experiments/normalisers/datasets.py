"""The benchmark folds, read from the files as their owners publish them."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ....config import UserError
from ....config.files import read_text

Pair = tuple[str, str]
"""A phrase and its concept id."""

Predict = Callable[[list[str]], list[str]]
"""A fitted system: one concept id for each phrase, in order."""

FOLDS = {"twadr-l": 10, "askapatient": 10, "cadec-phrases": 5}
TITLES = {"twadr-l": "TwADR-L", "askapatient": "AskAPatient", "cadec-phrases": "CADEC phrases"}
VALIDATION_SHARE = 0.1

_WORD = re.compile(r"[^\W_]+")


def tokenise(text: str) -> list[str]:
    """Lower-case words and numbers. Apostrophes go, so that "can't" and "cant" are one word."""
    return _WORD.findall(text.lower().replace("'", "").replace("\u2019", ""))


def canonical(phrase: str) -> str:
    """The form under which two phrases count as the same."""
    return " ".join(tokenise(phrase))


def vocabulary(phrases: Sequence[str]) -> dict[str, int]:
    """Number the phrases' words in order of first appearance."""
    words = dict.fromkeys(word for phrase in phrases for word in tokenise(phrase))
    return {word: index for index, word in enumerate(words)}


@dataclass(frozen=True)
class Task:
    """All that a system may learn from. The test phrases are deliberately not here."""

    train: list[Pair]
    validation: list[Pair]
    names: dict[str, str]
    """Each concept's name by id; empty when the dataset has none."""


def has_names(dataset: str) -> bool:
    return dataset != "cadec-phrases"


def load_fold(data: Path, dataset: str, fold: int) -> tuple[Task, list[Pair]]:
    """Return one fold's task and its test pairs. Raises UserError for a missing or bad file."""
    folder = data / dataset
    if not has_names(dataset):
        train, test = (
            [(phrase, concept) for phrase, concept in _rows(folder / f"{part}_{fold}.tsv", 2)]
            for part in ("train", "test")
        )
        # These folds come without a validation part, so a slice of training stands in.
        random.Random(fold).shuffle(train)
        held_out = max(1, round(len(train) * VALIDATION_SHARE))
        return Task(train[held_out:], train[:held_out], {}), test

    parts = [
        _rows(folder / f"{TITLES[dataset]}.fold-{fold}.{part}.txt", 3)
        for part in ("train", "validation", "test")
    ]
    train, validation, test = ([(row[2], row[0]) for row in rows] for rows in parts)
    return Task(train, validation, {concept: name for concept, name, _ in parts[0]}), test


def _rows(path: Path, columns: int) -> list[list[str]]:
    if not path.exists():
        raise UserError(f"{path} is missing; docs/normaliser-paper.md says where to get it")
    rows = []
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if not line.strip():
            continue
        row = [field.strip() for field in line.split("\t")]
        if len(row) != columns:
            raise UserError(
                f"{path}, line {number}: expected {columns} tab-separated fields, found {len(row)}"
            )
        rows.append(row)
    if not rows:
        raise UserError(f"{path} is empty; fetch it again from the dataset's owners")
    return rows
