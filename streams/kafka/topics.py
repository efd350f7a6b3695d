"""The topics, and the stretch of the pipeline that a worker runs between two of them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from ...config import Settings, UserError
from ..stages import STAGE_NAMES, StageName

STEPS = (*STAGE_NAMES, "sink")
TOPICS = ("posts", "tagged", "coded", "rated", "results")
"""Each step reads the topic at its own place in this list, and writes the next."""

SEGMENTS = 8
"""Kafka deletes only whole, closed segments, so a message outlives the retention by up to one of these."""


def topic_names(settings: Settings) -> list[str]:
    return [f"{settings.kafka_prefix}.{topic}" for topic in TOPICS]


def group_of(topic: str) -> str:
    """Named after the topic, so that a post is read once however the steps are split among workers."""
    return f"{topic}.workers"


def retention(settings: Settings) -> timedelta:
    return timedelta(days=settings.kafka_retention_days)


@dataclass(frozen=True)
class Route:
    reads: str
    stages: tuple[StageName, ...]
    stores: bool
    writes: str


def route(settings: Settings, steps: Collection[str] = ()) -> Route:
    """The route through some neighbouring steps, or through all. Raises UserError for any other choice."""
    for step in steps:
        if step not in STEPS:
            raise UserError(f"there is no stage {step!r}; choose from {', '.join(STEPS)}")
    places = sorted({STEPS.index(step) for step in steps or STEPS})
    first, end = places[0], places[-1] + 1
    if len(places) != end - first:
        raise UserError(f"a worker's stages must follow one another in the order {', '.join(STEPS)}")
    names = topic_names(settings)
    return Route(names[first], STAGE_NAMES[first:end], end == len(STEPS), names[end])
