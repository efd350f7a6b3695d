"""What a worker does with a batch of Kafka's records. It knows nothing of Faust."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

from ...config import UserError
from ...models import Document
from .. import metrics
from ..messages import Batch, Message, set_aside
from ..pipeline import Processed
from ..runner import take_results
from ..sink import SharingSink, wait_out
from .continuity import Continuity
from .wire import Record, decode, unreadable

T = TypeVar("T")


class Step:
    """Runs records through its stages, then into the sink if it has one, then on to the next topic."""

    def __init__(
        self,
        read: Callable[[list[Document]], Processed],
        sink: SharingSink | None,
        publish: Callable[[Batch], None],
        continuity: Continuity,
        stop: threading.Event,
    ) -> None:
        self._read = read
        self._sink = sink
        self._publish = publish
        self._continuity = continuity
        self._stop = stop

    def __call__(self, records: Sequence[Record]) -> None:
        """Block until every record is durable further on, and only then may their offsets be committed.

        An outage is waited out, and raises Unavailable only once `stop` is set.
        """
        gaps = self._patiently(partial(self._continuity.check, records))
        if self._failure_of([*map(decode, records), *gaps]):
            self._deliver(gaps)
            for record in records:
                self._deliver_alone(record)
        waited_s = time.time() - min(record.timestamp for record in records)
        metrics.DELAY_SECONDS.observe(max(0.0, waited_s))

    def _deliver_alone(self, record: Record) -> None:
        if not (failure := self._failure_of([decode(record)])):
            return
        message, reason = decode(record), f"the worker failed on it with {failure}"
        # The letter that can be retried repeats some of the post's fields, and so may fail as it did.
        if not isinstance(message, Document) or self._failure_of([set_aside(message, record.topic, reason)]):
            self._deliver([unreadable(record, reason)])

    def _failure_of(self, messages: Iterable[Message]) -> str | None:
        """Deliver the messages, or name an error that one of them may have caused."""
        try:
            self._deliver(messages)
        except (UserError, MemoryError):
            raise
        except Exception as error:
            return type(error).__name__  # its message may quote a post
        return None

    def _deliver(self, messages: Iterable[Message]) -> None:
        batch = Batch()
        for message in messages:
            batch.add(message)
        # Stored posts are not left out here: if the worker died after storing one, it is yet to be published.
        if batch.documents:
            processed = self._read(batch.documents)
            metrics.record_stages(processed.seconds)
            take_results(batch, processed)
        if self._sink is None:
            self._patiently(partial(self._publish, batch))
            metrics.record_batch(Batch(), Counter())
            return
        with metrics.STAGE_SECONDS.labels("sink").time():
            totals = self._patiently(partial(self._sink.write, batch))
        metrics.record_batch(batch, totals)
        kept = self._patiently(partial(self._sink.shareable, batch.documents))
        results = Batch(documents=kept, removals=batch.removals, visibilities=batch.visibilities)
        self._patiently(partial(self._publish, results))

    def _patiently(self, action: Callable[[], T]) -> T:
        return wait_out(action, self._stop)
