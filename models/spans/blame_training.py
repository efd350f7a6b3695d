"""Fitting the model that chooses a suspect drug, on labelled posts that name several."""

from collections.abc import Iterable, Iterator

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from ..corpora.labelled import LabelledPost
from ..drugs import DrugFinder
from .blame import features, nearest_mentions

_SMALLEST_WEIGHT = 0.02


def fit_blame(posts: Iterable[LabelledPost], finder: DrugFinder) -> dict[str, float]:
    examples = list(_examples(posts, finder))
    vectoriser = DictVectorizer()
    rows = vectoriser.fit_transform(dict.fromkeys(names, 1) for names, _ in examples)
    model = LogisticRegression(C=0.6, fit_intercept=False, max_iter=1000)
    model.fit(rows, [blamed for _, blamed in examples])
    weights = zip(vectoriser.feature_names_, model.coef_[0].tolist(), strict=True)
    return {name: round(weight, 2) for name, weight in weights if abs(weight) >= _SMALLEST_WEIGHT}


def _examples(posts: Iterable[LabelledPost], finder: DrugFinder) -> Iterator[tuple[list[str], bool]]:
    for post in posts:
        drugs = finder.find(post.text)
        names = {drug.name for drug in drugs}
        for gold in post.reported if len(names) > 1 else []:
            blamed = {finder.resolve(written) for written in gold.drugs}
            if blamed & names:
                near = nearest_mentions(gold.start, drugs)
                for drug in near:
                    yield list(features(post.text, gold.start, gold.end, drug, near)), drug.name in blamed
