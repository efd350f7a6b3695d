"""Bluesky: Jetstream's events, and the posts that its search returns."""

from datetime import UTC, datetime, timedelta

from ....models import Post
from ...events import Deletion, Event
from ..dates import platform_time
from .fields import Record, dig, required, string

SOURCE = "bluesky"
COLLECTION = "app.bsky.feed.post"

# A post's own date is whatever its author's app says. It is believed only this near to its arrival.
_EARLIER_BY = timedelta(hours=1)
_LATER_BY = timedelta(minutes=2)
_LAUNCH = datetime(2022, 11, 1, tzinfo=UTC)


def events(record: Record) -> list[Event] | None:
    if "did" in record and ("time_us" in record or "kind" in record):
        return from_jetstream(record)
    if "record" in record and (string(record, "uri") or "").startswith("at://"):
        return [from_view(record)]
    return None


def from_jetstream(event: Record) -> list[Event]:
    did, commit = required(event, "did"), event.get("commit")
    # An account that is only deactivated or suspended may come back, and an erasure is for good.
    if dig(event, "account", "status") == "deleted":
        return [Deletion(source=SOURCE, author=did, deleted_at=platform_time(event.get("time_us")))]
    if dig(commit, "collection") != COLLECTION:
        return []
    arrived_at = platform_time(event.get("time_us"))
    uri = f"at://{did}/{COLLECTION}/{required(event, 'commit', 'rkey')}"
    operation = dig(commit, "operation")
    if operation == "delete":
        return [Deletion(source=SOURCE, id=uri, deleted_at=arrived_at)]
    return [_post(uri, did, dig(commit, "record"), arrived_at, edited=operation == "update")]


def from_view(view: Record) -> Post:
    arrived_at = platform_time(view.get("indexedAt"))
    return _post(required(view, "uri"), required(view, "author", "did"), view.get("record"), arrived_at)


def _post(uri: str, did: str, record: object, arrived_at: datetime | None, *, edited: bool = False) -> Post:
    created_at = platform_time(dig(record, "createdAt"))
    if arrived_at:
        earliest = _LAUNCH if edited else arrived_at - _EARLIER_BY
        if not (created_at and earliest <= created_at <= arrived_at + _LATER_BY):
            created_at = arrived_at
    langs = dig(record, "langs")
    english = isinstance(langs, list) and any(str(lang).lower().partition("-")[0] == "en" for lang in langs)
    return Post(
        id=uri,
        text=required(record, "text"),
        created_at=created_at,
        author=did,
        source=SOURCE,
        lang="en" if english else string(langs, 0),
        url=f"https://bsky.app/profile/{did}/post/{uri.rpartition('/')[2]}",
        thread=string(record, "reply", "root", "uri") or uri,
        revised_at=arrived_at if edited else None,
    )
