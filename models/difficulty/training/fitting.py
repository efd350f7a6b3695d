"""Fits a scorer with scikit-learn, and turns it into plain arrays."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve
from sklearn.model_selection import GroupKFold

from ...networks.pieces import Pieces
from ..chunker import Chunker
from ..context import Sentence
from ..features import Words
from ..forest import Floats, Forest, chance
from ..scorers import Scorer, WordScorer, with_bends
from .corpora import Target

DEPTH = 4
INNER_FOLDS = 4
# How freely the line may lean on a word's meaning, and on its very pieces, beside its features
MEANING_SCALE = 2.0
PIECE_SCALE = 1.5

Indices = NDArray[np.intp]
Labels = NDArray[np.bool_]


def labels_of(targets: Sequence[Target]) -> Labels:
    return np.array([target.hard for target in targets])


def folds_of(targets: Sequence[Target], count: int) -> Iterator[tuple[Indices, Indices]]:
    """Training and held-out indices. No document is on both sides."""
    documents = [target.document for target in targets]
    yield from GroupKFold(min(count, len(set(documents)))).split(documents, groups=documents)


def best_threshold(labels: Labels, scores: NDArray[Any]) -> float:
    precision, recall, thresholds = precision_recall_curve(labels, scores)
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-9)
    return float(thresholds[f1[:-1].argmax()])


def steady_threshold(labels: Labels, scores: NDArray[Any]) -> float:
    """The middle of the thresholds that are nearly the best. With few labels, the very best is luck."""
    precision, recall, thresholds = precision_recall_curve(labels, scores)
    f1 = (2 * precision * recall / np.maximum(precision + recall, 1e-9))[:-1]
    return float(np.median(thresholds[f1 >= f1.max() - 0.015]))


@dataclass
class Trainer:
    """One language's resources, with the sentences that it has already analysed."""

    words: Words
    chunker: Chunker
    pieces: Pieces
    seed: int = 0
    _sentences: dict[int, Sentence] = field(default_factory=dict)

    def fit(self, targets: Sequence[Target], listed: Sequence[Target] = ()) -> Scorer:
        """The context step learns from word scores of held-out documents, as it will meet them in use."""
        parts, order = [], []
        for training, held_out in folds_of(targets, INNER_FOLDS):
            word = self.fit_words([targets[index] for index in training], listed)
            order += [targets[index] for index in held_out]
            parts.append(self.rows(order[-len(held_out) :], word))
        word = self.fit_words(targets, listed)
        rows, labels = np.vstack(parts), labels_of(order)
        if listed:
            rows, labels = np.vstack([rows, self.rows(listed, word)]), np.r_[labels, labels_of(listed)]

        chances = np.empty(len(order), np.float32)
        for training, held_out in folds_of(order, INNER_FOLDS):
            forest = self._fit_forest(rows[training], labels[training])
            chances[held_out] = chance(forest.log_odds(rows[held_out]))
        return Scorer(word, self._fit_forest(rows, labels), best_threshold(labels[: len(order)], chances))

    def fit_without_context(self, targets: Sequence[Target]) -> Scorer:
        """For a small corpus. The threshold suits what the detector returns for held-out documents."""
        scores = np.empty(len(targets))
        for training, held_out in folds_of(targets, INNER_FOLDS):
            word = self.fit_words([targets[index] for index in training])
            test = [targets[index] for index in held_out]
            own = word.scores({key for target in test for key in target.keys}, self.words, self.pieces)
            scores[held_out] = [max((own[token.key] for token in target.words), default=0) for target in test]
        return Scorer(self.fit_words(targets), None, steady_threshold(labels_of(targets), scores))

    def fit_lists(self, listed: Sequence[Target], others: Sequence[Target]) -> Scorer:
        """For labelled words that stand in no sentence. Only those that are `listed` keep their label."""
        return Scorer(self.fit_words(others, listed), None, 0.5)

    def predict(self, scorer: Scorer, targets: Sequence[Target]) -> Labels:
        return scorer.scores(self.rows(targets, scorer.word)) >= 0.5

    def rows(self, targets: Sequence[Target], word: WordScorer) -> Floats:
        runs = [
            (self.sentence(run[0]), [(target.first, target.last) for target in run])
            for run in (list(same) for _, same in groupby(targets, lambda target: id(target.tokens)))
        ]
        keys = {token.key for sentence, _ in runs for token in sentence.tokens}
        scores = word.scores(keys, self.words, self.pieces)
        return np.vstack([sentence.rows(spans, scores) for sentence, spans in runs])

    def sentence(self, target: Target) -> Sentence:
        # The sentence holds its tokens, so their id cannot be reused.
        if id(target.tokens) not in self._sentences:
            self._sentences[id(target.tokens)] = Sentence(target.tokens, self.words, self.chunker)
        return self._sentences[id(target.tokens)]

    def fit_words(self, targets: Sequence[Target], listed: Sequence[Target] = ()) -> WordScorer:
        seen: dict[str, list[bool]] = defaultdict(list)
        for target in (*targets, *listed):
            if target.last - target.first == 1:
                seen[target.keys[0]].append(target.hard)
        keys, labels, weights = _weighted(seen)
        features = np.array([self.words.features(key) for key in keys], np.float32)
        line, piece_weights = self._fit_line(keys, features, labels, weights)
        forest = self._fit_forest(features, labels, weights)
        return WordScorer(forest, line, piece_weights, {target.keys[0]: target.hard for target in listed})

    @cached_property
    def _vectors(self) -> Floats:
        table = self.pieces.table()
        scaled: Floats = table * (MEANING_SCALE / np.linalg.norm(table, axis=1).mean())
        return scaled

    def _fit_line(
        self, keys: list[str], features: Floats, labels: Labels, weights: Floats
    ) -> tuple[Floats, Floats]:
        cells = [
            (1 / len(ids), row, piece)
            for row, ids in enumerate(map(self.pieces.of_word, keys))
            for piece in ids
        ]
        values, rows, columns = zip(*cells, strict=True)
        shares = sparse.csr_array((values, (rows, columns)), (len(keys), len(self._vectors)), np.float32)
        used = np.unique(columns)
        bent = with_bends(features)
        mean, spread = bent.mean(axis=0), bent.std(axis=0) + 1e-3
        blocks = [(bent - mean) / spread, shares @ self._vectors, shares[:, used] * PIECE_SCALE]
        model = LogisticRegression(C=0.3, max_iter=500, tol=1e-3)
        model.fit(sparse.hstack(blocks, "csr"), labels, sample_weight=weights)

        line, meaning, own = np.split(model.coef_[0], np.cumsum([block.shape[1] for block in blocks[:2]]))
        piece_weights = self._vectors @ meaning.astype(np.float32)
        piece_weights[used] += own * PIECE_SCALE
        intercept = model.intercept_[0] - (line * mean / spread).sum()
        return np.r_[line / spread, intercept].astype(np.float32), piece_weights

    def _fit_forest(self, rows: Floats, labels: Labels, weights: Floats | None = None) -> Forest:
        model = HistGradientBoostingClassifier(
            learning_rate=0.06,
            max_iter=100,
            max_depth=DEPTH,
            min_samples_leaf=30,
            max_features=0.4,
            max_bins=64,
            l2_regularization=3,
            early_stopping=False,
            random_state=self.seed,
        )
        return export_forest(model.fit(rows, labels, sample_weight=weights))


