"""The embedded runner: events through intake and the stages into a sink, by direct calls."""

import signal
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Protocol, TypeVar

from ..config import Settings
from ..models import Document
from . import metrics
from .batching import Reading, batches
from .events import Event
from .messages import Batch, Message, Outcome, Totals, set_aside
from .pipeline import Processed, StageLoader, load_stages
from .pool import StagePool, usable_cores
from .sink import Sink, wait_out

T = TypeVar("T")


class Hook(Protocol):
    def __call__(self, batch: Batch, *, final: bool) -> None:
        """Called once a batch is durable, and with an empty `final` batch when the run ends.

        The run waits for it, so a slow job should keep its own interval.
        """


def drop_stored(batch: Batch, sink: Sink) -> None:
    """Count what the sink already has as duplicates, which spares the models."""
    # A live post may have been deleted and made again, and its deletion may not be written yet.
    unseen = sink.unseen([document for document in batch.documents if not document.post.arrived_at])
    unseen += [document for document in batch.documents if document.post.arrived_at]
    batch.settled["duplicate"] += len(batch.documents) - len(unseen)
    batch.documents = unseen


def take_results(batch: Batch, processed: Processed) -> None:
    """Replace a batch's documents with the stages' results. Failures become dead letters."""
    batch.documents = []
    for result in processed.results:
        if isinstance(result, Document):
            batch.documents.append(result)
        else:
            batch.dead_letters.append(set_aside(result.document, result.stage, result.reason))


class Runner:
    """Runs one stream. `totals` covers exactly the batches that are durable, however the run ends."""

    def __init__(
        self,
        settings: Settings,
        intake: Callable[[Event], Message | Outcome],
        sink: Sink,
        *,
        stages: StageLoader | None = None,
        hooks: Sequence[Hook] = (),
    ) -> None:
        self._settings = settings
        self._intake = intake
        self._sink = sink
        self._load = stages or partial(load_stages, settings)
        self._hooks = hooks
        self.totals: Totals = Counter()
        self.stop = threading.Event()
        """Set it to end the run once what has been read is stored."""

    def run(self, events: Iterable[Event], *, live: bool = False) -> Totals:
        """Block until the events end or `stop` is set. A source's error is raised after storing what it gave.

        A live run writes within `batch_wait_s`, keeps the models in this process, and waits out a
        database outage. Any other run raises Unavailable, and can simply be run again.
        """
        pool = StagePool(self._load, 1 if live else self._settings.workers or usable_cores())
        reading = Reading(events, self.stop, live=live)
        with closing(pool.map(self._jobs(reading, live))) as results:
            for (batch, began), processed in results:
                take_results(batch, processed)
                with metrics.STAGE_SECONDS.labels("sink").time():
                    totals = self._attempt(partial(self._sink.write, batch), live)
                self.totals.update(totals)
                metrics.record_batch(batch, totals)
                metrics.DELAY_SECONDS.observe(time.monotonic() - began)
                self._call_hooks(batch, live, final=False)
        self._call_hooks(Batch(), live, final=True)
        reading.raise_error()
        return self.totals

    def _jobs(self, reading: Reading, live: bool) -> Iterator[tuple[tuple[Batch, float], list[Document]]]:
        wait_s = self._settings.batch_wait_s if live else None
        for batch, began in batches(reading, self._intake, self._settings.batch_size, wait_s):
            self._attempt(partial(drop_stored, batch, self._sink), live)
            yield (batch, began), batch.documents

    def _call_hooks(self, batch: Batch, live: bool, *, final: bool) -> None:
        for hook in self._hooks:
            self._attempt(partial(hook, batch, final=final), live)

    def _attempt(self, action: Callable[[], T], live: bool) -> T:
        return wait_out(action, self.stop) if live else action()


@contextmanager
def stop_on_signals(stop: threading.Event) -> Iterator[None]:
    """Make the first Ctrl-C or SIGTERM set `stop`, and a second one raise KeyboardInterrupt."""

    def handle(_number: int, _frame: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
