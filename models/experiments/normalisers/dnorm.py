"""DNorm (Leaman, Islamaj Doğan and Lu 2013): pairwise learning to rank.

A phrase `m` and a name `n`, as TF-IDF vectors, score `mᵀWn`. `W` starts as the identity, which
is the cosine, and learns which words of patients stand for which words of the names.
"""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from .datasets import Predict, Task
from .matching import best_of, stems

LEARNING_RATE = 0.1
MARGIN = 1.0
MAX_EPOCHS = 10
PATIENCE = 2


def fit_dnorm(task: Task) -> Predict:
    """Descend the margin ranking loss against each phrase's best wrong name, stopping early."""
    concepts = list(task.names)
    label_of = {concept: label for label, concept in enumerate(concepts)}
    weigher = TfidfVectorizer(analyzer=stems, dtype=np.float32)
    weigher.fit({*task.names.values(), *(phrase for phrase, _ in task.train)})
    names = weigher.transform(task.names.values())
    phrases = weigher.transform([phrase for phrase, _ in task.train])
    # Only W times the names is ever needed, so keep that: a row of concept scores for each word.
    word_scores = np.ascontiguousarray(names.T.toarray())
    overlaps = (names @ names.T).toarray()
    predict = best_of(concepts, lambda batch: weigher.transform(batch) @ word_scores)

    def validation_hits() -> int:
        answers = predict([phrase for phrase, _ in task.validation])
        return sum(a == concept for a, (_, concept) in zip(answers, task.validation, strict=True))

    generator = np.random.default_rng(0)
    best, best_hits, best_epoch = word_scores.copy(), validation_hits(), 0
    for epoch in range(1, MAX_EPOCHS + 1):
        for row in generator.permutation(len(task.train)):
            entries = slice(phrases.indptr[row], phrases.indptr[row + 1])
            words, weights = phrases.indices[entries], phrases.data[entries]
            scores = weights @ word_scores[words]
            right = label_of[task.train[row][1]]
            scores[right] -= MARGIN
            if (wrong := scores.argmax()) != right:
                change = overlaps[right] - overlaps[wrong]
                word_scores[words] += np.outer(LEARNING_RATE * weights, change)
        if (hits := validation_hits()) >= best_hits:
            best, best_hits, best_epoch = word_scores.copy(), hits, epoch
        elif epoch - best_epoch >= PATIENCE:
            break
    word_scores[:] = best
    return predict
