"""Telegram: the JSON that its desktop app exports, of one chat or of a whole account."""

from ....models import Post
from ...events import Event
from ..dates import platform_time
from .fields import Record, dig, required, string

SOURCE = "telegram"

_MARKS = {"date_unixtime", "from_id", "actor_id", "text_entities"}
_PUBLIC = ("public_supergroup", "public_channel")


def events(record: Record) -> list[Event] | None:
    """Nothing for a notice, or for a picture with no caption. Ids count from 1 in each chat."""
    text = record.get("text")
    if record.get("type") not in ("message", "service") or (
        _MARKS.isdisjoint(record) and type(text) is not list
    ):
        return None
    # A text with any link or formatting is a list of strings and marked pieces.
    pieces = text if isinstance(text, list) else [text]
    text = "".join(piece if isinstance(piece, str) else string(piece, "text") or "" for piece in pieces)
    if record["type"] == "service" or not text:
        return []
    post = Post(
        id=required(record, "id"),
        text=text,
        # `date` is in the exporting computer's zone.
        created_at=platform_time(record.get("date_unixtime")) or platform_time(record.get("date")),
        author=string(record, "from_id") or string(record, "from"),
        source=SOURCE,
        repost="forwarded_from" in record,
    )
    return [post]


def public_chats(record: Record) -> list[Record] | None:
    """Of a whole account's export, which also holds private chats. Those are never read."""
    chats = dig(record, "chats", "list")
    return [chat for chat in chats if dig(chat, "type") in _PUBLIC] if isinstance(chats, list) else None
