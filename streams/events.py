"""What an archive or a live source yields, besides posts."""

from datetime import datetime

from msgspec import Struct

from ..models import Post

COLLECTOR_STOPPED = "; the collector stopped"
"""Ends the reason of a gap that trying again could not close."""


class ExportedPost(Post, kw_only=True, tag="post"):
    """A post from our own export. It has its key, and its author is a pseudonym already."""

    key: str


class Deletion(Struct, kw_only=True, tag="deletion"):
    """A platform's removal of one post (`id`), of a whole account (`author`), or of whichever exists."""

    source: str
    id: str | None = None
    author: str | None = None
    deleted_at: datetime | None = None


class AccountState(Struct, kw_only=True, tag="account_state"):
    """An account has been deactivated or taken down, or is back."""

    source: str
    author: str
    active: bool
    at: datetime


class Owner(Struct):
    """Whose post a bad record was, as far as can be told, so that erasing either reaches it too."""

    source: str | None = None
    id: str | None = None
    author: str | None = None


class BadRecord(Struct, kw_only=True, tag="bad_record"):
    """Input that cannot be read or processed. It becomes a dead letter."""

    origin: str
    """The file, source or topic."""
    line: int | None = None
    reason: str
    """Never quotes the post, because reasons are logged."""
    raw: str = ""
    post: Post | None = None
    """Given instead of `raw` when the post was read but breaks a limit."""
    owner: Owner | None = None


class Position(Struct, kw_only=True, tag="position"):
    """When a live source last gave a post. The cursor is saved once every event before it is durable."""

    source: str
    at: datetime
    cursor: str | None = None


class Gap(Struct, kw_only=True, tag="gap"):
    """A time in which a source's posts were missed, which must not be read as a quiet time."""

    source: str
    started_at: datetime
    ended_at: datetime
    reason: str


Event = Post | Deletion | AccountState | BadRecord | Position | Gap
