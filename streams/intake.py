"""The step before Kafka or the stages: it decides what is kept, and takes the authors' names off it."""

import json
import re
from contextlib import suppress

from ..models import Post
from .drug_filter import DrugFilter
from .events import AccountState, BadRecord, Deletion, Event, ExportedPost, Owner
from .identity import PLATFORMS, Keys
from .language import reads_foreign
from .messages import FOREVER, DeadLetter, Message, Outcome, Removal, Visibility, with_revision
from .screening import MAX_ID_CHARACTERS, in_utc, refusal, repair, repair_text, skip_reason

MAX_RAW_CHARACTERS = 64_000

_NATIVE_FIELD = re.compile(r'"(id|source|author)"\s*:\s*("(?:[^"\\]|\\.){0,512}"|\d{1,30})')


class Intake:
    """Turns each event into a message, or into its outcome if it ends here. It never changes the event."""

    def __init__(self, drugs: DrugFilter, keys: Keys, dataset: str = "") -> None:
        self._drugs = drugs
        self._keys = keys
        self._dataset = dataset

    def __call__(self, event: Event) -> Message | Outcome:
        if isinstance(event, Post):
            return self._admit(event)
        if isinstance(event, Deletion):
            return self._removal(event)
        if isinstance(event, AccountState):
            author = self._keys.author(event.source, repair_text(event.author))
            return Visibility(author=author, hidden=not event.active, at=in_utc(event.at))
        if isinstance(event, BadRecord):
            return self._dead_letter(event)
        return event

    def _admit(self, original: Post) -> Message | Outcome:
        if reason := refusal(original):
            origin = (original.source or "intake")[:MAX_ID_CHARACTERS]
            return self._dead_letter(BadRecord(origin=origin, reason=reason, post=original))
        post = repair(original)
        if skip_reason(post):
            return self._drop(post, "skipped")
        document = self._drugs.read(post)
        if not self._drugs.passes(document):
            return self._drop(post, "filtered")
        if reads_foreign(post):
            return self._drop(post, "skipped")

        document.dataset = self._dataset
        if isinstance(post, ExportedPost):
            # Without a source, its key was made from an author's name that is now gone.
            document.key = post.key if post.key and not post.source else self._keys.post(post)
            return document
        document.key = self._keys.post(post)
        post.author = self._keys.author(post.source, post.author) if post.author else None
        post.thread = self._keys.thread(post.source, post.thread) if post.thread else None
        if post.withheld:
            post.id, post.url = "", None
        return document

    def _drop(self, post: Post, outcome: Outcome) -> Removal | Outcome:
        # An earlier revision may have passed, or may yet arrive. The edit retracts it, and carries no text.
        if post.revised_at and post.source:
            edit = Removal(key=self._keys.post(post), reason="edited", revised_at=post.revised_at)
            if post.author and post.source not in PLATFORMS:  # its id may be another's too
                edit.author = self._keys.author(post.source, post.author)
            return edit
        return outcome

    def _removal(self, deletion: Deletion) -> Removal | DeadLetter:
        source = repair_text(deletion.source)
        if deletion.id:
            key = self._keys.platform_post(source, repair_text(deletion.id))
            author = deletion.author and self._keys.author(source, repair_text(deletion.author))
            return Removal(key=key, revised_at=in_utc(deletion.deleted_at or FOREVER), or_author=author)
        if deletion.author:
            return Removal(key=self._keys.author(source, repair_text(deletion.author)), kind="author")
        return self._dead_letter(BadRecord(origin=source, reason="a deletion names no post and no author"))

    def _dead_letter(self, record: BadRecord) -> DeadLetter:
        raw = repair_text(record.raw)
        owner = record.owner or _salvage(raw)
        post = repair(
            record.post or Post(id=owner.id or "", text="", source=owner.source, author=owner.author)
        )
        digest = self._keys.digest("dead letter", record.origin, str(record.line), raw, post.id, post.text)
        letter = DeadLetter(
            id=with_revision(digest, post.revised_at),
            origin=repair_text(record.origin),
            line=record.line,
            reason=repair_text(record.reason),
            dataset=self._dataset,
        )
        if record.post or (post.source and post.id):
            letter.post_key = self._keys.post(post)
        if post.author:
            letter.author = self._keys.author(post.source, post.author)
            raw = _NATIVE_FIELD.sub(
                lambda field: f'"author": "{letter.author}"' if field[1] == "author" else field[0], raw
            )
            raw = whole_field(post.author).sub(letter.author, raw)
        if not post.withheld:
            letter.post_id = post.id[:MAX_ID_CHARACTERS] or None
            letter.raw = (post.text or raw)[:MAX_RAW_CHARACTERS]
        return letter


def whole_field(value: str) -> re.Pattern[str]:
    """Matches the value where it fills a JSON string or a cell, and not where it is a word in a text."""
    return re.compile(rf'(?<![^"\t\n,;|]){re.escape(value)}(?![^"\t\r\n,;|])')


def _salvage(raw: str) -> Owner:
    """Look for the native fields in a record that does not parse."""
    fields: dict[str, str] = {}
    for name, value in _NATIVE_FIELD.findall(raw):
        with suppress(ValueError):
            fields.setdefault(name, str(json.loads(value, strict=False)))
    return Owner(**fields)
