"""Documents to rows and back. A writer calls `lock_posts` first."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from sqlalchemy import Connection, RowMapping, Table, bindparam, delete, select, update

from ...models import Document, Post
from ...streams.identity import Keys
from .answers import concepts_in, name_concepts, unpack
from .counted import queue_new, queue_stored
from .engines import among, chunks, insert_rows, upsert
from .overlay import Decided, Reviewed, lay_over
from .rows import (
    Values,
    answer_values,
    counting_values,
    drug_rows,
    finding_rows,
    flag_rows,
    model_set_id,
    post_row,
    reviewed_values,
)
from .tables import (
    account_states,
    assessments,
    concept_names,
    decisions,
    findings,
    model_sets,
    muted_authors,
    post_drugs,
    post_flags,
    posts,
    undo_steps,
)

_SHARED = ("source", "dataset", "day", "author")
_AS_STORED = ("created_at", "author", "lang", "drug_confirmed", "url", "thread", "revised_at", "withheld")
_DERIVED = {post_drugs: drug_rows, findings: finding_rows, post_flags: flag_rows}

_Result = tuple[Document, Values, Reviewed]


def insert_documents(
    connection: Connection, documents: Sequence[Document], keys: Keys, now: datetime, edited: Collection[str]
) -> None:
    """Store posts. Those whose keys are in `edited` replace a revision, and come back for review."""
    queue_stored(connection, edited)
    queue_new(connection, documents)
    for chunk in chunks(edited):
        connection.execute(delete(posts).where(posts.c.key.in_(chunk)))
        connection.execute(delete(undo_steps).where(undo_steps.c.post_key.in_(chunk)))
        for table in (decisions, assessments):
            connection.execute(update(table).where(table.c.post_key.in_(chunk)).values(reopened=True))
    decided = read_decided(connection, documents, among=edited)
    results = [(d, counting_values(d), lay_over(d, decided[d.key])) for d in documents]
    insert_rows(connection, posts, [post_row(*result, keys, now) for result in results])
    _save_models(connection, documents, now)
    _derive(connection, results, edited)


def rewrite_results(connection: Connection, documents: Sequence[Document], now: datetime) -> None:
    """Replace the models' answers for stored posts with a newer reading. Decisions are kept.

    A document whose post has been edited or erased since it was loaded is left out.
    """
    stored = read_rows(connection, [document.key for document in documents])
    current = [d for d in documents if d.key in stored and stored[d.key]["revised_at"] == d.post.revised_at]
    answers = {document.key: answer_values(document) for document in current}
    for key, values in answers.items():
        if stored[key]["text"] is None:  # it may have expired meanwhile, and its words must not come back
            values["words"] = None
    queue_stored(connection, answers)
    _update_posts(connection, answers)
    _rename_subjects(connection, current, stored)
    _save_models(connection, current, now)
    refresh_rows(connection, list(answers))


def refresh_rows(connection: Connection, keys: Sequence[str]) -> None:
    """Bring posts' rows in line with their answers and their decisions, after either has changed."""
    for chunk in chunks(keys, 500):
        queue_stored(connection, chunk)
        stored = read_rows(connection, chunk)
        documents = as_documents(connection, stored)
        decided = read_decided(connection, documents)
        results = [
            (d, {name: stored[d.key][name] for name in _SHARED}, lay_over(d, decided[d.key]))
            for d in documents
        ]
        _update_posts(connection, {d.key: reviewed_values(reviewed) for d, _, reviewed in results})
        _derive(connection, results, chunk)


def load_documents(connection: Connection, keys: Sequence[str]) -> list[Document]:
    """The stored posts among `keys`, in order, as the models read them. Words no longer kept are empty."""
    return as_documents(connection, read_rows(connection, keys))


def read_rows(connection: Connection, keys: Sequence[str]) -> dict[str, RowMapping]:
    """The rows of `posts` among `keys`, in order."""
    found = {
        row["key"]: row
        for chunk in chunks(keys)
        for row in connection.execute(select(posts).where(posts.c.key.in_(chunk))).mappings()
    }
    return {key: found[key] for key in keys if key in found}


def as_documents(connection: Connection, stored: Mapping[str, RowMapping]) -> list[Document]:
    by_models: dict[str, list[Document]] = defaultdict(list)
    documents = []
    for key, row in stored.items():
        post = Post(
            id=row["post_id"] or "",
            text=row["text"] or "",
            source=row["source"] or None,
            drug=row["assumed_drug"],
            condition=row["condition"],
            **{name: row[name] for name in _AS_STORED},
        )
        document = Document(post=post, key=key, dataset=row["dataset"], assumed_drug=row["assumed_drug"])
        unpack(document, row["answer"], row["words"])
        by_models[row["model_set"]].append(document)
        documents.append(document)
    for model_set, read in by_models.items():
        versions = connection.scalar(select(model_sets.c.versions).where(model_sets.c.id == model_set))
        names = _read_names(connection, model_set, read)
        for document in read:
            document.versions = dict(versions or {})
            name_concepts(document, names)
    return documents


