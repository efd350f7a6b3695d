"""The paper's features, classifiers, baseline and ablations. No document is on both sides of a split."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GroupShuffleSplit
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from ...difficulty.features import PAPER_FEATURES, Words
from ...difficulty.training.corpora import Target
from ...difficulty.training.fitting import Indices, Labels, folds_of, labels_of
from .corpus import Corpus
from .tables import Row, Table, measures

WINDOW = 5
CONTEXT_WORDS = 2000
TEST_SHARE = 0.25
FOREST = "random forest"

CLASSIFIERS: dict[str, Callable[[int], Any]] = {
    FOREST: lambda seed: RandomForestClassifier(50, random_state=seed),
    "linear SVM": lambda seed: LinearSVC(C=0.1, random_state=seed),
    "RBF SVM": lambda _: SVC(),
    "decision tree": lambda seed: DecisionTreeClassifier(random_state=seed),
    "perceptron": lambda seed: MLPClassifier((16,), learning_rate_init=0.01, max_iter=15, random_state=seed),
}
# The internal features that each set has, and whether it has the external ones
FEATURE_SETS = {"internal": (PAPER_FEATURES, False), "external": ((), True), "both": (PAPER_FEATURES, True)}


class Study:
    """A corpus, with a quarter of its documents set aside for testing and the rest cut into folds.

    `sample` caps the groups that any one classifier is trained on; all held-out groups are scored.
    """

    def __init__(self, corpus: Corpus, words: Words, folds: int, sample: int | None, seed: int) -> None:
        self.corpus, self._words, self._sample, self._seed = corpus, words, sample, seed
        targets = corpus.targets
        self._labels = labels_of(targets)
        self._internal = np.array([internal_features(target, words) for target in targets])
        self._external = [external_features(target) for target in targets]
        documents = [target.document for target in targets]
        splitter = GroupShuffleSplit(1, test_size=TEST_SHARE, random_state=seed)
        self.training, self.test = next(splitter.split(documents, groups=documents))
        inner = folds_of([targets[index] for index in self.training], folds)
        self.folds = [(self.training[kept], self.training[held_out]) for kept, held_out in inner]

    def comparison(self, terminology: Iterable[str]) -> Table:
        rows: list[Row] = []
        for classifier, features, training in product(CLASSIFIERS, FEATURE_SETS, ("full", "balanced")):
            system = (classifier, *FEATURE_SETS[features])
            crossed = self._score(self.folds, *system, balanced=training == "balanced")
            tested = self._score([(self.training, self.test)], *system, balanced=training == "balanced")
            rows.append(_row(classifier, features, training, crossed, tested))
        listed = self._in_terminology(terminology)
        crossed, tested = (measures(self._labels[part], listed[part]) for part in (self.training, self.test))
        rows.append(_row("terminology", None, None, crossed, tested))
        sizes = f"{len(self.training):,} groups in cross-validation, {len(self.test):,} in the test"
        return Table("paper", f"{self.corpus.name}: {sizes}", rows)

    def ablation(self) -> Table:
        def f1(features: Sequence[str]) -> Any:
            return self._score(self.folds, FOREST, features, False)["f1"]

        rows: list[Row] = [
            {
                "feature": name,
                "alone": f1([name]),
                "without": f1([kept for kept in PAPER_FEATURES if kept != name]),
            }
            for name in PAPER_FEATURES
        ]
        rows.append({"feature": "all", "alone": f1(PAPER_FEATURES), "without": None})
        return Table("ablation", f"{self.corpus.name}: the random forest's cross-validated F1", rows)

    def annotator_curve(self) -> Table:
        """Train on the merge of ever more annotators, and score against the merge of all."""
        merged = np.zeros(len(self._labels), bool)
        rows: list[Row] = []
        # As in the paper, those who marked least come first.
        for name, marks in sorted(self.corpus.marks.items(), key=lambda item: item[1].count(True)):
            merged |= np.array([bool(mark) for mark in marks])
            f1 = self._score(self.folds, FOREST, *FEATURE_SETS["both"], taught=merged)["f1"]
            rows.append(
                {"annotators": len(rows) + 1, "added": name, "hard_groups": int(merged.sum()), "f1": f1}
            )
        return Table("annotators", f"{self.corpus.name}: adding annotators", rows)

    def _score(
        self,
        splits: Sequence[tuple[Indices, Indices]],
        classifier: str,
        internal: Sequence[str],
        external: bool,
        *,
        balanced: bool = False,
        taught: Labels | None = None,
    ) -> Row:
        labels = self._labels if taught is None else taught
        found = []
        for training, held_out in splits:
            chosen = self._choose(training, labels, balanced)
            if len(set(labels[chosen])) < 2:
                found.append(np.full(len(held_out), labels[chosen[0]]))
                continue
            known, new = self._matrices(chosen, held_out, internal, external)
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                found.append(CLASSIFIERS[classifier](self._seed).fit(known, labels[chosen]).predict(new))
        true = np.concatenate([self._labels[held_out] for _, held_out in splits])
        return measures(true, np.concatenate(found))

    def _choose(self, training: Indices, labels: Labels, balanced: bool) -> Indices:
        chosen = np.random.default_rng(self._seed).permutation(training)[: self._sample]
        hard, easy = chosen[labels[chosen]], chosen[~labels[chosen]]
        size = min(len(hard), len(easy))
        return np.concatenate([hard[:size], easy[:size]]) if balanced and size else chosen

    def _matrices(
        self, training: Indices, held_out: Indices, internal: Sequence[str], external: bool
    ) -> list[Any]:
        """The scales and the context's vocabulary come from the training rows alone."""
        both = np.concatenate([training, held_out])
        blocks = []
        if internal:
            values = self._internal[both][:, [PAPER_FEATURES.index(name) for name in internal]]
            blocks.append(StandardScaler().fit(values[: len(training)]).transform(values))
        if external:
            contexts = [self._external[index] for index in both]
            vectoriser = CountVectorizer(analyzer=list, max_features=CONTEXT_WORDS, binary=True, dtype=float)
            blocks.append(vectoriser.fit(contexts[: len(training)]).transform(contexts))
        matrix = sparse.hstack(blocks, "csr") if external else blocks[0]
        return [matrix[: len(training)], matrix[len(training) :]]

    def _in_terminology(self, names: Iterable[str]) -> Labels:
        """Whether each group, less the function words that open it, is a name in the terminology."""
        language = self._words.language
        known = {tuple(token.key for token in language.tokens(name)) for name in names}
        found = []
        for target in self.corpus.targets:
            keys = target.keys
            while keys and keys[0] in language.function_words:
                keys = keys[1:]
            found.append(tuple(keys) in known)
        return np.array(found)


def internal_features(target: Target, words: Words) -> list[float]:
    """Letters, phonemes and syllables are summed over the group's words, and the rest are averaged."""
    rows = np.array([words.features(key)[: len(PAPER_FEATURES)] for key in target.keys], float)
    return [*rows[:, :3].sum(axis=0), *rows[:, 3:].mean(axis=0)]


def external_features(target: Target) -> list[str]:
    """Five words on each side, within the sentence."""
    left = ["<start>"] + [token.key for token in target.tokens[: target.first] if token.is_word]
    right = [token.key for token in target.tokens[target.last :] if token.is_word] + ["<end>"]
    return [f"left {key}" for key in left[-WINDOW:]] + [f"right {key}" for key in right[:WINDOW]]


def _row(classifier: str, features: str | None, training: str | None, crossed: Row, tested: Row) -> Row:
    system: Row = {"classifier": classifier, "features": features, "training": training}
    return system | {"cv_f1": crossed["f1"], "cv_macro_f1": crossed["macro_f1"]} | tested
