"""The Faust application. Its shape avoids the ways in which Faust's ordinary batching loses messages."""

import asyncio
import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import faust

from ...config import Settings
from .admin import MAX_REQUEST_BYTES
from .connection import brokers, login, tls_context
from .topics import group_of
from .wire import Record

SESSION_TIMEOUT_S = 8
"""A killed worker's partitions move after this, a heartbeat and a rebalance."""
STOP_TIMEOUT_S = 25
_POLL_S = 0.1


class Disconnected(Exception):
    """Faust gave up on the broker. No record is at fault."""


def consume(
    settings: Settings, topic: str, handle: Callable[[Sequence[Record]], None], stop: threading.Event
) -> None:
    """Give batches to `handle` until `stop` is set, committing each only after it has returned.

    Raises what `handle` raises, or Disconnected. Faust is then abandoned where it stands, because its
    own clean-up can commit the failed batch. So the caller must end the process, and without clean-up.
    """
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    failure: asyncio.Future[None] = loop.create_future()
    # Off the loop, so that Faust goes on fetching, committing and rebalancing during a slow batch.
    executor = ThreadPoolExecutor(1, "step")

    async def agent(stream: Any) -> None:
        _deliver_directly(stream)
        # `take` acknowledges a batch that raised; so does `noack_take`, unless `noack` comes first.
        async for events in stream.noack().noack_take(settings.batch_size, within=settings.batch_wait_s):
            try:
                await loop.run_in_executor(executor, handle, [_record(event.message) for event in events])
                for event in events:
                    await stream.ack(event)
            except Exception as error:
                failure.set_exception(error)
                await loop.create_future()  # for ever: Faust would restart the agent past this batch

    async def run(app: Any) -> None:
        starting = asyncio.ensure_future(app.start())
        while not (stop.is_set() or failure.done()):
            if crash := app.crash_reason or (starting.done() and starting.exception()):
                raise Disconnected(f"the connection to Kafka ended with {type(crash).__name__}")
            await asyncio.sleep(_POLL_S)
        if not failure.done():
            # This finishes the batch, commits and leaves the group. Without a broker it would never return.
            stopping = asyncio.ensure_future(app.stop())
            await asyncio.wait([stopping, failure], timeout=STOP_TIMEOUT_S, return_when="FIRST_COMPLETED")
        if failure.done():
            failure.result()

    app = _application(settings, topic, loop)
    # Raw, because one message that Faust's own codec cannot read hangs the stream without a word.
    app.agent(app.topic(topic, key_serializer="raw", value_serializer="raw"), name="step")(agent)
    loop.run_until_complete(run(app))


def _deliver_directly(stream: Any) -> None:
    """Faust starts four tasks for each message, in case its queue blocks. They are needed only if it will."""
    app, queue = stream.app, stream.channel.queue
    racing = app.consumer.wait_first

    async def wait_first(*waits: Any, **options: Any) -> Any:
        # Only a delivery races two waits. Faust's others, as during a rebalance, come through here too.
        if len(waits) != 2 or options or queue.full() or not app.flow_control.is_active():
            return await racing(*waits, **options)
        delivery, suspension = waits
        suspension.close()
        return await delivery

    app.consumer.wait_first = wait_first
    app.sensors.remove(app.monitor)  # its figures for each message, which nothing reads


def _application(settings: Settings, topic: str, loop: asyncio.AbstractEventLoop) -> Any:
    return faust.App(
        group_of(topic),
        loop=loop,
        broker=[f"kafka://{address}" for address in brokers(settings)],
        broker_credentials=_credentials(settings),
        broker_client_id="sidestream",
        broker_session_timeout=SESSION_TIMEOUT_S,
        broker_heartbeat_interval=1,
        broker_request_timeout=30,
        broker_commit_interval=1,
        broker_max_poll_records=settings.batch_size,
        consumer_max_fetch_size=MAX_REQUEST_BYTES // 16,  # a larger message still comes, alone
        stream_buffer_maxsize=4 * settings.batch_size,
        # It keeps no state, serves no page and creates no topic.
        store="memory://",
        datadir=tempfile.gettempdir(),
        tabledir=tempfile.gettempdir(),
        table_standby_replicas=0,
        web_enabled=False,
        topic_allow_declare=False,
        topic_disable_leader=True,
    )


def _credentials(settings: Settings) -> Any:
    context, user = tls_context(settings), login(settings)
    if user:
        # Given anywhere but inside the credentials, the context is ignored and the password goes in clear.
        return faust.SASLCredentials(
            username=user[0], password=user[1], mechanism=settings.kafka_sasl, ssl_context=context
        )
    return faust.SSLCredentials(context) if context else None


def _record(message: Any) -> Record:
    return Record(
        message.topic, message.partition, message.offset, message.key, message.value, message.timestamp
    )
