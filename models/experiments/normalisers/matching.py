"""The baselines that learn no weights: a look-up table, TF-IDF, BM25 and EmbSim."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from gensim.parsing.porter import PorterStemmer
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.preprocessing import normalize

from .datasets import Predict, Task, canonical, tokenise
from .vectors import Matrix, Vectors

BM25_K1 = 1.2
BM25_B = 0.75


def stems(text: str) -> list[str]:
    """The terms of the retrieval baselines: words cut to their Porter stems."""
    return list(map(PorterStemmer().stem, tokenise(text)))


def best_of(concepts: Sequence[str], score: Callable[[list[str]], NDArray[np.floating]]) -> Predict:
    """Turn a function that scores phrases (rows) against concepts (columns) into a predictor."""
    return lambda phrases: [concepts[i] for i in score(phrases).argmax(axis=1)] if phrases else []


def fit_lookup(task: Task) -> Predict:
    """Give a training phrase its most frequent concept, and any other phrase none."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for phrase, concept in task.train:
        votes[canonical(phrase)][concept] += 1
    table = {phrase: counts.most_common(1)[0][0] for phrase, counts in votes.items()}
    return lambda phrases: [table.get(canonical(phrase), "") for phrase in phrases]


def fit_tfidf(task: Task) -> Predict:
    """The cosine between the TF-IDF vectors of a phrase and of each concept's name."""
    weigher = TfidfVectorizer(analyzer=stems)
    names = weigher.fit_transform(task.names.values())
    return best_of(list(task.names), lambda batch: (weigher.transform(batch) @ names.T).toarray())


def fit_bm25(task: Task) -> Predict:
    """Okapi BM25, with the phrase as the query and the concepts' names as the documents."""
    counter = CountVectorizer(analyzer=stems)
    counts = counter.fit_transform(task.names.values()).toarray()
    containing, lengths = (counts > 0).sum(axis=0), counts.sum(axis=1, keepdims=True)
    idf = np.log1p((len(counts) - containing + 0.5) / (containing + 0.5))
    saturation = BM25_K1 * (1 - BM25_B + BM25_B * lengths / lengths.mean())
    names = sparse.csr_matrix(idf * counts * (BM25_K1 + 1) / (counts + saturation))
    return best_of(list(task.names), lambda batch: (counter.transform(batch) @ names.T).toarray())


def embed(phrases: Sequence[str], vectors: Vectors) -> Matrix:
    """The sum of each phrase's word vectors, scaled to length one."""
    counter = CountVectorizer(analyzer=tokenise, dtype=np.float32)
    if not any(map(tokenise, phrases)):
        return np.zeros((len(phrases), vectors.dimensions), np.float32)
    counts = counter.fit_transform(phrases)
    return np.asarray(normalize(counts @ vectors.matrix(list(counter.get_feature_names_out()))))


def fit_embsim(task: Task, vectors: Vectors) -> Predict:
    """The cosine between the summed word vectors of a phrase and of each concept's name."""
    names = embed(list(task.names.values()), vectors)
    return best_of(list(task.names), lambda phrases: embed(phrases, vectors) @ names.T)
