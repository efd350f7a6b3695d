"""Sends batches to a topic: acknowledged by every replica, idempotent, compressed and keyed by post."""

from collections.abc import Sequence
from typing import Any, Self

from kafka import KafkaProducer

from ...config import Settings
from ..messages import Batch, Message
from .admin import MAX_REQUEST_BYTES, ensure_topics
from .connection import client_options, plain_errors
from .wire import encode

DELIVERY_TIMEOUT_S = 15


class Publisher:
    """For one thread. It connects, and creates the topics, on first use and again after a failure."""

    def __init__(self, settings: Settings, topic: str) -> None:
        self._settings = settings
        self._topic = topic
        self._producer: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def connect(self) -> None:
        """Raises Unavailable if the broker is away, and UserError if it refuses these settings."""
        if self._producer is None:
            ensure_topics(self._settings)
            with plain_errors(self._settings):
                self._producer = KafkaProducer(
                    **client_options(self._settings),
                    acks="all",
                    enable_idempotence=True,
                    compression_type="gzip",  # the one codec that both clients have without another library
                    batch_size=2**18,
                    linger_ms=1000,  # `publish` flushes
                    max_request_size=MAX_REQUEST_BYTES,
                    delivery_timeout_ms=DELIVERY_TIMEOUT_S * 1000,
                    max_block_ms=DELIVERY_TIMEOUT_S * 1000,
                    allow_auto_create_topics=False,
                    metrics_enabled=False,
                )

    def publish(self, batch: Batch) -> None:
        """Block until Kafka has acknowledged it all. After Unavailable, publish the same batch again."""
        # Removals lead, so that a post which is already deleted is never stored or passed on for a moment.
        self._send([*batch.removals, *batch.visibilities, *batch.documents, *batch.dead_letters, *batch.gaps])
        # A cursor leaves only now: it may be saved at once, and must not pass a post that was never sent.
        self._send(batch.positions)

    def close(self) -> None:
        if self._producer is not None:
            producer, self._producer = self._producer, None
            producer.close(timeout=1)

    def _send(self, messages: Sequence[Message]) -> None:
        if not messages:
            return
        self.connect()
        try:
            with plain_errors(self._settings):
                sent = [self._producer.send(self._topic, value, key) for key, value in map(encode, messages)]
                self._producer.flush(timeout=DELIVERY_TIMEOUT_S)
                for delivery in sent:  # flushing does not report a failed delivery
                    delivery.get(timeout=DELIVERY_TIMEOUT_S)
        except BaseException:
            self.close()
            raise
