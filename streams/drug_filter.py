"""Finds the drugs in a post and says whether any is watched, following the watchlist as it changes."""

import logging
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from ..config import UserError
from ..config.watchlist import load_watchlist
from ..models import Document, Post
from ..models.drugs import DrugFinder
from .screening import one_line

log = logging.getLogger(__name__)

RELOAD_CHECK_S = 1.0


class DrugFilter:
    """Raises UserError if the watchlist is unusable at the start. A later bad edit is logged and ignored."""

    def __init__(
        self, watchlist: Path, clock: Callable[[], float] = time.monotonic, *, models: Path | None = None
    ) -> None:
        self._models = models
        self._path = watchlist
        self._clock = clock
        self._next_check = clock() + RELOAD_CHECK_S
        self._stamp = self._read_stamp()
        self._load()

    def read(self, post: Post) -> Document:
        """Start a post's document, with every drug that it names, watched or not."""
        if self._clock() >= self._next_check:
            self._reload_if_changed()
        subject = self._subject(post.drug) if post.drug else None
        drugs = self.finder.find(post.text, subject)
        return Document(post=post, drugs=drugs, assumed_drug=subject, versions={"drugs": self._version})

    def passes(self, document: Document) -> bool:
        watches = self.finder.watches
        if document.assumed_drug and watches(document.assumed_drug):
            return True
        return bool(document.drugs) and any(watches(mention.name) for mention in document.drugs)

    def _load(self) -> None:
        self.finder = DrugFinder(load_watchlist(self._path), self._models)
        self._version = self.finder.version
        self._subject = lru_cache(maxsize=4096)(self._name_subject)

    def _name_subject(self, field: str) -> str | None:
        """The generic name for a post's `drug` field, or else its words as one printable line."""
        written = one_line(field)
        return self.finder.resolve(written) or written.lower() or None

    def _read_stamp(self) -> tuple[int, int] | None:
        try:
            status = self._path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    def _reload_if_changed(self) -> None:
        self._next_check = self._clock() + RELOAD_CHECK_S
        stamp = self._read_stamp()
        if stamp == self._stamp:
            return
        self._stamp = stamp
        try:
            self._load()
        except UserError as error:
            log.warning("keeping the previous watchlist: %s", error)
