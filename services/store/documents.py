"""Documents to rows and back. A writer calls `lock_posts` first and `mark_changed` last."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime

import msgspec
from sqlalchemy import Connection, RowMapping, Table, delete, insert, select, update

from ...models import Document, DrugMention, Post, Reaction
from ...streams.identity import Keys
from .days import UNDATED, Day
from .engines import chunks, upsert
from .rows import Values, counting_values, drug_rows, finding_rows, model_set_id, post_row
from .tables import decisions, findings, model_sets, muted_authors, post_drugs, posts

_SHARED = ("source", "dataset", "day", "author", "thread", "wording")


def insert_documents(
    connection: Connection, documents: Sequence[Document], keys: Keys, now: datetime, edited: Collection[str]
) -> set[Day]:
    """Store posts. Those whose keys are in `edited` replace a revision, and come back for review."""
    days = days_of(connection, edited)
    for chunk in chunks(edited):
        connection.execute(delete(posts).where(posts.c.key.in_(chunk)))
        connection.execute(update(decisions).where(decisions.c.post_key.in_(chunk)).values(reopened=True))
    shared = [counting_values(document, keys) for document in documents]
    _insert(
        connection, posts, [post_row(d, values, now) for d, values in zip(documents, shared, strict=True)]
    )
    return days | _write_results(connection, documents, shared, edited, now)


def rewrite_results(connection: Connection, documents: Sequence[Document], now: datetime) -> set[Day]:
    """Replace what was found in stored posts, after a decision or a newer model. Decisions are kept.

    A document whose post has been edited or erased since it was loaded is left out.
    """
    stored = {
        row["key"]: row
        for chunk in chunks(document.key for document in documents)
        for row in connection.execute(select(posts).where(posts.c.key.in_(chunk))).mappings()
    }
    current = [d for d in documents if d.key in stored and stored[d.key]["revised_at"] == d.post.revised_at]
    for index, document in enumerate(current):
        has_text = stored[document.key]["text"] is not None
        if not has_text:  # it may have expired meanwhile, and its words must not come back
            post = msgspec.structs.replace(document.post, withheld=True)
            current[index] = msgspec.structs.replace(document, post=post)
        connection.execute(
            update(posts).where(posts.c.key == document.key),
            {
                "mentions": document.drugs if has_text else None,
                "assumed_drug": document.assumed_drug,
                "tags": document.tags,
                "model_set": model_set_id(document.versions),
            },
        )
    shared = [{name: stored[document.key][name] for name in _SHARED} for document in current]
    return _write_results(connection, current, shared, [document.key for document in current], now)


def load_documents(connection: Connection, keys: Sequence[str]) -> list[Document]:
    """The stored posts among `keys`, in order, as reviewed. Words that are no longer kept are empty."""
    rows = by_post(connection, findings, keys)
    versions = {row.id: row.versions for row in connection.execute(select(model_sets))}
    stored = {
        row["key"]: row
        for chunk in chunks(keys)
        for row in connection.execute(select(posts).where(posts.c.key.in_(chunk))).mappings()
    }
    # Without the text, the drugs are known but not where they stood.
    named = by_post(connection, post_drugs, [key for key, row in stored.items() if row["mentions"] is None])
    documents = []
    for key in filter(stored.__contains__, keys):
        row = stored[key]
        fields = {name: row[name] for name in Post.__struct_fields__ if name in row}
        fields.update(id=row["post_id"] or "", text=row["text"] or "", source=row["source"] or None)
        unplaced = [DrugMention(d["drug"], "", 0, 0, d["brand"]) for d in named[key] if not d["assumed"]]
        documents.append(
            Document(
                post=Post(drug=row["assumed_drug"], **fields),
                key=key,
                dataset=row["dataset"],
                drugs=unplaced or msgspec.convert(row["mentions"] or [], list[DrugMention]),
                assumed_drug=row["assumed_drug"],
                reactions=_reactions(rows[key]),
                tags=row["tags"],
                versions=dict(versions[row["model_set"]]),
            )
        )
    return documents


def days_of(connection: Connection, keys: Collection[str]) -> set[Day]:
    query = select(posts.c.dataset, posts.c.source, posts.c.day)
    return {
        Day(dataset, source, day or UNDATED)
        for chunk in chunks(keys)
        for dataset, source, day in connection.execute(query.where(posts.c.key.in_(chunk)))
    }


def muted_among(connection: Connection, authors: Collection[str | None]) -> set[str]:
    """Those of the authors whose posts are stored but never counted."""
    author = muted_authors.c.author
    return {
        muted
        for chunk in chunks(filter(None, authors))
        for muted in connection.scalars(select(author).where(author.in_(chunk)))
    }


def _write_results(
    connection: Connection,
    documents: Sequence[Document],
    shared: Sequence[Values],
    replaced: Collection[str],
    now: datetime,
) -> set[Day]:
    for chunk in chunks(replaced):
        for table in (findings, post_drugs):
            connection.execute(delete(table).where(table.c.post_key.in_(chunk)))
    decided = by_post(connection, decisions, replaced)
    pairs = list(zip(documents, shared, strict=True))
    named = [row for d, values in pairs for row in drug_rows(d, values, decided[d.key])]
    found = [row for d, values in pairs for row in finding_rows(d, values, decided[d.key])]
    if muted := muted_among(connection, {values["author"] for values in shared}):
        unheard = {"in_trends": False, "counted": False, "review": "muted"}
        named = [{**row, "in_trends": False} if row["author"] in muted else row for row in named]
        found = [{**row, **unheard} if row["author"] in muted else row for row in found]
    _insert(connection, post_drugs, named)
    _insert(connection, findings, found)
    used = {model_set_id(document.versions): document.versions for document in documents}
    new_sets = [
        {"id": name, "versions": dict(sorted(used[name].items())), "first_used_at": now} for name in used
    ]
    upsert(connection, model_sets, new_sets)
    return {Day(values["dataset"], values["source"], values["day"] or UNDATED) for values in shared}


def _insert(connection: Connection, table: Table, rows: list[Values]) -> None:
    if rows:
        connection.execute(insert(table), rows)


def by_post(connection: Connection, table: Table, keys: Collection[str]) -> dict[str, list[RowMapping]]:
    grouped: dict[str, list[RowMapping]] = defaultdict(list)
    for chunk in chunks(keys):
        query = select(table).where(table.c.post_key.in_(chunk)).order_by(*table.primary_key)
        for row in connection.execute(query).mappings():
            grouped[row["post_key"]].append(row)
    return grouped


def _reactions(rows: Sequence[RowMapping]) -> list[Reaction]:
    reactions: dict[tuple[int, int], Reaction] = {}
    for row in rows:
        span = row["start"], row["end"]
        if span not in reactions:
            fields = {name: row[name] for name in Reaction.__struct_fields__ if name in row}
            fields.update(text=row["text"] or "", hard_terms=row["hard_terms"] or [])
            reactions[span] = msgspec.convert(fields, Reaction)
        if row["drug"]:
            reactions[span].drugs.append(row["drug"])
    return list(reactions.values())
