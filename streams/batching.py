"""Groups a stream of events into micro-batches."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from queue import Empty, Full, Queue
from threading import Event as Flag
from threading import Thread

from ..models import Document, Post
from .events import Event, Position
from .messages import Batch, Message, Outcome

# Bounds on a batch besides its number of posts: for memory, and so that totals move while little passes.
MAX_BATCH_CHARACTERS = 500_000
MAX_BATCH_INPUTS = 20_000

_QUEUED_EVENTS = 1024
_POLL_S = 0.05


def batches(
    events: Iterable[Event | None],
    intake: Callable[[Event], Message | Outcome],
    size: int,
    wait_s: float | None = None,
    clock: Callable[[], float] = time.monotonic,
) -> Iterator[tuple[Batch, float]]:
    """Yield each batch with the time at which it began: when it is full, at a Position, or after `wait_s`.

    None is not an event but a chance to look at the clock; see `with_ticks`.
    """
    batch, inputs, messages, characters, began = Batch(), 0, 0, 0, 0.0
    for event in events:
        if event is not None:
            if not inputs:
                began = clock()
            item = intake(event)
            batch.add(item)
            inputs += 1
            messages += not isinstance(item, str)
            if isinstance(item, Document):
                characters += len(item.post.text)
        if inputs and (
            messages >= size
            or inputs >= MAX_BATCH_INPUTS
            or characters >= MAX_BATCH_CHARACTERS
            or isinstance(event, Position)
            or (wait_s is not None and clock() - began >= wait_s)
        ):
            yield batch, began
            batch, inputs, messages, characters = Batch(), 0, 0, 0
    if inputs:
        yield batch, began


class Reading:
    """Events until `stop` is set. A source's error ends them quietly, so that its last batch is not lost."""

    def __init__(self, events: Iterable[Event], stop: Flag, *, live: bool) -> None:
        self._events = with_ticks(events, stop) if live else takewhile(lambda _: not stop.is_set(), events)
        self._error: Exception | None = None

    def __iter__(self) -> Iterator[Event | None]:
        try:
            yield from self._events
        except Exception as error:
            self._error = error

    def raise_error(self) -> None:
        if self._error:
            raise self._error


def with_ticks(events: Iterable[Event], stop: Flag) -> Iterator[Event | None]:
    """Read a source that blocks in a thread of its own, yielding None while it is silent.

    The source's errors are raised here. Once `stop` is set, what was already received is yielded.
    """
    queue: Queue[Event | BaseException] = Queue(_QUEUED_EVENTS)
    abandoned = Flag()

    def offer(item: Event | BaseException) -> bool:
        while not abandoned.is_set():
            try:
                queue.put(item, timeout=_POLL_S)
            except Full:
                continue
            return True
        return False

    def read() -> None:
        try:
            if all(map(offer, events)):
                offer(StopIteration())
        except BaseException as error:
            offer(error)

    Thread(target=read, name="source", daemon=True).start()
    try:
        while True:
            if stop.is_set():
                abandoned.set()
            try:
                item = queue.get(timeout=_POLL_S)
            except Empty:
                if abandoned.is_set():
                    return
                yield None
                continue
            if isinstance(item, StopIteration):
                return
            if isinstance(item, BaseException):
                raise item
            yield item
    finally:
        abandoned.set()


def paced(
    events: Iterable[Event],
    speed: float,
    clock: Callable[[], float] = time.monotonic,
    sleep: Callable[[float], object] = time.sleep,
) -> Iterator[Event]:
    """Keep the posts' original spacing, `speed` times faster. Undated and late posts do not wait."""
    start: tuple[float, float] | None = None
    for event in events:
        if isinstance(event, Post) and event.created_at:
            posted = event.created_at.timestamp()
            start = start or (posted, clock())
            sleep(max(0.0, (posted - start[0]) / speed - (clock() - start[1])))
        yield event
