"""Line listings as CSV, xlsx or JSON Lines, and reviewed posts as labelled data."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from sqlalchemy import Connection

from ..listings.filters import Filter
from ..store import Store
from . import labelled, listing, spreadsheets

Format = Literal["csv", "xlsx", "jsonl", "labelled"]


def export(
    store: Store,
    format: Format,
    where: Filter | None = None,
    *,
    bom: bool = False,
    only: Callable[[Connection], Iterable[str]] | None = None,
) -> Iterator[bytes]:
    """Yield the file piece by piece. Memory does not grow with its length.

    With `bom` a CSV starts with the byte-order mark that Excel needs to read it as UTF-8.
    `only` gives the keys of the posts to list, in place of a filter.
    """
    if bom and format == "csv":
        yield codecs.BOM_UTF8
    where = where or Filter()
    with store.read() as connection:
        if format == "labelled":
            yield from listing.as_jsonl(labelled.labelled_posts(connection, where))
            return
        write = {"csv": spreadsheets.as_csv, "xlsx": spreadsheets.as_xlsx, "jsonl": listing.as_jsonl}[format]
        yield from write(
            listing.rows_of(connection, only(connection)) if only else listing.rows(connection, where)
        )
