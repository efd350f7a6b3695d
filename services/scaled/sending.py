"""The side that writes to Kafka."""

import logging
from collections.abc import Iterable, Sequence

from ...config import Settings, UserError
from ...streams.drug_filter import DrugFilter
from ...streams.events import Event
from ...streams.identity import Keys, load_keys
from ...streams.intake import Intake
from ...streams.kafka.connection import brokers
from ...streams.kafka.producer import Producer
from ...streams.kafka.publisher import Publisher
from ...streams.kafka.topics import topic_names
from ...streams.messages import Batch
from ...streams.runner import Hook, stop_on_signals
from ...streams.sink import Unavailable
from ..store import Store, StoreSink, open_store
from ..store.database import key_path
from ..store.letters import retryable_documents

log = logging.getLogger(__name__)


def open_producer(settings: Settings, dataset: str = "", hooks: Sequence[Hook] = ()) -> Producer:
    brokers(settings)
    return Producer(
        settings,
        Intake(DrugFilter(settings.watchlist, models=settings.models), _keys(settings), dataset),
        hooks,
    )


def send(producer: Producer, events: Iterable[Event], *, live: bool = False) -> None:
    """Block until the events end, or until Ctrl-C or SIGTERM, which lose nothing that was read."""
    with stop_on_signals(producer.stop):
        producer.run(events, live=live)


def saved_cursor(settings: Settings, source: str) -> str | None:
    """A cursor follows its posts through Kafka, and the sink saves it. Raises Unavailable in an outage."""
    if "db" not in settings.model_fields_set:
        raise UserError("set SIDESTREAM_DB to the workers' database, which holds the collector's cursor")
    with open_store(settings) as store:
        return StoreSink(store, "collect").cursor(source)


def resend_letters(store: Store) -> int:
    """Send the retryable dead letters to the workers. One leaves in the transaction that stores its post."""
    sent = 0
    with Publisher(store.settings, topic_names(store.settings)[0]) as publisher:
        publisher.connect()
        for documents in retryable_documents(store):
            publisher.publish(Batch(documents=documents))
            sent += len(documents)
    return sent


def _keys(settings: Settings) -> Keys:
    """The workers' key. Under another, posts would be stored twice and erased ones would come back."""
    path = key_path(settings)
    if "db" not in settings.model_fields_set:
        if settings.key_file and path.exists():
            return load_keys(path)
        raise UserError(
            "set SIDESTREAM_DB to the workers' database, or SIDESTREAM_KEY_FILE to a copy of its key;"
            " `make up` writes both to .local/env"
        )
    try:
        with open_store(settings) as store:
            return store.keys
    except Unavailable as outage:
        if not path.exists():
            raise
        log.warning("%s; using the key in %s unchecked", outage, path)
        return load_keys(path)
