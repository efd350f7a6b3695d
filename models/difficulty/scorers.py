"""The two trained steps: a word by itself, then a word in its sentence."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save

from ...config.files import write_whole
from ..networks.pieces import Pieces
from ..networks.weights import load_weights
from .context import EASY, HARD, HARDEST_WORD, PLAIN_GROUP
from .features import WordFeatures, Words
from .forest import Floats, Forest, chance

_FREQUENCIES = [
    WordFeatures._fields.index(name) for name in ("everyday", "simple", "general", "medical", "root")
]
_ALMOST_HARD = 0.49


def with_bends(features: Floats) -> Floats:
    """Add columns that let a linear model bend along each frequency."""
    return np.hstack([features, *(np.maximum(features[:, _FREQUENCIES] - zipf, 0) for zipf in (30, 45))])


@dataclass(frozen=True)
class WordScorer:
    """The mean of two opinions: trees on a word's features, and a line through those and its meaning."""

    forest: Forest
    line: Floats
    """A weight for each column of `with_bends`, then the intercept."""
    piece_weights: Floats
    """The line's weight for each of MiniLM's word pieces, with its vector already multiplied in."""
    listed: Mapping[str, bool]
    """Words that are hard, or easy, by decree."""

    def scores(self, keys: Collection[str], words: Words, pieces: Pieces) -> dict[str, float]:
        if not keys:
            return {}
        features = np.array([words.features(key) for key in keys], np.float32)
        meanings = [
            self.piece_weights[list(ids)].sum() / max(len(ids), 1) for ids in map(pieces.of_word, keys)
        ]
        # Not a matrix product, whose rounding depends on the number of rows
        linear = (with_bends(features) * self.line[:-1]).sum(axis=1) + self.line[-1] + np.array(meanings)
        mean = (chance(linear) + chance(self.forest.log_odds(features))) / 2
        return {
            key: (HARD if self.listed[key] else EASY) if key in self.listed else score
            for key, score in zip(keys, mean.tolist(), strict=True)
        }

    def hardness(self, keys: Collection[str], words: Words, pieces: Pieces) -> dict[str, int]:
        """Scores from 1 to 99 for words that stand alone.

        A basic word scores high when it is often part of a term, as "cord" is; alone it is never hard.
        """
        hardness = {}
        for key, score in self.scores(keys, words, pieces).items():
            basic = words.features(key).basic and key not in self.listed
            hardness[key] = max(1, int(100 * (min(score, _ALMOST_HARD) if basic else score)))
        return hardness


@dataclass(frozen=True)
class Scorer:
    """Everything that is learnt for one language and one kind of text."""

    word: WordScorer
    context: Forest | None
    """None where there are too few labelled sentences to learn from."""
    threshold: float

    def scores(self, rows: Floats) -> Floats:
        """Score `Sentence.rows`, stretched so that the threshold falls on one half."""
        chances = rows[:, HARDEST_WORD] if self.context is None else chance(self.context.log_odds(rows))
        scores: Floats = np.interp(chances, [0, self.threshold, 1], [0, 0.5, 1]).astype(np.float32)
        if self.word.listed:
            # A scorer with lists is for native readers. Its examples never show it that "dry lips" is easy.
            scores[rows[:, PLAIN_GROUP] > 0] *= _ALMOST_HARD
        return scores

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {
            "line": self.word.line,
            "piece_weights": self.word.piece_weights.astype(np.float16),
            "threshold": np.array([self.threshold]),
        }
        for name, forest in (("word", self.word.forest), ("context", self.context)):
            if forest is not None:
                arrays |= {f"{name}.{field}": array for field, array in forest._asdict().items()}
        for name, hard in (("easy", False), ("hard", True)):
            listed = " ".join(key for key, label in self.word.listed.items() if label == hard)
            arrays[name] = np.frombuffer(listed.encode(), np.uint8)
        write_whole(path, save(arrays))

    @classmethod
    def load(cls, path: Path) -> "Scorer":
        arrays = load_weights(path).arrays

        def forest(name: str) -> Forest:
            return Forest._make(arrays[f"{name}.{field}"] for field in Forest._fields)

        listed = {
            key: name == "hard"
            for name in ("easy", "hard")
            for key in arrays[name].tobytes().decode().split()
        }
        scorer = WordScorer(
            forest("word"), arrays["line"], arrays["piece_weights"].astype(np.float32), listed
        )
        return cls(
            scorer, forest("context") if "context.leaves" in arrays else None, float(arrays["threshold"][0])
        )
