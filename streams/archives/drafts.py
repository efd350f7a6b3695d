"""Finishes the posts of tables and plain records: their dates, their ids and the drug that they assume."""

import pickle
from collections.abc import Iterable, Iterator
from datetime import datetime
from hashlib import blake2b
from tempfile import SpooledTemporaryFile
from unicodedata import normalize

from msgspec import Struct

from ...config import UserError
from ...models import Post
from ..events import Event
from .chunks import Damaged
from .dates import EitherWay, read_date
from .options import DateOrder, Reading

_HELD_IN_MEMORY_BYTES = 2**23


class Draft(Struct):
    """A post whose date is still as it was written."""

    post: Post
    line: int
    date: object = None
    subreddit: str | None = None


def subreddit_key(name: str) -> str:
    return name.strip("/ ").lower().removeprefix("r/")


def finish(items: Iterator[Event | Draft], reading: Reading) -> Iterator[Event]:
    """Keep the order. Raises UserError if no date in the file shows whether days or months come first."""
    finisher = _Finisher(reading)
    for item in items:
        if not isinstance(item, Draft):
            yield item
            continue
        date = finisher.date(item)
        if isinstance(date, EitherWay):
            yield from _look_ahead(item, items, finisher, reading)
        else:
            yield finisher.post(item, date)


def _look_ahead(
    first: Draft, items: Iterable[Event | Draft], finisher: "_Finisher", reading: Reading
) -> Iterator[Event]:
    """Hold items, on disk if they are many, until a date such as 25/03/2026 settles the order."""
    damage = None
    with SpooledTemporaryFile(_HELD_IN_MEMORY_BYTES) as held:
        pickle.dump(first, held)
        try:
            for item in items:
                pickle.dump(item, held)
                if isinstance(item, Draft):
                    finisher.date(item)
                if finisher.order:
                    break
        except Damaged as error:
            damage = error
        if not finisher.order and str(first.date).split()[0].count(".") >= 2:
            finisher.order = "day-first"  # no country puts the month first between dots
        if not finisher.order:
            raise UserError(
                f"{reading.origin}, line {first.line}: the date {first.date!r} is ambiguous, and no other in "
                "the file shows whether days or months come first; give --day-first or --month-first"
            )
        end = held.tell()
        held.seek(0)
        yield from finisher.settled(pickle.load(held) for _ in iter(lambda: held.tell() < end, False))
    if damage:
        raise damage


class _Finisher:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._drugs = {subreddit_key(name): drug for name, drug in reading.options.subreddit_drugs.items()}
        self.order: DateOrder | None = reading.options.date_order

    def date(self, draft: Draft) -> datetime | EitherWay | None:
        """The draft's date, or both readings while the order is unknown."""
        if draft.date is None or draft.date == "":
            return None
        try:
            date = read_date(draft.date)
        except ValueError:
            shown = str(draft.date)[:30]
            message = f"cannot read the date {shown!r}; such posts are kept undated, and so out of trends"
            self._reading.warn_once("date", draft.line, message)
            return None
        if not isinstance(date, EitherWay):
            return date
        if date.day_first and date.month_first:
            if self.order is None:
                return date
            return date.day_first if self.order == "day-first" else date.month_first
        only: DateOrder = "day-first" if date.day_first else "month-first"
        self.order = self.order or only
        if only != self.order:
            message = f"the date {draft.date!r} can only be {only}, but ambiguous ones are read {self.order}"
            self._reading.warn_once("order", draft.line, message)
        return date.day_first or date.month_first

    def settled(self, items: Iterable[Event | Draft]) -> Iterator[Event]:
        for item in items:
            if isinstance(item, Draft):
                date = self.date(item)
                assert not isinstance(date, EitherWay)
                yield self.post(item, date)
            else:
                yield item

    def post(self, draft: Draft, date: datetime | None) -> Post:
        post, self._reading.line = draft.post, draft.line
        post.created_at = date
        if not post.id:
            content = "\0".join((post.author or "", date.isoformat() if date else "", post.text))
            post.id = blake2b(
                normalize("NFKC", content).encode(errors="surrogatepass"), digest_size=10
            ).hexdigest()
        if draft.subreddit and not post.drug and (drug := self._drugs.get(subreddit_key(draft.subreddit))):
            post.drug, post.drug_confirmed = drug, True
        return post
