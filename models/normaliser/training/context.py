"""Learning which words and drugs tip a phrase towards one of its likely concepts."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch.nn import functional

from ...corpora.labelled import LabelledPost
from ...corpora.medicines import Medicines, document_of
from ...drugs import DrugFinder
from ...records import Reaction
from ..context import features, is_open
from ..normaliser import CANDIDATES, Normaliser

_LEAST_SEEN = 3
_LEAST_WEIGHT = 0.05
# Drugs and conditions are few and telling, so they are held back less than the words around.
_PENALTY, _FIELD_PENALTY = 1.5, 0.25


def fit_context(posts: Sequence[LabelledPost], normaliser: Normaliser) -> dict[str, dict[str, float]]:
    finder = DrugFinder()
    cases = []
    for post in posts:
        document = document_of(post, finder)
        medicines = Medicines(post, document)
        golds = [gold for gold in post.reported if gold.concept_id]
        codings = normaliser.normalise([post.text[gold.start : gold.end] for gold in golds])
        for gold, (candidates, _) in zip(golds, codings, strict=True):
            concepts = [candidate.concept_id for candidate in candidates]
            right = normaliser.concepts.answered(gold.acceptable[0])
            if is_open(candidates) and right in concepts and len(concepts) == CANDIDATES:
                drugs = sorted(medicines.blamed_for(gold) or ())
                mention = Reaction(text="", start=gold.start, end=gold.end, status="reported", drugs=drugs)
                cases.append((candidates, concepts.index(right), sorted(features(document, mention))))
    counts = Counter((found[right].concept_id, feature) for found, right, seen in cases for feature in seen)
    pairs = {pair: at for at, pair in enumerate(pair for pair, n in counts.items() if n >= _LEAST_SEEN)}
    if not pairs:
        return {}
    rows, columns = torch.tensor(
        [
            (number * CANDIDATES + place, pairs[candidate.concept_id, feature])
            for number, (candidates, _, seen) in enumerate(cases)
            for place, candidate in enumerate(candidates)
            for feature in seen
            if (candidate.concept_id, feature) in pairs
        ]
    ).T
    before = torch.tensor([c.confidence + 1e-4 for candidates, _, _ in cases for c in candidates]).log()
    truth = torch.tensor([right for _, right, _ in cases])
    penalties = torch.tensor([_FIELD_PENALTY if " " in feature else _PENALTY for _, feature in pairs])
    weights = torch.zeros(len(pairs), requires_grad=True)
    optimiser = torch.optim.Adam([weights], lr=0.05)
    for _ in range(200):
        logits = before.index_add(0, rows, weights[columns]).view(-1, CANDIDATES)
        optimiser.zero_grad()
        (functional.cross_entropy(logits, truth, reduction="sum") + penalties @ weights.square()).backward()
        optimiser.step()
    learned: dict[str, dict[str, float]] = {}
    for (concept, feature), weight in zip(pairs, weights.tolist(), strict=True):
        if abs(weight) >= _LEAST_WEIGHT:
            learned.setdefault(concept, {})[feature] = round(weight, 2)
    return learned
