"""Chooses the jobs, puts the most telling first, and runs those that have no result yet."""

import math
import time
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from ....config import UserError
from .datasets import FOLDS, canonical, has_names, load_fold
from .results import Job, Result
from .systems import System, Tier

SECONDARY_FOLDS = 3


def select(systems: Sequence[System], wanted: Sequence[str], skipped: Sequence[str]) -> list[System]:
    """The systems that match a `wanted` pattern (all, without any) and no `skipped` one."""

    def matching(patterns: Sequence[str]) -> set[str]:
        names = set()
        for pattern in patterns:
            found = {system.name for system in systems if fnmatchcase(system.name, pattern)}
            if not found:
                known = ", ".join(system.name for system in systems)
                raise UserError(f"no system matches {pattern!r}; choose from {known}")
            names |= found
        return names

    chosen = matching(wanted or ["*"]) - matching(skipped)
    return [system for system in systems if system.name in chosen]


def plan(systems: Sequence[System], datasets: Sequence[str], folds: int | None = None) -> list[Job]:
    """The jobs by tier, and within a tier a fold at a time.

    A run cut short therefore leaves the fullest table it could. `folds` replaces both defaults.
    """
    for dataset in datasets:
        if dataset not in FOLDS:
            raise UserError(f"unknown dataset {dataset!r}; choose from {', '.join(FOLDS)}")
    most = max(FOLDS.values())
    return [
        Job(dataset, system.name, fold)
        for tier in Tier
        for fold in range(folds or (SECONDARY_FOLDS if tier is Tier.SECONDARY else most))
        for dataset in datasets or FOLDS
        for system in systems
        if system.tier is tier and fold < FOLDS[dataset] and (has_names(dataset) or not system.needs_names)
    ]


def evaluate(job: Job, system: System, data: Path) -> Result:
    """Fit the system on one fold and score it on that fold's test phrases."""
    task, test = load_fold(data, job.dataset, job.fold)
    started = time.process_time()
    predict, curve = system.fit(task)
    phrases = list(dict.fromkeys(phrase for phrase, _ in test))
    answers = dict(zip(phrases, predict(phrases), strict=True))
    known = {canonical(phrase) for phrase, _ in task.train}
    seen: list[bool] = []
    unseen: list[bool] = []
    for phrase, concept in test:
        (seen if canonical(phrase) in known else unseen).append(answers[phrase] == concept)
    return Result(
        job.dataset,
        job.system,
        job.fold,
        seen=len(seen),
        seen_correct=sum(seen),
        unseen=len(unseen),
        unseen_correct=sum(unseen),
        cpu_s=round(time.process_time() - started, 1),
        curve=curve,
    )


def run(
    jobs: Sequence[Job], systems: Sequence[System], data: Path, folder: Path, budget_s: float = math.inf
) -> Iterator[Result]:
    """Save and yield each missing result. No job starts after `budget_s` of CPU time."""
    by_name = {system.name: system for system in systems}
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"cannot keep results in {folder}: {error.strerror}") from None
    deadline = time.process_time() + budget_s
    for job in jobs:
        if time.process_time() >= deadline:
            return
        if not job.path(folder).exists():
            result = evaluate(job, by_name[job.system], data)
            result.save(folder)
            yield result
