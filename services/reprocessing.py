"""Running stored posts through newer models."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial

from msgspec import Struct
from sqlalchemy import func, select

from ..models import Document, Post
from ..streams.drug_filter import DrugFilter
from ..streams.pipeline import StageLoader, load_stages
from ..streams.pool import StagePool, usable_cores
from .review import audit
from .signals.job import detect
from .store import Store
from .store.documents import load_documents, rewrite_results
from .store.engines import lock_posts
from .store.rows import model_set_id
from .store.tables import posts


class Reprocessed(Struct):
    posts: int = 0
    failed: int = 0
    """A stage failed on these. They keep their earlier results."""
    without_text: int = 0
    """Read by older models, but expired or withheld. They keep their earlier results too."""
    versions: dict[str, str] = {}


def reprocess(
    store: Store,
    actor: str,
    *,
    everything: bool = False,
    stages: StageLoader | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Reprocessed:
    """Read again the posts that other models read, or `everything`. Reviewers' decisions are kept.

    Each batch is a transaction, so a run that was stopped resumes where it was.
    """
    settings = store.settings
    drugs = DrugFilter(settings.watchlist, models=settings.models)
    pool = StagePool(stages or partial(load_stages, settings), settings.workers or usable_cores())
    (probe,) = pool.process([drugs.read(Post(id="", text="aspirin"))]).results
    result = Reprocessed(versions=probe.versions if isinstance(probe, Document) else {})
    stale = posts.c.model_set != ("" if everything else model_set_id(result.versions))
    readable = stale & posts.c.text.is_not(None)
    with store.read() as connection:
        total = connection.execute(select(func.count()).where(readable)).scalar_one()
        result.without_text = connection.execute(select(func.count()).where(stale)).scalar_one() - total

    def jobs() -> Iterator[tuple[None, list[Document]]]:
        page = select(posts.c.key).where(readable).order_by(posts.c.key).limit(settings.batch_size)
        last = ""
        while True:
            with store.read() as connection:
                keys = connection.scalars(page.where(posts.c.key > last)).all()
                stored = load_documents(connection, keys)
            if not keys:
                return
            last = keys[-1]
            yield None, [_unread(drugs, document) for document in stored]

    try:
        for _, processed in pool.map(jobs()):
            documents = [document for document in processed.results if isinstance(document, Document)]
            with store.write() as connection:
                lock_posts(connection, [document.key for document in documents])
                rewrite_results(connection, documents, datetime.now(UTC))
            result.posts += len(documents)
            result.failed += len(processed.results) - len(documents)
            if progress:
                progress(result.posts + result.failed, total)
    finally:
        if result.posts:
            with store.write() as connection:
                audit.record(connection, actor, "reprocess", after={"posts": result.posts, **result.versions})
    detect(store)
    return result


def _unread(drugs: DrugFilter, stored: Document) -> Document:
    document = drugs.read(stored.post)
    document.key, document.dataset = stored.key, stored.dataset
    return document
