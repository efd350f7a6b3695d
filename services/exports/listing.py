"""The line listing: a row for each reported reaction and suspect drug.

A filter that asks about whole posts also gives a row for each post and drug that has no reaction to show.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import msgspec
from sqlalchemy import Connection, Executable, Select, SelectBase, Table, exists, null, select, union_all

from ..listings.filters import Filter
from ..store.engines import among, chunks
from ..store.reports import stream
from ..store.tables import case_details, decisions, findings, model_sets, post_flags, posts
from ..vocabulary import Coding, read_codings, read_labels

Row = dict[str, Any]

# Programs read these by position, so new columns only ever go at the end of LATER_COLUMNS.
FIRST_COLUMNS = [
    *("post_id", "created_at", "drug", "concept_id", "concept", "start", "end", "text", "post_text"),
    *("brand", "attribution", "status", "confidence", "serious", "difficult", "review"),
    *("source", "dataset", "url", "author", "tags", "post_key", "versions"),
    *("reviewer", "decided_at", "reason", "dose", "onset", "outcome"),
]
LATER_COLUMNS = ["label", "seriousness", "possibly_serious", "situations", "condition", *Coding._fields]
COLUMNS = [*FIRST_COLUMNS, *LATER_COLUMNS]

REPEATED_CHARACTERS = 200_000
"""Once a post's rows have repeated this much of its text, its further rows leave `post_text` empty."""

_FOUND = (
    *("post_key", "drug", "brand", "serious", "review", "concept_id", "concept"),
    *("start", "end", "attribution", "status", "confidence", "difficult"),
)
_OF_POST = ("post_id", "url", "author", "tags", "seriousness", "possibly_serious", "condition")
_DETAILS = ("dose", "onset", "outcome")
_POSTS_A_FETCH = 200

_labelled_as = itemgetter("drug", "concept_id", "brand")
_span = itemgetter("post_key", "start", "end")


def rows(connection: Connection, where: Filter) -> Iterator[Row]:
    """Oldest first, for a resolved filter."""
    return _rows(connection, _query(where))


def rows_of(connection: Connection, keys: Iterable[str]) -> Iterator[Row]:
    """Every counted row of these posts, in their order."""
    for chunk in chunks(keys, _POSTS_A_FETCH):
        places = {key: place for place, key in enumerate(chunk)}
        yield from sorted(_rows(connection, _query_of(chunk)), key=lambda row: places[row["post_key"]])


def _rows(connection: Connection, wanted: Executable) -> Iterator[Row]:
    versions = {row.id: row.versions for row in connection.execute(select(model_sets))}
    grouped = groupby(stream(connection, wanted), itemgetter("post_key"))
    for chunk in chunks(((key, list(found)) for key, found in grouped), _POSTS_A_FETCH):
        keys = [key for key, _ in chunk]
        _add_reviews(connection, keys, [row for _, found in chunk for row in found])
        query = select(*posts.c["key", "text", "source", "dataset", "model_set", *_OF_POST])
        query = query.add_columns(*case_details.c[_DETAILS]).where(among(connection, posts.c.key, keys))
        query = query.outerjoin(case_details, case_details.c.post_key == posts.c.key)
        stored = {post["key"]: post for post in stream(connection, query)}
        for key, found in chunk:
            if post := stored.get(key):  # unless it was erased a moment ago
                text = post.pop("text")
                post |= {name: post[name] or None for name in ("source", "dataset")}
                post |= {"versions": versions.get(post["model_set"]), "situations": post["tags"]}
                yield from (_whole(post | row, text, number) for number, row in enumerate(found))


def as_jsonl(records: Iterable[object]) -> Iterator[bytes]:
    return map(msgspec.json.Encoder().encode_lines, chunks(records, 200))


def _add_reviews(connection: Connection, keys: list[str], found: list[Row]) -> None:
    """Add what reviewers, the labels and MedDRA say of each reaction."""
    query = select(decisions).where(among(connection, decisions.c.post_key, keys), ~decisions.c.reopened)
    standing = {_span(decision): decision for decision in stream(connection, query)}
    labels = read_labels(connection, map(_labelled_as, found))
    chosen = [decision["llt_code"] for decision in standing.values()]
    codings = read_codings(connection, (row["concept_id"] for row in found), chosen)
    for row in found:
        decision = standing.get(_span(row), {})
        row |= {name: decision.get(name) for name in ("reviewer", "decided_at", "reason")}
        row["label"] = labels[_labelled_as(row)].status
        if row["concept_id"]:
            row |= codings.of(row["concept_id"], decision.get("llt_code"))._asdict()


def _whole(row: Row, text: str | None, number: int) -> Row:
    if text is not None:
        row["text"] = None if row["start"] is None else text[row["start"] : row["end"]]
        row["post_text"] = text if number * len(text) < REPEATED_CHARACTERS else None
    row["drug"] = row["drug"] or None
    return {name: row.get(name) for name in COLUMNS}


def _query(where: Filter) -> Executable:
    query = _fitting(findings, where).where(*where.conditions(findings))
    if not where.by_post:
        return _in_order(query)
    return _in_order(union_all(query, _bare(where).where(*where.flag_conditions(post_flags))))


def _query_of(keys: Collection[str]) -> Executable:
    flag, other = post_flags.c, post_flags.alias().c
    same = (other.post_key == flag.post_key) & (other.drug == flag.drug)
    once = ~exists().where(same, other.counted, other.kind < flag.kind)
    reactions = _fitting(findings, Filter()).where(findings.c.post_key.in_(keys))
    return _in_order(union_all(reactions, _bare(Filter()).where(flag.post_key.in_(keys), once)))


def _fitting(table: Table, where: Filter) -> Select[Any]:
    columns = (table.c[name] if name in table.c else null().label(name) for name in _FOUND)
    return select(*columns).where(table.c.counted == where.counted)


def _bare(where: Filter) -> Select[Any]:
    return _fitting(post_flags, where).where(~where.has_finding(post_flags, findings.alias()))


def _in_order(query: SelectBase) -> Executable:
    found = query.subquery().c
    created_at = select(posts.c.created_at).where(posts.c.key == found.post_key).label("created_at")
    order = created_at.nulls_last(), found.post_key, found.start.nulls_last(), found.end, found.drug
    return select(*found, created_at).order_by(*order)
