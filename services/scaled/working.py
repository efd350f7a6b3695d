"""The side that reads from Kafka."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial

from msgspec.structs import replace
from prometheus_client import REGISTRY
from sqlalchemy import exc, func, select

from ...config import Settings, UserError
from ...streams.events import Gap
from ...streams.kafka.continuity import EXPIRED
from ...streams.kafka.topics import Route, retention
from ...streams.kafka.worker import Chore, work
from ...streams.messages import Batch, Totals
from ...streams.sink import wait_out
from ..signals.collector import AlertCollector
from ..signals.monitor import Monitor
from ..store import Store, StoreSink, open_store
from ..store.retention import RetentionJob
from ..store.tables import posts, sources
from ..store.withheld import expire_withheld


class WorkerSink(StoreSink):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "worker")

    def write(self, batch: Batch) -> Totals:
        try:
            gaps = [each for gap in batch.gaps for each in self._spread(gap)]
            return super().write(replace(batch, gaps=gaps))
        except exc.DBAPIError as error:
            # The store names an outage and a refused value. Anything else must not dead-letter the stream.
            raise UserError(f"{self._store.name} failed with {type(error.orig).__name__}") from None

    def _spread(self, gap: Gap) -> Iterator[Gap]:
        """What expired is gone, so its gap goes to every live source, from the last post stored before it."""
        if gap.source != EXPIRED:
            yield gap
            return
        with self._store.read() as connection:
            names = connection.scalars(select(sources.c.source)).all()
            latest = select(func.max(posts.c.stored_at)).where(
                ~posts.c.expired, posts.c.stored_at < gap.ended_at
            )
            since = connection.scalar(latest) or gap.ended_at - retention(self._store.settings)
        for name in {EXPIRED, *names}:
            yield replace(gap, source=name, started_at=min(gap.started_at, since))


def run_worker(settings: Settings, route: Route, stop: threading.Event) -> None:
    """Block until `stop` is set. Only a worker that runs the sink needs the database and its key."""
    if not route.stores:
        work(settings, route, None, stop)
        return
    if "db" not in settings.model_fields_set:
        # It would take its share of the posts into a new SQLite file, and commit them.
        raise UserError("set SIDESTREAM_DB to the workers' database; `make up` writes it to .local/env")
    store = wait_out(partial(open_store, settings), stop)
    sink = wait_out(partial(WorkerSink, store), stop)
    REGISTRY.register(AlertCollector(store))
    with ExitStack() as running:
        wait_out(partial(running.enter_context, Monitor(store)), stop)
        chores: list[Chore] = [
            (RetentionJob(store), 1),
            (lambda: expire_withheld(store, datetime.now(UTC)), 3600),
        ]
        work(settings, route, sink, stop, chores)
        sink.finish()
