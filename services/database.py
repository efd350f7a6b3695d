"""The Python API to a sidestream database."""

import logging
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Self

from ..config import load_settings
from .cases.casework import Casework
from .erasure import forgetting
from .exports import Format, export
from .exports.files import write_file
from .figures import reports
from .listings import queue
from .listings.filters import Filter
from .listings.posts import StoredPost
from .reports import Report, format_of, make_report, write_report
from .review import alerts, audit, decisions
from .review.changes import Assessment, Decision, Undo
from .signals.alerts import IS_OPEN, Alert, read_alerts
from .signals.job import detect
from .store import open_store
from .summaries import Summary, summarise
from .vocabulary.names import Names

log = logging.getLogger(__name__)


class Database:
    """What the page and the commands do, from Python. Every method raises UserError for bad input.

    `url` is a SQLAlchemy URL, by default the `db` setting. The database must exist.

    >>> with Database("sqlite:///sidestream.db") as database:
    ...     for alert in database.alerts():
    ...         print(alert.title, alert.observed)
    """

    def __init__(self, url: str | None = None) -> None:
        self._store = open_store(load_settings(db=url), create=False)
        self._names = Names(self._store)
        self.cases = Casework(self._store, self._names)
        """The inbox, the cases and the screening log."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def alerts(self, *, everything: bool = False) -> list[Alert]:
        """The open alerts, or all ever raised, newest evidence first."""
        detect(self._store)
        with self._store.read() as connection:
            return read_alerts(connection, *([] if everything else [IS_OPEN]))

    def evidence(self, alert: Alert, limit: int = 1000) -> list[StoredPost]:
        """The posts behind an alert."""
        with self._store.read() as connection:
            return [item.post for item in alerts.read_evidence(connection, alert, limit=limit).items]

    def reaction(self, concept: str, drug: str | None = None, *, days: int = 90) -> reports.PairReport:
        """A reaction's totals, trend and disproportionality, with one drug or with all.

        >>> database.reaction("Dizziness", "Zoloft").total.people
        1
        """
        detect(self._store)
        drug = self._names.generic(drug) if drug else None
        with self._store.read() as connection:
            return reports.read_pair(connection, self._names, drug, concept, days=days)

    def posts(self, where: Filter | None = None, *, search: str | None = None) -> Iterator[StoredPost]:
        """Every post that fits, in the review queue's order.

        >>> next(database.posts(Filter(drug="Zoloft"))).text
        'Zoloft made me dizzy'
        """
        where = (where or Filter()).resolved(self._names)
        cursor = None
        while True:
            with self._store.read() as connection:
                page = queue.list_posts(connection, where, search=search, cursor=cursor, limit=200)
            yield from page.items
            if not (cursor := page.next):
                return

    def decide(self, post: StoredPost, decision: Decision, *, reviewer: str) -> StoredPost:
        """Record a decision, and return the post as it now is. Raises Conflict if it had changed.

        >>> first = post.reactions[0]
        >>> confirmation = Decision(version=post.version, start=first.start, end=first.end)
        >>> database.decide(post, confirmation, reviewer="me").reactions[0].review
        'confirmed'
        """
        return decisions.decide(self._store, self._names, post.key, decision, reviewer)

    def assess(self, post: StoredPost, assessment: Assessment, *, reviewer: str) -> StoredPost:
        """Set or clear a post's criteria of seriousness, or its situations. Raises Conflict like `decide`."""
        return decisions.assess(self._store, post.key, assessment, reviewer)

    def undo(self, post: StoredPost, *, reviewer: str) -> StoredPost:
        """Take back the reviewer's last decision or assessment on a post."""
        return decisions.undo(self._store, post.key, Undo(version=post.version), reviewer)

    def summary(
        self,
        drug: str,
        *,
        since: date | None = None,
        until: date | None = None,
        lang: str = "en",
        confirmed: bool = False,
    ) -> Summary:
        """The patient-facing summary, in `en` or `fr`. `confirmed` counts only what reviewers confirmed."""
        return summarise(self._store, drug, since=since, until=until, lang=lang, confirmed=confirmed)

    def report(
        self,
        drug: str,
        *,
        since: date | None = None,
        until: date | None = None,
        brand: str | None = None,
        source: str | None = None,
        dataset: str | None = None,
        path: str | Path | None = None,
    ) -> Report:
        """The periodic report. With a `path` it is also written, as Word, Excel, HTML or JSON."""
        detect(self._store)
        made = make_report(
            self._store,
            self._names,
            drug,
            since=since,
            until=until,
            brand=brand,
            source=source,
            dataset=dataset,
        )
        if path is not None:
            write_file(self._store, Path(path), [write_report(made, format_of(Path(path)))])
        return made

    def export(self, path: str | Path, format: Format, where: Filter | None = None) -> None:
        """Write the line listing, or the reviewed posts as `labelled` data.

        >>> database.export("listing.xlsx", "xlsx", Filter(serious=True))
        """
        pieces = export(self._store, format, (where or Filter()).resolved(self._names), bom=True)
        write_file(self._store, Path(path), pieces)

    def forget_author(
        self, author: str, source: str | None = None, *, cases_reason: str | None = None
    ) -> int:
        """Erase an author's posts for good, and return how many there were.

        The cases that keep a copy are named in a warning, or erased too for a `cases_reason`.
        """
        return self._forget(forgetting.find_author(self._store, author, source), cases_reason)

    def forget_post(self, post_id: str, source: str | None = None, *, cases_reason: str | None = None) -> int:
        """Erase one post for good, like `forget_author`. An id that fits several posts is refused."""
        return self._forget(forgetting.find_post(self._store, post_id, source), cases_reason)

    def _forget(self, target: forgetting.Target, cases_reason: str | None) -> int:
        erased = forgetting.forget(self._store, target, audit.local_actor(), cases_reason=cases_reason)
        if target.cases and cases_reason is None:
            log.warning(
                "these cases keep a copy: %s; give `cases_reason` to erase them", ", ".join(target.cases)
            )
        return erased.posts
