"""Bluesky: Jetstream's events, and the posts that its search returns."""

from datetime import UTC, datetime

from ....models import Post
from ...events import AccountState, Deletion, Event
from ..dates import platform_time
from .fields import Record, dig, required, string

SOURCE = "bluesky"
COLLECTION = "app.bsky.feed.post"

_UNSET_CLOCK = datetime(1970, 1, 2, tzinfo=UTC)


def events(record: Record) -> list[Event] | None:
    if "did" in record and ("time_us" in record or "kind" in record):
        return from_jetstream(record)
    if "record" in record and (string(record, "uri") or "").startswith("at://"):
        return [from_view(record)]
    return None


def from_jetstream(event: Record) -> list[Event]:
    did, commit = required(event, "did"), event.get("commit")
    arrived_at = platform_time(event.get("time_us"))
    if dig(event, "account", "status") == "deleted":
        return [Deletion(source=SOURCE, author=did, deleted_at=arrived_at)]
    # One that is only deactivated or taken down may come back, and an erasure is for good.
    if isinstance(active := dig(event, "account", "active"), bool):
        at = arrived_at or platform_time(dig(event, "account", "time"))
        return [AccountState(source=SOURCE, author=did, active=active, at=at or datetime.now(UTC))]
    if dig(commit, "collection") != COLLECTION:
        return []
    uri = f"at://{did}/{COLLECTION}/{required(event, 'commit', 'rkey')}"
    operation = dig(commit, "operation")
    if operation == "delete":
        return [Deletion(source=SOURCE, id=uri, deleted_at=arrived_at)]
    post = _post(uri, did, dig(commit, "record"), arrived_at)
    if operation == "update":
        post.revised_at = arrived_at
    else:
        post.arrived_at = arrived_at
    return [post]


def from_view(view: Record) -> Post:
    arrived_at = platform_time(view.get("indexedAt"))
    return _post(required(view, "uri"), required(view, "author", "did"), view.get("record"), arrived_at)


def _post(uri: str, did: str, record: object, arrived_at: datetime | None) -> Post:
    # The author's app sets the date. An imported post's is truly long ago, but none can follow its arrival.
    times = platform_time(dig(record, "createdAt")), arrived_at
    created_at = min((time for time in times if time and time > _UNSET_CLOCK), default=None)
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
    )
