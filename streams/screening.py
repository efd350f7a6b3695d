"""The checks that a post meets before any model: what is repaired, what is refused and what is skipped."""

import re
from datetime import UTC, datetime

from msgspec.structs import replace

from ..config.limits import MAX_POST_CHARACTERS
from ..models import Post
from .language import declared_foreign
from .reposts import is_repost

REPOST = "repost"
OTHER_LANGUAGE = "other language"

# These fields are indexed, and PostgreSQL refuses an index entry of over about 2,700 bytes.
MAX_ID_CHARACTERS = 512
MAX_NAME_CHARACTERS = 200

_TEXT_FIELDS = ("id", "text", "author", "source", "lang", "drug", "url", "thread")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def repair_text(text: str) -> str:
    """Replace each NUL and lone surrogate with one U+FFFD, so that offsets hold."""
    return _UNSTORABLE.sub("\ufffd", text)


def in_utc(moment: datetime) -> datetime:
    """A time without a zone is taken as UTC."""
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:  # the first or last day of the calendar
        return moment.replace(tzinfo=UTC)


def repair(post: Post) -> Post:
    """Return a copy that any database can store, with its times in UTC."""
    changes: dict[str, object] = {}
    for name in _TEXT_FIELDS:
        value = getattr(post, name)
        if value and ("\0" in value or not value.isascii()):
            changes[name] = repair_text(value)
    if post.created_at:
        changes["created_at"] = in_utc(post.created_at)
    if post.revised_at:
        changes["revised_at"] = in_utc(post.revised_at)
    return replace(post, **changes)


def refusal(post: Post) -> str | None:
    """The limit that a post breaks, if any."""
    if len(post.text) > MAX_POST_CHARACTERS:
        return f"the text has {len(post.text):,} characters; the limit is {MAX_POST_CHARACTERS:,}"
    if len(post.id) > MAX_ID_CHARACTERS:
        return f"the id has {len(post.id):,} characters; the limit is {MAX_ID_CHARACTERS}"
    if len(post.source or "") > MAX_NAME_CHARACTERS or len(post.drug or "") > MAX_NAME_CHARACTERS:
        return f"the source or drug field has over {MAX_NAME_CHARACTERS} characters"
    return None


def skip_reason(post: Post) -> str | None:
    """Why a post is not someone's own report in English, judged by its marks alone."""
    if post.repost or is_repost(post.text):
        return REPOST
    return OTHER_LANGUAGE if declared_foreign(post.lang) else None
