"""What intake hands on, directly or through Kafka. Nothing here names an author."""

from collections import Counter
from datetime import UTC, datetime
from typing import Literal, get_args

import msgspec
from msgspec import Struct, field

from ..models import Document, DrugMention
from .events import Gap, Position

Outcome = Literal["stored", "filtered", "skipped", "duplicate", "erased", "dead_lettered"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
Totals = Counter[Outcome]
"""How inputs ended. Each post, deletion and bad record has exactly one outcome."""

FOREVER = datetime(9999, 1, 1, tzinfo=UTC)


class Removal(Struct, kw_only=True, tag="removal"):
    """An order to remove a post, or all of an author's, and to keep older revisions out."""

    key: str
    """A post's key or an author's pseudonym."""
    kind: Literal["post", "author"] = "post"
    reason: Literal["deleted", "edited", "forgotten"] = "deleted"
    """`edited` is an edit after which the post no longer passes the filter."""
    revised_at: datetime = FOREVER
    """Only an edit made after this time brings the post back."""
    author: str | None = None
    """The post's author as a pseudonym, where its id may be another's too."""
    or_author: str | None = None
    """The same id as an author's pseudonym, where a platform's order does not say which it names."""


class Visibility(Struct, kw_only=True, tag="visibility"):
    """An account has been deactivated or taken down, or is back. Its posts are hidden meanwhile."""

    author: str = field(name="key")
    """A pseudonym. Programs that read the results topic expect a `key` in every message."""
    hidden: bool
    at: datetime


class DeadLetter(Struct, kw_only=True, tag="dead_letter"):
    """A record that was set aside, with what is needed to erase it along with its post or author."""

    id: str
    """The same whenever the same record fails, so that it is kept once."""
    origin: str
    line: int | None = None
    reason: str
    raw: str = ""
    retryable: bool = False
    """`raw` is a whole Document as JSON."""
    dataset: str = ""
    post_key: str | None = None
    post_id: str | None = None
    author: str | None = None


Message = Document | Removal | Visibility | DeadLetter | Position | Gap


def revision_id(document: Document) -> str:
    """Name one revision of a post. It is the id of that revision's dead letter."""
    return with_revision(document.key, document.post.revised_at)


def with_revision(digest: str, revised_at: datetime | None) -> str:
    return f"{digest}@{revised_at.isoformat()}" if revised_at else digest


def revision_of(letter_id: str) -> datetime | None:
    """When the post in a dead letter was edited. None for an original, or where that is unknown."""
    _, _, moment = letter_id.partition("@")
    return datetime.fromisoformat(moment) if moment else None


def set_aside(document: Document, origin: str, reason: str) -> DeadLetter:
    """Make the dead letter of a document that failed. A withheld post's has no text, so cannot be retried."""
    post = document.post
    unread = Document(
        post=post,
        key=document.key,
        dataset=document.dataset,
        drugs=[DrugMention(d.name, d.text, d.start, d.end, d.brand) for d in document.drugs],
        assumed_drug=document.assumed_drug,
        versions=document.versions,
    )
    return DeadLetter(
        id=revision_id(document),
        origin=origin,
        reason=reason,
        raw="" if post.withheld else msgspec.json.encode(unread).decode(),
        retryable=not post.withheld,
        dataset=document.dataset,
        post_key=document.key,
        post_id=None if post.withheld else post.id.replace("\0", "\ufffd"),
        author=post.author,
    )


class Batch(Struct, kw_only=True):
    """What is made durable together. The order within it does not matter: the newest revision wins."""

    documents: list[Document] = []
    removals: list[Removal] = []
    visibilities: list[Visibility] = []
    dead_letters: list[DeadLetter] = []
    positions: list[Position] = []
    gaps: list[Gap] = []
    settled: Totals = field(default_factory=Counter)
    """The inputs that ended before the sink, and are only counted."""

    def add(self, item: Message | Outcome) -> None:
        if isinstance(item, str):
            self.settled[item] += 1
        elif isinstance(item, Document):
            self.documents.append(item)
        elif isinstance(item, Removal):
            self.removals.append(item)
        elif isinstance(item, Visibility):
            self.visibilities.append(item)
        elif isinstance(item, DeadLetter):
            self.dead_letters.append(item)
        elif isinstance(item, Position):
            self.positions.append(item)
        else:
            self.gaps.append(item)
