"""Evaluation by replay: labelled posts through the real runner, into memory instead of a database."""

import os
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct

from ..config import Settings
from ..models import Document, Post
from ..models.corpora.labelled import LabelledPost
from ..models.evaluation.cases import CASE_MEASURES, shares
from ..models.evaluation.errors import Mistake, Share, attribution, losses, worst_mistakes
from ..models.evaluation.outcomes import Outcome
from ..models.evaluation.scores import MEASURES, Score, precision_recall_curve, score
from ..models.normaliser import Concepts
from .drug_filter import DrugFilter
from .identity import Keys
from .intake import Intake
from .messages import Batch, Totals
from .pipeline import StageLoader, load_stages
from .runner import Runner


class Speed(Struct):
    """In one process, with the models already loaded. Latency is from reading a post to storing it."""

    posts_per_second: float
    median_latency_ms: float
    p95_latency_ms: float


class Evaluation(Struct):
    versions: dict[str, str]
    posts: int
    outcomes: dict[str, int]
    scores: dict[str, Score]
    lost: dict[str, int]
    attribution: Share
    speed: Speed
    curve: list[tuple[float, float]]
    mistakes: list[Mistake]
    shares: dict[str, Share] = {}


class _Recorder:
    """A sink that keeps each document and the time at which it arrived."""

    def __init__(self) -> None:
        self.stored: dict[int, tuple[Document, float]] = {}

    def unseen(self, documents: list[Document]) -> list[Document]:
        return documents

    def write(self, batch: Batch) -> Totals:
        self.stored |= {
            int(document.post.id): (document, time.perf_counter()) for document in batch.documents
        }
        totals: Totals = Counter({"stored": len(batch.documents), "dead_lettered": len(batch.dead_letters)})
        return totals + batch.settled


def evaluate(
    posts: Sequence[LabelledPost], settings: Settings, stages: StageLoader | None = None
) -> tuple[Evaluation, list[Outcome]]:
    """Every drug is watched, whatever the watchlist says. No database, key or alert is touched."""
    _name_concepts(posts, Concepts.load(settings))
    loaded = stages() if stages else load_stages(settings)
    recorder, read_at = _Recorder(), []

    def events() -> Iterator[Post]:
        for number, post in enumerate(posts):
            read_at.append(time.perf_counter())
            yield Post(id=str(number), text=post.text, drug=post.drug, condition=post.condition)

    drugs = DrugFilter(Path(os.devnull), models=settings.models)
    intake = Intake(drugs, Keys(os.urandom(32)))
    runner = Runner(settings.model_copy(update={"workers": 1}), intake, recorder, stages=lambda: loaded)
    totals = runner.run(events())
    seconds = time.perf_counter() - read_at[0]
    latencies = [1000 * (at - read_at[number]) for number, (_, at) in recorder.stored.items()] or [0.0]
    found = {number: document for number, (document, _) in recorder.stored.items()}
    outcomes = [
        Outcome(post, bool(document), document.reactions if document else [], document)
        for post, document in zip(posts, map(found.get, range(len(posts))), strict=True)
    ]
    return Evaluation(
        versions={name: version for stage in loaded.values() for name, version in stage.versions.items()},
        posts=len(posts),
        outcomes={str(outcome): count for outcome, count in totals.items()},
        scores={name: score(outcomes, name) for name in _measures_for(posts)},
        lost=losses(outcomes),
        attribution=attribution(outcomes),
        speed=Speed(round(len(posts) / seconds, 1), *np.percentile(latencies, [50, 95]).round(1).tolist()),
        curve=precision_recall_curve(outcomes),
        mistakes=worst_mistakes(outcomes),
        shares=shares(outcomes, drugs.finder.resolve),
    ), outcomes


def _measures_for(posts: Sequence[LabelledPost]) -> list[str]:
    """Those that the posts' labels can tell."""
    golds = [gold for post in posts for gold in post.reported]
    coded = golds and 2 * sum(bool(gold.acceptable) for gold in golds) >= len(golds)
    names = [name for name in MEASURES if coded or not name.startswith(("end", "concepts"))]
    in_full = all(post.signs is not None for post in posts)
    return [name for name in names if in_full or name not in CASE_MEASURES]


def _name_concepts(posts: Sequence[LabelledPost], concepts: Concepts) -> None:
    """Give an id to each gold concept that has only a name, and accept the twin that is answered for it."""
    for post in posts:
        for gold in post.reactions:
            if gold.concept and not gold.acceptable:
                gold.concept_id = concepts.find(gold.concept)
            gold.concept_ids = list(
                dict.fromkeys([*gold.concept_ids, *map(concepts.answered, gold.acceptable)])
            )
