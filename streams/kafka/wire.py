"""Messages as Kafka carries them: `{"schema": 1, "message": {"type": "document", ...}}`, keyed by post."""

import re
from hashlib import blake2b
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ...models import Document
from ..events import Gap, Position
from ..messages import DeadLetter, Message, Removal, Visibility, set_aside
from ..screening import MAX_ID_CHARACTERS, dataset_refusal, one_line, refusal, repair_text

SCHEMA = 1
"""Raised only by a change that an older worker would misread. It ignores fields that it does not know."""

MAX_MESSAGE_BYTES = 4 * 2**20
"""Room for the longest post with a reaction in every word."""
MAX_RAW_CHARACTERS = 64_000

_DIGEST = re.compile(r"[0-9a-f]{32}")
_AUTHOR = re.compile(r'"author":\s*"([0-9a-f]{32})"')
_WITHHELD = re.compile(r'"withheld":\s*true')


class Record(NamedTuple):
    """One Kafka message, not yet decoded."""

    topic: str
    partition: int
    offset: int
    key: bytes | None
    value: bytes | None
    timestamp: float


class _Envelope(Struct):
    schema: int
    message: Message


class _Version(Struct):
    schema: int


_ENVELOPES = msgspec.json.Decoder(_Envelope)


def encode(message: Message) -> tuple[bytes, bytes]:
    """A key and a value that fit. A document that does not becomes a dead letter, which is cut if need be."""
    value = msgspec.json.encode(_Envelope(SCHEMA, message))
    if len(value) > MAX_MESSAGE_BYTES:
        if isinstance(message, Document):
            reason = f"it takes {len(value):,} bytes in Kafka; the limit is {MAX_MESSAGE_BYTES:,}"
            return encode(set_aside(message, "kafka", reason))
        if isinstance(message, DeadLetter):
            message = replace(message, raw=message.raw[:MAX_RAW_CHARACTERS], retryable=False)
            value = msgspec.json.encode(_Envelope(SCHEMA, message))
    return _key(message).encode(), value


def decode(record: Record) -> Message:
    """Never raises: a record that cannot be read gives its dead letter."""
    try:
        if (schema := msgspec.json.decode(record.value or b"", type=_Version).schema) != SCHEMA:
            return unreadable(record, f"the message has schema {schema}, and this worker reads {SCHEMA}")
        message = _ENVELOPES.decode(record.value or b"").message
    except msgspec.ValidationError:
        # Its own words may quote the post.
        return unreadable(record, f"the message does not have the fields of schema {SCHEMA}")
    except (ValueError, RecursionError, msgspec.DecodeError):
        return unreadable(record, "the message is not JSON")
    if isinstance(message, Document | Removal) and not _DIGEST.fullmatch(message.key):
        return unreadable(record, "the message has no post key; send posts with `replay --kafka`")
    if isinstance(message, Visibility) and not (_DIGEST.fullmatch(message.author) and message.at.tzinfo):
        return unreadable(record, "the message has no pseudonym, or no time zone")
    if isinstance(message, Document):
        if reason := refusal(message.post) or dataset_refusal(message.dataset):
            return unreadable(record, reason)
        message.assumed_drug = message.assumed_drug and one_line(message.assumed_drug)  # an older intake's
    return message


def unreadable(record: Record, reason: str) -> DeadLetter:
    """A record's dead letter. The same record gives the same letter, however often it is delivered."""
    key, value = record.key or b"", record.value or b""
    text = value.decode(errors="replace")
    post_key = key[:MAX_ID_CHARACTERS].decode(errors="replace")
    author = _AUTHOR.search(text)
    return DeadLetter(
        id=blake2b(key + b"\0" + value, digest_size=16).hexdigest(),
        origin=f"{record.topic}[{record.partition}]",
        line=record.offset,
        reason=reason,
        raw="" if _WITHHELD.search(text) else repair_text(text[:MAX_RAW_CHARACTERS]),
        post_key=post_key if _DIGEST.fullmatch(post_key) else None,
        author=author[1] if author else None,
    )


def _key(message: Message) -> str:
    if isinstance(message, Position | Gap):
        return message.source[:MAX_ID_CHARACTERS]
    if isinstance(message, DeadLetter):
        return (message.post_key or message.id)[:MAX_ID_CHARACTERS]
    return message.author if isinstance(message, Visibility) else message.key
