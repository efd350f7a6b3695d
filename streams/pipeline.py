"""Runs documents through the stages, so that a post which breaks a model takes no other with it."""

import time
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from ..config import Settings, UserError
from ..models import Document
from .stages import STAGE_NAMES, Stage, StageName, load_stage

StageLoader = Callable[[], Mapping[str, Stage]]
"""Loads the stages, in order. It must pickle, because each worker process calls it."""


class Failure(Struct, tag="failure"):
    """A document on which a stage fails even when it is alone."""

    document: Document
    stage: str
    reason: str


class Processed(Struct):
    results: list[Document | Failure] = []
    """One for each document, in order."""
    seconds: dict[str, float] = {}
    """The time taken by each stage."""


def load_stages(settings: Settings, names: Sequence[StageName] = STAGE_NAMES) -> dict[str, Stage]:
    return {name: load_stage(name, settings) for name in names}


def process(stages: Mapping[str, Stage], documents: list[Document]) -> Processed:
    """Run the stages in order. UserError and MemoryError are no post's fault, and are raised."""
    processed = Processed(list(documents))
    for name, stage in stages.items():
        started = time.perf_counter()
        sound = [result for result in processed.results if isinstance(result, Document)]
        outputs = iter(_isolating(name, stage, sound))
        processed.results = [next(outputs) if isinstance(r, Document) else r for r in processed.results]
        processed.seconds[name] = time.perf_counter() - started
    return processed


def _isolating(name: str, stage: Stage, documents: list[Document]) -> Sequence[Document | Failure]:
    if not documents:
        return []
    try:
        return stage(documents)
    except (UserError, MemoryError):
        raise
    except Exception as error:
        if len(documents) == 1:
            # Only the type: an error's message may quote the post, and reasons are logged.
            return [Failure(documents[0], name, f"the {name} stage failed with {type(error).__name__}")]
    half = len(documents) // 2
    return [*_isolating(name, stage, documents[:half]), *_isolating(name, stage, documents[half:])]
