"""The checks that a post meets before any model: what is repaired, what is refused and what is skipped."""

import html
import re
import unicodedata
from datetime import UTC, datetime
from functools import lru_cache
from operator import attrgetter

from msgspec.structs import replace

from ..config.limits import MAX_POST_CHARACTERS
from ..models import Post
from .language import declared_foreign
from .reposts import is_repost

REPOST = "repost"
OTHER_LANGUAGE = "other language"
DEMO = "demo"
"""The dataset of the bundled sample."""

# These fields are indexed, and PostgreSQL refuses an index entry of over about 2,700 bytes.
MAX_ID_CHARACTERS = 512
MAX_NAME_CHARACTERS = 200

_TEXT_FIELDS = ("id", "text", "author", "source", "lang", "url", "thread")
_text_fields = attrgetter(*_TEXT_FIELDS)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def repair_text(text: str) -> str:
    """Replace each NUL and lone surrogate with one U+FFFD, so that offsets hold."""
    return _UNSTORABLE.sub("\ufffd", text)


def one_line(name: str) -> str:
    """A control character parts words. An invisible one, such as a mark of direction, does not.

    >>> one_line("Zo\\u200bloft\\r\\n50\\0mg")
    'Zoloft 50 mg'
    """
    if not name.isprintable():
        name = "".join(c if c.isprintable() else " " * (unicodedata.category(c) != "Cf") for c in name)
    return " ".join(name.split())


def in_utc(moment: datetime) -> datetime:
    """A time without a zone is taken as UTC."""
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:  # the first or last day of the calendar
        return moment.replace(tzinfo=UTC)


def repair(post: Post) -> Post:
    """Return a copy that any database can store, with its times in UTC."""
    post = replace(post)
    # One look at them all, because this is asked of every post and nearly all are sound.
    if not _is_storable("".join(filter(None, _text_fields(post)))):
        for name, value in zip(_TEXT_FIELDS, _text_fields(post), strict=True):
            setattr(post, name, value and repair_text(value))
    if post.drug:
        post.drug = _as_name(post.drug)
    if post.condition:
        post.condition = _as_name(post.condition[:MAX_NAME_CHARACTERS])
    if post.created_at and post.created_at.tzinfo is not UTC:
        post.created_at = in_utc(post.created_at)
    if post.revised_at:
        post.revised_at = in_utc(post.revised_at)
    return post


def _is_storable(text: str) -> bool:
    return "\0" not in text and (text.isascii() or not _UNSTORABLE.search(text))


@lru_cache(maxsize=4096)
def _as_name(field: str) -> str | None:
    """Names go into links and messages. Review sites' are scraped with their entities."""
    return one_line(html.unescape(field) if ";" in field else field) or None


def refusal(post: Post) -> str | None:
    """The limit that a post breaks, if any."""
    if len(post.text) > MAX_POST_CHARACTERS:
        return f"the text has {len(post.text):,} characters; the limit is {MAX_POST_CHARACTERS:,}"
    if len(post.id) > MAX_ID_CHARACTERS:
        return f"the id has {len(post.id):,} characters; the limit is {MAX_ID_CHARACTERS}"
    if len(post.source or "") > MAX_NAME_CHARACTERS or len(post.drug or "") > MAX_NAME_CHARACTERS:
        return f"the source or drug field has over {MAX_NAME_CHARACTERS} characters"
    return None


def dataset_refusal(name: str) -> str | None:
    if name == DEMO:
        return f"the dataset {DEMO!r} is the bundled sample's; choose another name"
    if len(name) > MAX_NAME_CHARACTERS or not name.isprintable():
        return f"a dataset's name must be at most {MAX_NAME_CHARACTERS} printable characters"
    return None


def skip_reason(post: Post) -> str | None:
    """Why a post is not someone's own report in English, judged by its marks alone."""
    if post.repost or is_repost(post.text):
        return REPOST
    return OTHER_LANGUAGE if declared_foreign(post) else None
