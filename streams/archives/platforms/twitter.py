"""X: Twitter's API v1.1 and account archives, API v2 and twarc2, and compliance results."""

from datetime import UTC, datetime, timedelta

from ....models import Post
from ...events import Deletion, Event
from ..dates import platform_time
from .fields import Record, dig, required, string, unescape

SOURCE = "x"

_V1_MARKS = {"id_str", "retweeted_status", "extended_tweet"}
_V1_NOTICES = {"limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning", "friends"}
_V2_MARKS = {"edit_history_tweet_ids", "referenced_tweets", "public_metrics", "note_tweet", "__twarc"}
_PAGE_WITHOUT_POSTS = {"meta", "errors", "includes", "__twarc"}
_V2_OWN_FIELDS = set(
    """author_id conversation_id in_reply_to_user_id possibly_sensitive reply_settings context_annotations
    entities attachments geo withheld edit_controls display_text_range""".split()  # noqa: SIM905
)
_V2_FIELDS = {"id", "text", "created_at", "lang", "source", *_V2_OWN_FIELDS}
_SNOWFLAKE_EPOCH = datetime(2010, 11, 4, 1, 42, 54, 657_000, tzinfo=UTC)
_SNOWFLAKE_DIGITS = range(17, 20)
_EDIT_WINDOW = timedelta(hours=2)


def events(record: Record) -> list[Event] | None:
    keys = record.keys()
    if "text" in keys or "full_text" in keys:
        if not keys.isdisjoint(_V1_MARKS) or dig(record, "user", "screen_name"):
            return [from_v1(record)]
        has_v2_ids = ("author_id" in keys or "conversation_id" in keys) and _minted_at(string(record, "id"))
        return [from_v2(record)] if has_v2_ids or not keys.isdisjoint(_V2_MARKS) else None
    if deleted := _deleted_id(record):
        # The results of compliance jobs for posts and for users look alike.
        return [Deletion(source=SOURCE, id=deleted, author=deleted if "action" in keys else None)]
    if account := string(record, "user_delete", "user", "id") or string(record, "user_delete", "id"):
        return [Deletion(source=SOURCE, author=account)]
    is_notice = len(keys) == 1 and keys <= _V1_NOTICES
    return (
        []
        if is_notice or (keys and keys <= _PAGE_WITHOUT_POSTS) or record.get("action") == "delete"
        else None
    )


def is_bare_v2(record: Record, page: Record) -> bool:
    """Whether an item under a page's `data` is a tweet, though it has none of the usual marks.

    Many other programs put a list under `data`, and number it from 1.
    """
    if not {"id", "text"} <= record.keys() <= _V2_FIELDS:
        return False
    return bool(
        _minted_at(string(record, "id"))
        or record.keys() & _V2_OWN_FIELDS
        or page.keys() & {"includes", "matching_rules", "__twarc"}
        or dig(page, "meta", "result_count")
    )


def is_marked(record: Record) -> bool:
    """Whether a record has a field that only a tweet has."""
    marks = (*_V1_MARKS, *_V2_MARKS)
    has_v2_author = "author_id" in record and _minted_at(string(record, "id"))
    return bool(has_v2_author or dig(record, "user", "screen_name") or any(mark in record for mark in marks))


def v1_author(tweet: Record) -> str | None:
    user = tweet.get("user")
    return string(user, "id_str") or string(user, "id") or string(user, "screen_name")


def v2_author(tweet: Record) -> str | None:
    return string(tweet, "author_id") or string(tweet, "author", "id")


def from_v1(tweet: Record) -> Post:
    text = (
        string(tweet, "extended_tweet", "full_text") or string(tweet, "full_text") or required(tweet, "text")
    )
    post = Post(
        id=string(tweet, "id_str") or required(tweet, "id"),
        text=unescape(text),
        created_at=platform_time(tweet.get("created_at")) or platform_time(tweet.get("timestamp_ms")),
        author=v1_author(tweet),
        source=SOURCE,
        lang=string(tweet, "lang"),
        thread=string(tweet, "in_reply_to_status_id_str"),
        repost=bool(tweet.get("retweeted_status")),
    )
    return _as_revision(post, string(tweet, "edit_history", "initial_tweet_id"))


def from_v2(tweet: Record) -> Post:
    references = tweet.get("referenced_tweets")
    post = Post(
        id=required(tweet, "id"),
        text=unescape(string(tweet, "note_tweet", "text") or required(tweet, "text")),
        created_at=platform_time(tweet.get("created_at")) or _minted_at(string(tweet, "id")),
        author=v2_author(tweet),
        source=SOURCE,
        lang=string(tweet, "lang"),
        thread=string(tweet, "conversation_id"),
        repost=isinstance(references, list) and any(dig(item, "type") == "retweeted" for item in references),
    )
    return _as_revision(post, string(tweet, "edit_history_tweet_ids", 0))


def _as_revision(post: Post, first_id: str | None) -> Post:
    """Each edit has an id of its own, so a post goes by the first of them."""
    if first_id and first_id != post.id:
        # The id tells apart two edits made within the second to which X rounds its times.
        minted_at, first_at = _minted_at(post.id), _minted_at(first_id)
        post.revised_at = post.created_at or _SNOWFLAKE_EPOCH
        if minted_at and first_at and abs(post.revised_at - minted_at) < _EDIT_WINDOW:
            post.revised_at, post.created_at = minted_at, first_at.replace(microsecond=0)
        post.thread = None if post.thread == post.id else post.thread
        post.id = first_id
    post.url = f"https://x.com/i/status/{post.id}"
    post.thread = post.thread or post.id
    return post


def _minted_at(tweet_id: str | None) -> datetime | None:
    """The time that is built into every id since 2010."""
    if not (tweet_id and tweet_id.isdecimal() and len(tweet_id) in _SNOWFLAKE_DIGITS):
        return None
    return _SNOWFLAKE_EPOCH + timedelta(milliseconds=int(tweet_id) >> 22)


def _deleted_id(record: Record) -> str | None:
    if record.get("action") == "delete" and record.get("reason") != "scrub_geo":
        return string(record, "id")
    notice = record.get("delete")
    return (
        string(notice, "status", "id_str") or string(notice, "status", "id") or string(notice, "tweet", "id")
    )
