"""A worker process: one route's step under Faust, with a watch on its topic's backlog."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial

from ...config import Settings, UserError
from .. import metrics
from ..pipeline import load_stages, process
from ..sink import SharingSink, wait_out
from .admin import read_backlogs, read_spans
from .consumer import consume
from .continuity import Continuity
from .isolation import StageProcess
from .publisher import Publisher
from .step import Step
from .topics import SEGMENTS, Route, retention

log = logging.getLogger(__name__)

WATCH_EVERY_S = 10
WARN_EVERY_S = 300

Chore = tuple[Callable[[], object], float]
"""A job, and the seconds between its calls."""


def work(
    settings: Settings,
    route: Route,
    sink: SharingSink | None,
    stop: threading.Event,
    chores: Sequence[Chore] = (),
) -> None:
    """Block until `stop` is set. Chores run in threads of their own, and their failures are only logged.

    Afterwards the process must end without clean-up; see `consume`, whose errors this raises.
    """
    publisher = Publisher(settings, route.writes)
    wait_out(publisher.connect, stop)
    read = (
        StageProcess(partial(load_stages, settings, route.stages)) if route.stages else partial(process, {})
    )
    continuity = Continuity(partial(read_spans, settings, route.reads), retention(settings) / SEGMENTS)
    step = Step(read, sink, publisher.publish, continuity, stop)
    for job, every_s in [(BacklogWatch(settings, route.reads), WATCH_EVERY_S), *chores]:
        threading.Thread(target=_repeat, args=(job, every_s, stop), daemon=True).start()
    log.info("reading %s", route.reads)
    consume(settings, route.reads, step, stop)


class BacklogWatch:
    """Keeps a topic's gauges current, and warns before unread posts expire."""

    def __init__(self, settings: Settings, topic: str) -> None:
        self._settings = settings
        self._topic = topic
        self._warn_at = time.monotonic()

    def __call__(self) -> None:
        for backlog in read_backlogs(self._settings, [self._topic]):
            metrics.KAFKA_LAG.labels(backlog.topic).set(backlog.lag)
            metrics.KAFKA_AT_RISK.labels(backlog.topic).set(backlog.at_risk)
            if (backlog.at_risk or backlog.expired) and time.monotonic() >= self._warn_at:
                log.warning("%s; add workers, or raise kafka_retention_days", backlog.problems()[0])
                self._warn_at = time.monotonic() + WARN_EVERY_S


def _repeat(job: Callable[[], object], every_s: float, stop: threading.Event) -> None:
    wait_s = 0.0
    while not stop.wait(wait_s):
        try:
            job()
        except Exception as error:
            # Any other error's message may quote a post.
            log.warning(
                "%s", error if isinstance(error, UserError) else f"a job failed: {type(error).__name__}"
            )
            wait_s = WATCH_EVERY_S
        else:
            wait_s = every_s
