"""A page of a list, and cursors for the lists that are ranked by counts."""

from typing import Any, Generic, TypeVar

from msgspec import Struct
from sqlalchemy import ColumnElement

from ...config import UserError

T = TypeVar("T")

BAD_CURSOR = "the cursor is not one that a page gave; start again without it"


class Page(Struct, Generic[T]):
    items: list[T]
    next: int | None
    """The `offset` of the next page."""
    cursor: str | None = None
    """Of the next page, in a list that can shrink while it is read. An offset would then skip some."""

    @classmethod
    def of(cls, items: list[T], offset: int, limit: int) -> "Page[T]":
        """From up to `limit` + 1 items: the extra one says that there is a next page."""
        return cls(items[:limit], offset + limit if len(items) > limit else None)

    def ranked_by(self, *fields: str) -> "Page[T]":
        """With the cursor that `ranked_after` reads."""
        if self.next:
            self.cursor = "_".join(str(getattr(self.items[-1], field)) for field in fields)
        return self


def ranked_after(cursor: str, *columns: ColumnElement[Any]) -> ColumnElement[bool]:
    """The rows that follow a cursor's own, which may be gone. The columns are falling counts, then a name."""
    *counts, name = columns
    *numbers, last = cursor.split("_", len(counts))
    if len(numbers) != len(counts) or not all(one.isdecimal() and len(one) < 10 for one in numbers):
        raise UserError(BAD_CURSOR)
    after = name > last
    for column, number in reversed(list(zip(counts, map(int, numbers), strict=True))):
        after = (column < number) | ((column == number) & after)
    return after
