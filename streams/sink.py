"""What a runner needs of a database, and how it waits for one that is away."""

import logging
from collections.abc import Callable
from threading import Event
from typing import Protocol, TypeVar

from ..config import UserError
from ..models import Document
from . import metrics
from .messages import Batch, Totals

log = logging.getLogger(__name__)
T = TypeVar("T")

FIRST_WAIT_S = 0.25
LONGEST_WAIT_S = 10.0


class Unavailable(UserError):
    """The database or the broker is away. No record is at fault: wait, then send the same batch again."""


class Sink(Protocol):
    """Both methods block, and raise Unavailable in an outage."""

    def unseen(self, documents: list[Document]) -> list[Document]:
        """Leave out the revisions that are stored already. It saves model time; `write` checks again."""

    def write(self, batch: Batch) -> Totals:
        """Make all of the batch durable, or none. Writing it twice changes nothing more.

        A document that the database refuses becomes a dead letter. The totals include `batch.settled`.
        """


class SharingSink(Sink, Protocol):
    """A sink whose posts go on to other programs."""

    def shareable(self, documents: list[Document]) -> list[Document]:
        """Those that are stored, and neither withheld nor hidden, each under the key that it is stored by."""


def wait_out(action: Callable[[], T], stop: Event) -> T:
    """Repeat `action` with back-off while it raises Unavailable. Once `stop` is set, let it raise."""
    wait_s = FIRST_WAIT_S
    while True:
        try:
            return action()
        except Unavailable as outage:
            metrics.OUTAGES.inc()
            log.warning("%s; trying again in %g s", outage, wait_s)
            if stop.wait(wait_s):
                raise
            wait_s = min(2 * wait_s, LONGEST_WAIT_S)
