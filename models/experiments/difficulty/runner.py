"""Runs the chosen experiments, and yields each table as it is ready."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ....config import UserError
from ...difficulty import Detector
from ...difficulty.training.resources import terminology
from .agreement import agreement
from .corpus import LANGUAGE_OF, Corpus, public_corpus, read_annotations
from .paper import Study
from .shipped import chunkers, french_medical, shipped
from .tables import Table

PARTS = ("shipped", "chunker", "agreement", "paper", "ablation", "annotators")


@dataclass(frozen=True)
class Plan:
    data: Path | None
    parts: Sequence[str] = PARTS
    folds: int = 10
    sample: int | None = None
    seed: int = 0
    models: Path | None = None

    def __post_init__(self) -> None:
        _check("part", self.parts, PARTS)


def on_public_data(plan: Plan, names: Sequence[str]) -> Iterator[tuple[str, Table]]:
    _check("corpus", names, list(LANGUAGE_OF))
    if plan.data is None:
        raise UserError("name the folder of corpora with --data or SIDESTREAM_DATA, or give --annotations")
    if "chunker" in plan.parts:
        for lang in sorted({LANGUAGE_OF[name] for name in names}):
            yield lang, chunkers(plan.data, lang, plan.models)
    for name in names:
        if "shipped" in plan.parts:
            yield name, shipped(plan.data, name, plan.folds, plan.seed, plan.models)
            if name == "cwi-fr":
                yield "listed-fr", french_medical(plan.folds, plan.seed, plan.models)
        detector = Detector(LANGUAGE_OF[name], models=plan.models)
        for table in _study(plan, public_corpus(plan.data, name, detector.chunker), detector):
            yield name, table


def on_annotations(plan: Plan, path: Path, lang: str) -> Iterator[tuple[str, Table]]:
    detector = Detector(lang, models=plan.models)
    for table in _study(plan, read_annotations(path, lang), detector):
        yield path.stem, table


def _study(plan: Plan, corpus: Corpus, detector: Detector) -> Iterator[Table]:
    if "agreement" in plan.parts and any(target.annotators > 1 for target in corpus.targets):
        yield agreement(corpus)
    if {"paper", "ablation", "annotators"}.isdisjoint(plan.parts):
        return
    study = Study(corpus, detector.words, plan.folds, plan.sample, plan.seed)
    if "paper" in plan.parts:
        yield study.comparison(terminology(plan.data)[0])
    if "ablation" in plan.parts:
        yield study.ablation()
    if "annotators" in plan.parts and corpus.marks:
        yield study.annotator_curve()


def _check(option: str, chosen: Sequence[str], known: Sequence[str]) -> None:
    for name in chosen:
        if name not in known:
            raise UserError(f"no --{option} {name!r}; choose from {', '.join(known)}")
