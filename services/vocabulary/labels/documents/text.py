"""What every format gives: a label's names, date and passages."""

import re
from datetime import date

from msgspec import Struct

from .....config import UserError
from .....models.labels.records import Passage

MOST_CHARACTERS = 1_000_000
"""In one label's passages. The longest real ones have about a fifth of that."""


class LabelText(Struct, kw_only=True):
    product: str = ""
    substance: str = ""
    """The active substances, alone or in a sentence."""
    region: str = ""
    route: str = ""
    dated: date | None = None
    passages: list[Passage] = []

    def __post_init__(self) -> None:
        if sum(len(passage.text) for passage in self.passages) > MOST_CHARACTERS:
            raise UserError(f"a label's sections are over the limit of {MOST_CHARACTERS:,} characters")


def compact_date(written: str) -> date | None:
    """
    >>> compact_date("20140113120000")
    datetime.date(2014, 1, 13)
    """
    found = re.search(r"(\d{4})-?(\d\d)-?(\d\d)", written[:40])
    try:
        return date(*map(int, found.groups())) if found else None
    except ValueError:
        return None
