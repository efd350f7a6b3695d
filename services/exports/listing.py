"""The line listing: a row for each reported reaction and suspect drug.

A filter that asks about whole posts also gives a row for each post and drug that has no reaction to show.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import msgspec
from sqlalchemy import Connection, Executable, Table, null, select, union_all

from ..listings.filters import Filter
from ..store.documents import by_post
from ..store.engines import chunks
from ..store.reports import stream
from ..store.tables import case_details, decisions, findings, model_sets, post_flags, posts
from ..vocabulary.labels.status import read_labels

Row = dict[str, Any]

# Programs read these by position, so new columns only ever go at the end of LATER_COLUMNS.
FIRST_COLUMNS = [
    *("post_id", "created_at", "drug", "concept_id", "concept", "start", "end", "text", "post_text"),
    *("brand", "attribution", "status", "confidence", "serious", "difficult", "review"),
    *("source", "dataset", "url", "author", "tags", "post_key", "versions"),
    *("reviewer", "decided_at", "reason", "dose", "onset", "outcome"),
]
LATER_COLUMNS = ["label", "seriousness", "possibly_serious", "situations", "condition"]
COLUMNS = [*FIRST_COLUMNS, *LATER_COLUMNS]

REPEATED_CHARACTERS = 200_000
"""Once a post's rows have repeated this much of its text, its further rows leave `post_text` empty."""

_FOUND = (
    *("post_key", "created_at", "drug", "brand", "serious", "review", "concept_id", "concept"),
    *("start", "end", "attribution", "status", "confidence", "difficult"),
)
_OF_POST = ("post_id", "url", "author", "tags", "seriousness", "possibly_serious", "condition")
_POSTS_A_FETCH = 200


def rows(connection: Connection, where: Filter) -> Iterator[Row]:
    """Oldest first, for a resolved filter."""
    versions = {row.id: row.versions for row in connection.execute(select(model_sets))}
    grouped = groupby(stream(connection, _query(where)), itemgetter("post_key"))
    for chunk in chunks(((key, list(found)) for key, found in grouped), _POSTS_A_FETCH):
        keys = [key for key, _ in chunk]
        query = select(*posts.c["key", "text", "source", "dataset", "model_set", *_OF_POST])
        stored = {
            row["key"]: row for row in connection.execute(query.where(posts.c.key.in_(keys))).mappings()
        }
        decided, details = by_post(connection, decisions, keys), by_post(connection, case_details, keys)
        labels = read_labels(connection, ((r["drug"], r["concept_id"]) for _, found in chunk for r in found))
        for key, found in chunk:
            if post := stored.get(key):  # unless it was erased a moment ago
                shared = {
                    **{name: post[name] for name in _OF_POST},
                    **{name: post[name] or None for name in ("source", "dataset")},
                    **{name: row[name] for row in details[key] for name in ("dose", "onset", "outcome")},
                    "versions": versions.get(post["model_set"]),
                    "situations": post["tags"],
                }
                standing = {(row["start"], row["end"]): row for row in decided[key] if not row["reopened"]}
                for number, row in enumerate(found):
                    row["label"] = labels[row["drug"], row["concept_id"]].status
                    if decision := standing.get((row["start"], row["end"])):
                        row |= {name: decision[name] for name in ("reviewer", "decided_at", "reason")}
                    yield _whole({**shared, **row}, post["text"], number)


def as_jsonl(records: Iterable[object]) -> Iterator[bytes]:
    return map(msgspec.json.Encoder().encode_lines, chunks(records, 200))


def _whole(row: Row, text: str | None, number: int) -> Row:
    if text is not None:
        row["text"] = None if row["start"] is None else text[row["start"] : row["end"]]
        row["post_text"] = text if number * len(text) < REPEATED_CHARACTERS else None
    row["drug"] = row["drug"] or None
    return {name: row.get(name) for name in COLUMNS}


def _query(where: Filter) -> Executable:
    def fitting(table: Table) -> Any:
        columns = (table.c[name] if name in table.c else null().label(name) for name in _FOUND)
        return select(*columns).where(table.c.counted == where.counted)

    query = fitting(findings).where(*where.conditions(findings))
    if where.by_post:
        bare = ~where.has_finding(post_flags, findings.alias())
        query = union_all(query, fitting(post_flags).where(*where.flag_conditions(post_flags), bare))
    found = query.subquery().c
    order = found.created_at.nulls_last(), found.post_key, found.start.nulls_last(), found.end, found.drug
    return select(*found).order_by(*order)
