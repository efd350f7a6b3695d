"""Says what each JSON record is, by its own keys, so that one file may mix kinds."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from ...config.limits import MAX_COLUMNS
from ..events import BadRecord, Event, Owner
from .columns import Layout
from .drafts import Draft
from .json_values import WRAPPERS, Broken
from .options import Reading
from .platforms import bluesky, mastodon, reddit, telegram, twitter
from .platforms.fields import Record, as_json, dig, string
from .platforms.owners import platform_owner, without_profiles

# A record with no other keys is native, and needs no closer look.
_NATIVE = {"id", "text", "created_at", "author", "source", "lang", "drug", "url", "thread", "condition"}
_REPLIES = ("comments", "messages")


def record_events(values: Iterable[tuple[int, Any]], reading: Reading) -> Iterator[Event | Draft]:
    reader = _RecordReader(reading)
    for line, value in values:
        reading.line = line
        yield from reader.events(value, line)


class _RecordReader:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._chosen = reading.options.columns
        self._layout = lru_cache(maxsize=256)(lambda keys: Layout.of_record(keys, self._chosen))

    def events(self, value: Any, line: int, *, page: Record | None = None) -> Iterable[Event | Draft]:
        if type(value) is dict:
            if len(value) > MAX_COLUMNS:
                return [self._reading.bad(line, f"the record has over {MAX_COLUMNS:,} fields")]
            try:
                return self._record(value, line, page)
            except ValueError as error:
                return [self._bad(value, line, str(error))]
        if type(value) is Broken:
            return [self._reading.bad(line, value.reason, value.raw)]
        if isinstance(value, list) and any(isinstance(item, dict) for item in value):
            return [event for item in value for event in self.events(item, line, page=page)]
        return (
            []
            if value == []
            else [self._reading.bad(line, "the record is not a JSON object", as_json(value))]
        )

    def _bad(self, record: Record, line: int, reason: str) -> BadRecord:
        if record.keys() <= _NATIVE and not isinstance(record.get("author"), dict):
            owner = Owner(string(record, "source"), string(record, "id"), string(record, "author"))
        else:
            owner = platform_owner(record) or self._layout(tuple(record)).owner(list(record.values()))
        return self._reading.bad(line, reason, as_json(without_profiles(record)), owner)

    def _record(self, record: Record, line: int, page: Record | None) -> Iterable[Event | Draft]:
        if page and twitter.is_bare_v2(record, page) and not self._chosen:
            return [twitter.from_v2(record)]
        layout = self._layout(tuple(record))
        if not (record.keys() <= _NATIVE or layout.exported or ("text" in self._chosen and layout.has_text)):
            for platform in (bluesky.events, twitter.events, mastodon.events, telegram.events):
                if (events := platform(record)) is not None:
                    return events
            if reddit.is_item(record):
                replies = dig(record, "replies", "data", "children") or []
                return [*reddit.drafts(record, line), *self.events(replies, line)]
            if (chats := telegram.public_chats(record)) is not None:
                return self.events(chats, line)
            if reddit.is_stub(record):
                return []
            if (
                not isinstance(record.get("text"), str)
                and (inner := self._unwrap(record, layout, line)) is not None
            ):
                return inner
        for role, name in layout.missing.items():
            self._reading.warn_once(role, line, f"the record has no field {name!r} for --{role}-column")
        draft = layout.draft(list(record.values()), line)
        return [draft] if draft else []

    def _unwrap(self, record: Record, layout: Layout, line: int) -> Iterable[Event | Draft] | None:
        """The posts of a page, a listing or an export. What X sends under `includes` is only context."""
        keys = [*WRAPPERS, "children", "tweet", "post"]
        if self._has_text(record):
            # A page may have a "message" of its own, but it is a post that has comments.
            keys = [key for key in WRAPPERS if key not in _REPLIES and self._has_text(dig(record, key, 0))]
        for key in keys:
            if isinstance(record.get(key), dict | list):
                return self.events(record[key], line, page=record if key == "data" else None)
        lists = [value for value in record.values() if value and isinstance(value, list)]
        if len(lists) == 1 and not layout.has_text and isinstance(lists[0][0], dict):
            return self.events(lists[0], line)
        return None

    def _has_text(self, record: object) -> bool:
        if not isinstance(record, dict):
            return False
        place = self._layout(tuple(record)).places.get("text")
        return place is not None and isinstance(list(record.values())[place], str)