def read_decided(
    connection: Connection, documents: Sequence[Document], among: Collection[str] | None = None
) -> dict[str, Decided]:
    """What people have said about each post. `among` names the only ones that can have decisions."""
    keys = [document.key for document in documents] if among is None else among
    spans, assessed = by_post(connection, decisions, keys), by_post(connection, assessments, keys)
    authors = {document.post.author for document in documents}
    muted, hidden = muted_among(connection, authors), hidden_among(connection, authors)
    return {
        d.key: Decided(
            spans.get(d.key, ()),
            assessed.get(d.key, [None])[0],
            d.post.author in muted,
            d.post.author in hidden,
        )
        for d in documents
    }


def muted_among(connection: Connection, authors: Collection[str | None]) -> set[str]:
    """Those of the authors whose posts are stored but never counted."""
    muted = muted_authors.c.author
    return set(connection.scalars(select(muted).where(among(connection, muted, filter(None, authors)))))


def hidden_among(connection: Connection, authors: Collection[str | None]) -> set[str]:
    """Those of the authors whose posts are stored but must not be shown."""
    author, hidden = account_states.c["author", "hidden"]
    return set(
        connection.scalars(select(author).where(hidden, among(connection, author, filter(None, authors))))
    )


def by_post(connection: Connection, table: Table, keys: Collection[str]) -> dict[str, list[RowMapping]]:
    grouped: dict[str, list[RowMapping]] = defaultdict(list)
    for chunk in chunks(keys):
        query = select(table).where(table.c.post_key.in_(chunk)).order_by(*table.primary_key)
        for row in connection.execute(query).mappings():
            grouped[row["post_key"]].append(row)
    return grouped


def _derive(connection: Connection, results: Sequence[_Result], replaced: Collection[str]) -> None:
    shown = [result for result in results if not result[2].hidden]
    for table, rows_of in _DERIVED.items():
        for chunk in chunks(replaced):
            connection.execute(delete(table).where(table.c.post_key.in_(chunk)))
        insert_rows(connection, table, [row for result in shown for row in rows_of(*result)])


def _rename_subjects(
    connection: Connection, documents: Sequence[Document], stored: Mapping[str, RowMapping]
) -> None:
    """A newer dictionary may know a post's `drug` field. Its decided reports must count under that name."""
    renamed = {
        d.key: {old: d.assumed_drug}
        for d in documents
        if d.assumed_drug and (old := stored[d.key]["assumed_drug"]) != d.assumed_drug
        if all(mention.name != old for mention in d.drugs)
    }
    for key, rows in by_post(connection, decisions, renamed).items():
        for row in rows:
            drugs = list(dict.fromkeys(renamed[key].get(drug, drug) for drug in row["drugs"]))
            this_one = (column == row[column.name] for column in decisions.primary_key)
            connection.execute(update(decisions).where(*this_one).values(drugs=drugs))


def _update_posts(connection: Connection, values: Mapping[str, Values]) -> None:
    if values:
        statement = update(posts).where(posts.c.key == bindparam("post_key"))
        connection.execute(statement, [{"post_key": key, **row} for key, row in values.items()])


def _save_models(connection: Connection, documents: Sequence[Document], now: datetime) -> None:
    """Record which models read these posts, and what they call the concepts that they found."""
    versions: dict[str, dict[str, str]] = {}
    names: dict[str, dict[str, str]] = defaultdict(dict)
    for document in documents:
        model_set = model_set_id(document.versions)
        versions[model_set] = document.versions
        if document.reactions:
            names[model_set] |= concepts_in(document)
    used = [
        {"id": id, "versions": dict(sorted(versions[id].items())), "first_used_at": now} for id in versions
    ]
    upsert(connection, model_sets, used)
    rows = [
        {"model_set": model_set, "concept_id": concept_id, "concept": concept}
        for model_set in sorted(names)
        for concept_id, concept in sorted(names[model_set].items())
    ]
    insert_rows(connection, concept_names, rows, if_new=True)


def _read_names(connection: Connection, model_set: str, documents: Sequence[Document]) -> dict[str, str]:
    reactions = [reaction for document in documents for reaction in document.reactions]
    ids = {r.concept_id for r in reactions} | {c.concept_id for r in reactions for c in r.candidates}
    named = concept_names.c
    query = select(named.concept_id, named.concept).where(named.model_set == model_set)
    rows = connection.execute(query.where(among(connection, named.concept_id, filter(None, ids))))
    return {row.concept_id: row.concept for row in rows}
