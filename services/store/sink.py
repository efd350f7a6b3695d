"""Makes batches durable: each in one transaction, with its cursors, gaps and totals."""

import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

from msgspec.structs import asdict, replace
from sqlalchemy import Connection, Row, delete, select, update

from ...config import UserError
from ...models import Document
from ...streams.identity import Keys
from ...streams.messages import (
    OUTCOMES,
    Batch,
    DeadLetter,
    Removal,
    Totals,
    revision_id,
    revision_of,
    set_aside,
)
from .database import Refused, Store
from .documents import hidden_among, insert_documents, read_rows, refresh_rows, rewrite_results
from .engines import among, lock_posts, upsert
from .erasure import (
    DEMO,
    apply_removals,
    clear_demo,
    has_demo_posts,
    has_real_posts,
    is_newer,
    read_tombstones,
)
from .hiding import apply_visibilities
from .namesakes import may_share_id, second_key, true_keys, true_removals
from .progress import save_progress
from .tables import dead_letters, namesakes, posts, runs, sources, tombstones


class StoreSink:
    """The sink of one run, for one thread. Any number of them may write to a database at once.

    Raises UserError at once if the pseudonym key is not the database's.
    """

    def __init__(
        self,
        store: Store,
        command: str,
        dataset: str = "",
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        self._store = store
        self._keys = store.keys
        self._clock = clock
        self._run = {"id": uuid.uuid4().hex, "command": command, "dataset": dataset, "started_at": clock()}
        self._totals: Totals = Counter()
        self._needs_scrub = False

    def cursor(self, source: str) -> str | None:
        """Where a live source is to resume."""
        with self._store.read() as connection:
            cursor: str | None = connection.scalar(select(sources.c.cursor).where(sources.c.source == source))
        return cursor

    def unseen(self, documents: list[Document]) -> list[Document]:
        if not documents:
            return []
        with self._store.read() as connection:
            keys = true_keys(connection, documents, self._keys)
            stored = _stored(connection, keys)
        return [
            document
            for document, key in zip(documents, keys, strict=True)
            if (row := stored.get(key)) is None
            or is_newer(document.post.revised_at, row.revised_at)
            or row.dataset == DEMO != document.dataset
            or _adds_trust(document, row)
        ]

    def shareable(self, documents: list[Document]) -> list[Document]:
        if not documents:
            return []
        with self._store.read() as connection:
            keys = true_keys(connection, documents, self._keys)
            stored = _stored(connection, keys)
            hidden = hidden_among(connection, {document.post.author for document in documents})
        return [
            replace(document, key=key)
            for document, key in zip(documents, keys, strict=True)
            if key in stored
            and not is_newer(document.post.revised_at, stored[key].revised_at)
            and not (document.post.withheld or document.post.author in hidden)
        ]

    def write(self, batch: Batch) -> Totals:
        try:
            totals = self._commit(batch)
        except Refused:
            totals = self._commit(self._without_refused(batch))
        self._totals.update(totals)
        self._scrub()
        return totals

    def finish(self, ended: str = "finished") -> None:
        """Record how the run ended: `finished`, `interrupted` or `failed`."""
        with self._store.write() as connection:
            connection.execute(update(runs).where(runs.c.id == self._run["id"]).values(ended=ended))
        self._scrub()

    def _scrub(self) -> None:
        self._needs_scrub = self._needs_scrub and not self._store.scrub()

    def _commit(self, batch: Batch) -> Totals:
        with self._store.write() as connection:
            return self._apply(connection, batch)

    def _without_refused(self, batch: Batch) -> Batch:
        """Try each document alone, keeping nothing, and set aside those that the database refuses."""
        sound = replace(batch, documents=[], dead_letters=list(batch.dead_letters))
        for document in batch.documents:
            try:
                with self._store.write() as connection:
                    self._apply(connection, Batch(documents=[document]))
                    connection.rollback()
            except Refused as error:
                sound.add(set_aside(document, "sink", f"the database refused it with {error}"))
            else:
                sound.add(document)
        return sound

    def _apply(self, connection: Connection, batch: Batch) -> Totals:
        now = self._clock()
        totals = Counter(batch.settled)
        totals.update("filtered" if removal.reason == "edited" else "erased" for removal in batch.removals)
        accounts = [Removal(key=r.or_author, kind="author") for r in batch.removals if r.or_author]
        batch = replace(batch, removals=[*batch.removals, *accounts])
        _lock(connection, batch, self._keys)

        # Removals come first, so that the documents meet the tombstones of their own batch too.
        erased = apply_removals(connection, true_removals(connection, batch.removals), now)
        apply_visibilities(connection, batch.visibilities, now)
        keyed = list(zip(batch.documents, true_keys(connection, batch.documents, self._keys), strict=True))
        documents = [d if key == d.key else replace(d, key=key) for d, key in keyed]
        graves = read_tombstones(connection, _identities(documents, batch.dead_letters))
        documents = _unburied(connection, documents, graves, totals)
        stored = _stored(connection, [document.key for document in documents])
        newest = _newest(documents, stored)
        totals["stored"] += len(newest)
        totals["duplicate"] += len(documents) - len(newest)
        edited = [key for key in newest if key in stored]
        insert_documents(connection, list(newest.values()), self._keys, now, edited)
        shared_ids = [
            {"post_key": key, "first_key": d.key} for d, key in keyed if key != d.key and key in newest
        ]
        upsert(connection, namesakes, shared_ids)
        _trust(
            connection, [d for d in documents if d.key not in newest and _adds_trust(d, stored[d.key])], now
        )

        mended = among(connection, dead_letters.c.id, map(revision_id, batch.documents))  # they failed before
        connection.execute(delete(dead_letters).where(mended))
        letters = [letter for letter in batch.dead_letters if not _is_erased(letter, graves)]
        totals["dead_lettered"] += len(letters)
        totals["erased"] += len(batch.dead_letters) - len(letters)
        upsert(connection, dead_letters, [{**asdict(letter), "stored_at": now} for letter in letters])

        save_progress(connection, batch)
        run: dict[str, int] = {outcome: self._totals[outcome] + totals[outcome] for outcome in OUTCOMES}
        upsert(connection, runs, [{**self._run, **run, "last_batch_at": now}], [*OUTCOMES, "last_batch_at"])
        self._needs_scrub |= bool(erased.posts or erased.dead_letters or edited)
        return +totals


def _lock(connection: Connection, batch: Batch, digests: Keys) -> None:
    """Take the batch's locks, and keep the demo and real posts from ever sharing the database."""
    datasets = {document.dataset for document in batch.documents}
    ends_demo = bool(datasets - {DEMO}) and has_demo_posts(connection)
    by_author = batch.visibilities or any(removal.kind == "author" for removal in batch.removals)
    if ends_demo or DEMO in datasets or by_author:
        lock_posts(connection, None)
    else:
        keys = {document.key for document in batch.documents} | {removal.key for removal in batch.removals}
        keys |= {second_key(d, digests) for d in batch.documents if d.post.revised_at and may_share_id(d)}
        lock_posts(connection, keys | {letter.post_key for letter in batch.dead_letters if letter.post_key})
    if ends_demo:
        clear_demo(connection)
    if DEMO in datasets and has_real_posts(connection):
        raise UserError("this database holds real posts; give the demo another with --db")


def _identities(documents: list[Document], letters: list[DeadLetter]) -> set[str]:
    names = [name for document in documents for name in (document.key, document.post.author)]
    names += [name for letter in letters for name in (letter.post_key, letter.author)]
    return set(filter(None, names))


def _stored(connection: Connection, keys: Iterable[str]) -> dict[str, Row[Any]]:
    query = select(*posts.c["key", "revised_at", "dataset", "drug_confirmed"])
    return {row.key: row for row in connection.execute(query.where(among(connection, posts.c.key, keys)))}


def _adds_trust(document: Document, stored: Row[Any]) -> bool:
    """Whether a stored post has come again, now with the user's word for its `drug` field."""
    post = document.post
    vouched = post.drug_confirmed and bool(document.assumed_drug) and not stored.drug_confirmed
    return vouched and post.revised_at == stored.revised_at


def _trust(connection: Connection, documents: list[Document], now: datetime) -> None:
    if not documents:
        return
    keys = {document.key for document in documents}
    connection.execute(update(posts).where(among(connection, posts.c.key, keys)).values(drug_confirmed=True))
    # The new reading knows of the field. It fits only where the words are the same.
    stored = read_rows(connection, list(keys))
    same = [document for document in documents if stored[document.key]["text"] == document.post.text]
    others = keys - {document.key for document in same}
    rewrite_results(connection, same, now)
    refresh_rows(connection, list(others))


def _unburied(
    connection: Connection, documents: list[Document], graves: Mapping[str, Row[Any]], totals: Totals
) -> list[Document]:
    """Leave out, and count, the documents that a tombstone covers."""
    kept, matched = [], set()
    for document in documents:
        post = document.post
        grave = graves.get(post.author or "") or graves.get(document.key)
        if (
            grave
            and grave.reason == "deleted"
            and not post.revised_at
            and is_newer(post.arrived_at, grave.revised_at)
        ):
            post.revised_at = (
                post.arrived_at
            )  # made again after its deletion, which it now beats in any order
        if grave is None or is_newer(post.revised_at, grave.revised_at):
            kept.append(document)
            continue
        totals["duplicate" if grave.reason == "edited" else "erased"] += 1
        if not grave.permanent:
            matched.add(grave.key)
    # The post exists after all, so a replay could bring it again: its tombstone must not expire.
    upsert(
        connection,
        tombstones,
        [{**graves[key]._asdict(), "permanent": True} for key in matched],
        ["permanent"],
    )
    return kept


def _newest(documents: list[Document], stored: Mapping[str, Row[Any]]) -> dict[str, Document]:
    """Each post's newest revision, unless the stored one is as new."""
    revisions = {key: row.revised_at for key, row in stored.items()}
    newest = {}
    for document in documents:
        if document.key not in revisions or is_newer(document.post.revised_at, revisions[document.key]):
            revisions[document.key] = document.post.revised_at
            newest[document.key] = document
    return newest


def _is_erased(letter: DeadLetter, graves: Mapping[str, Row[Any]]) -> bool:
    grave = graves.get(letter.author or "") or graves.get(letter.post_key or "")
    if grave is None or grave.reason == "edited":
        return False
    return not is_newer(revision_of(letter.id), grave.revised_at)
