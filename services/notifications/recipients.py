"""Who is told of what: the `recipients` file."""

import os
from collections.abc import Collection
from datetime import UTC, datetime, time, timedelta
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Struct

from ...config import Settings, UserError
from ...config.files import read_toml
from ...config.watchlist import load_watchlist
from ..signals.alerts import FRESH
from ..signals.series import classes_of

Topic = Literal["serious", "rises", "cases", "sources"]
TOPICS: tuple[Topic, ...] = get_args(Topic)

WEBHOOK = "webhook_url"
"""The recipient that the setting of this name makes."""


class Recipient(Struct, kw_only=True, forbid_unknown_fields=True):
    name: str
    url: str = ""
    """An Apprise address. It holds a secret, and is never shown."""
    url_variable: str | None = None
    """The environment variable that holds the address instead."""
    drugs: list[str] = []
    kinds: list[Topic] = msgspec.field(default_factory=lambda: list(TOPICS))
    digest: bool | str = False
    """True, or a time of day in UTC, for one message a day."""
    within_days: Annotated[int, msgspec.Meta(ge=1, le=366)] = FRESH.days
    """How old a post may be and still be news. An archive that is imported weekly needs more."""

    def wants(self, topic: Topic, drugs: Collection[str]) -> bool:
        """What concerns no drug in particular goes to all who chose its kind."""
        if topic not in self.kinds or not (drugs and self.drugs):
            return topic in self.kinds
        covering = {name for drug in drugs for name in (drug, *drug.split("/"), *classes_of(drug))}
        return any(own in covering or not set(classes_of(own)).isdisjoint(drugs) for own in self.drugs)

    def next_message_at(self, now: datetime) -> datetime:
        if self.digest is False:
            return now
        hour = time(7) if self.digest is True else time.fromisoformat(self.digest.zfill(5))
        today = datetime.combine(now.date(), hour, hour.tzinfo or UTC)
        return today + timedelta((now - today).days + 1)


class _File(Struct, forbid_unknown_fields=True):
    recipient: list[Recipient] = []


def load_recipients(settings: Settings) -> list[Recipient]:
    """No file means nobody. Drugs come back as generic names. Raises UserError for a bad file."""
    path = settings.recipients
    if not path.exists():
        if "recipients" in settings.model_fields_set:  # a mistyped path must not pass for silence
            raise UserError(f"setting recipients: there is no file at {path}")
        return []
    try:
        recipients = msgspec.convert(read_toml(path), _File).recipient
    except msgspec.ValidationError as error:
        raise UserError(
            f"{path}: {error}; each [[recipient]] has a name and a url, and may have drugs,"
            f' kinds ({", ".join(TOPICS)}), digest = "HH:MM" and within_days'
        ) from None
    names = {WEBHOOK}
    for recipient in recipients:
        try:
            _complete(recipient, names, settings)
        except UserError as error:
            raise UserError(f"{path}, recipient {recipient.name!r}: {error}") from None
    return recipients


def _complete(recipient: Recipient, names: set[str], settings: Settings) -> None:
    from ...models.drugs import DrugFinder

    if not (recipient.name.strip() and recipient.name.isprintable()) or recipient.name in names:
        raise UserError("each needs a name of its own")
    names.add(recipient.name)
    if recipient.url_variable:
        recipient.url = os.environ.get(recipient.url_variable, "")
    if not recipient.url.strip():
        raise UserError(
            f"set the variable {recipient.url_variable}" if recipient.url_variable else "it needs a url"
        )
    try:
        recipient.next_message_at(datetime.now(UTC))
    except ValueError:
        raise UserError(
            f'digest must be a time of day in UTC, such as "07:30", not {recipient.digest!r}'
        ) from None
    finder = DrugFinder(load_watchlist(settings.watchlist), settings.models)
    for place, name in enumerate(recipient.drugs):
        if (generic := finder.resolve(name)) is None:
            likely = finder.suggest(name)
            raise UserError(
                f"{name!r} is not a known drug" + (f"; did you mean {likely[0]!r}?" if likely else "")
            )
        recipient.drugs[place] = generic
