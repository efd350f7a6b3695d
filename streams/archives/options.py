"""What a user can say about archives, and the state of reading one file."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Literal

from ...config import UserError
from ..events import BadRecord, Owner

log = logging.getLogger(__name__)

DateOrder = Literal["day-first", "month-first"]


@dataclass(frozen=True, kw_only=True)
class ArchiveOptions:
    """Everything is optional, because formats, columns and encodings are recognised by content.

    >>> ArchiveOptions(columns={"text": "Feedback"}, date_order="day-first").drug is None
    True
    """

    drug: str | None = None
    """The medicine that the archive is about, for posts that have no other."""
    subreddit_drugs: Mapping[str, str] = field(default_factory=dict)
    """The medicine that each subreddit is about. It beats `drug`."""
    trust_drug_field: bool = False
    """Each post is about the drug in its own `drug` field, so that an assumed link counts in trends."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The name, or number from 1, of the column for `text`, `title`, `id`, `date`, `author`, `drug` or
    `condition`."""
    date_order: DateOrder | None = None
    encoding: str | None = None
    progress: Callable[[int, int], None] | None = None
    """Called now and then with the bytes read and the bytes in all."""
    warn: Callable[[str], None] = log.warning


class NotAnArchive(UserError):
    """A file holds no posts. That is an error if the user named it, but not if it only lies in a folder."""


class Reading:
    """One file being read: its name in messages, and what has been said about it."""

    def __init__(self, origin: str, options: ArchiveOptions, *, named: bool = True) -> None:
        self.origin = origin
        self.options = options
        self.named = named
        """False for a file that was found in a folder, a zip or a tar."""
        self.line = 0
        """Where the latest record began."""
        self._said: set[str] = set()

    @property
    def suffixes(self) -> set[str]:
        """A name never decides a format. It only breaks a tie, or shows that a file is not plain text."""
        return set(PurePath(self.origin.lower()).suffixes)

    def bad(self, line: int | None, reason: str, raw: str = "", owner: Owner | None = None) -> BadRecord:
        return BadRecord(origin=self.origin, line=line, reason=reason, raw=raw, owner=owner)

    def warn_once(self, topic: str, line: int, message: str) -> None:
        if topic not in self._said:
            self._said.add(topic)
            self.options.warn(f"{self.origin}, line {line}: {message}")

    def unreadable(self, why: str) -> NotAnArchive:
        return NotAnArchive(f"{self.origin} has no readable post: {why}")
