"""Reading the dead letters, and giving them another try."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec
from sqlalchemy import Connection, select

from ...models import Document
from ...streams.messages import Batch, Totals
from ...streams.pool import StagePool
from ...streams.runner import take_results
from .database import Store
from .reports import stream
from .sink import StoreSink
from .tables import dead_letters


def list_letters(connection: Connection, limit: int | None, *, raw: bool) -> Iterator[dict[str, Any]]:
    """The newest first. `raw` adds the records themselves, which hold people's words."""
    letter = dead_letters.c
    columns = letter["id", "stored_at", "origin", "line", "post_id", "reason", "retryable"]
    query = select(*columns, letter.raw) if raw else select(*columns)
    return stream(
        connection, query.order_by(letter.stored_at.desc(), letter.origin, letter.line).limit(limit)
    )


def retry_letters(store: Store, pool: StagePool) -> Totals:
    """Run the retryable letters through the stages. One leaves in the transaction that stores its post."""
    sink = StoreSink(store, "dead-letters retry")
    totals: Totals = Counter()
    for documents in retryable_documents(store):
        batch = Batch()
        take_results(batch, pool.process(documents))
        totals.update(sink.write(batch))
    sink.finish()
    return totals


def retryable_documents(store: Store) -> Iterator[list[Document]]:
    """The posts of the retryable letters, a batch at a time. No connection is held between batches."""
    letter = dead_letters.c
    page = select(letter.id, letter.raw).where(letter.retryable).order_by(letter.id)
    last = ""
    while True:
        with store.read() as connection:
            rows = connection.execute(page.where(letter.id > last).limit(store.settings.batch_size)).all()
        if not rows:
            return
        last = rows[-1].id
        yield [msgspec.json.decode(row.raw, type=Document) for row in rows]
