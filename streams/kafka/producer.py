"""Events through intake into Kafka, for `replay --kafka` and `collect`."""

import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from ...config import Settings
from .. import metrics
from ..batching import Reading, batches
from ..events import Event
from ..messages import Batch, Message, Outcome
from ..runner import Hook
from ..sink import wait_out
from .publisher import Publisher
from .topics import topic_names

FATES = ("sent", "filtered", "skipped", "dead_lettered")
"""How an input ends here. Whether one that was sent is stored, a duplicate or erased is for the sink."""


class Producer:
    """Sends one stream. `totals` covers exactly what Kafka has acknowledged, however the run ends."""

    def __init__(
        self, settings: Settings, intake: Callable[[Event], Message | Outcome], hooks: Sequence[Hook] = ()
    ) -> None:
        self._settings = settings
        self._intake = intake
        self._hooks = hooks
        self.publisher = Publisher(settings, topic_names(settings)[0])
        self.totals: Counter[str] = Counter()
        self.stop = threading.Event()
        """Set it to end the run once what has been read is sent."""

    def run(self, events: Iterable[Event], *, live: bool = False) -> None:
        """Block until the events end or `stop` is set, waiting out any outage of the broker.

        A live run sends within `batch_wait_s`. A source's error is raised after sending what it gave.
        """
        wait_s = self._settings.batch_wait_s if live else None
        reading = Reading(events, self.stop, live=live)
        with self.publisher:
            for batch, _ in batches(reading, self._intake, self._settings.batch_size, wait_s):
                wait_out(partial(self.publisher.publish, batch), self.stop)
                self.totals.update(batch.settled)
                self.totals["sent"] += len(batch.documents) + len(batch.removals)
                self.totals["dead_lettered"] += len(batch.dead_letters)
                metrics.record_batch(batch, batch.settled)
                for hook in self._hooks:
                    hook(batch, final=False)
        for hook in self._hooks:
            hook(Batch(), final=True)
        reading.raise_error()