def export_forest(model: Any) -> Forest:
    """Read the trees from scikit-learn's private fields; a test holds the two to the same answers."""
    count, splits = len(model._predictors), 2**model.max_depth - 1
    forest = Forest(
        np.zeros((count, splits), np.uint8),
        np.full((count, splits), np.inf, np.float32),
        np.zeros((count, splits + 1), np.float32),
    )
    for tree, (predictor,) in enumerate(model._predictors):
        pending = [(0, predictor.nodes[0])]
        while pending:
            place, node = pending.pop()
            if place >= splits:
                forest.leaves[tree, place - splits] = node["value"]
            elif node["is_leaf"]:  # an early leaf: every row goes left until the last level
                pending.append((2 * place + 1, node))
            else:
                forest.columns[tree, place] = node["feature_idx"]
                forest.thresholds[tree, place] = node["num_threshold"]
                pending.append((2 * place + 1, predictor.nodes[node["left"]]))
                pending.append((2 * place + 2, predictor.nodes[node["right"]]))
    forest.leaves[0] += model._baseline_prediction.item()
    return forest


def _weighted(seen: Mapping[str, list[bool]]) -> tuple[list[str], Labels, Floats]:
    """A row for each word and label. A word weighs the root of its count, so that a few do not decide."""
    rows = [
        (key, label, marks.count(label) / len(marks) ** 0.5)
        for key, marks in seen.items()
        for label in sorted(set(marks))
    ]
    keys, labels, weights = zip(*rows, strict=True)
    return list(keys), np.array(labels), np.array(weights, np.float32)
