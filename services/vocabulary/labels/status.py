"""Whether a reaction is already on a drug's label, according to the imported sources."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import UTC, date, datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, case, delete, exists, func, insert, select

from ...store.engines import chunks
from ...store.tables import label_drugs, label_effects, label_sources

LabelStatus = Literal["labelled", "unlabelled", "unknown"]
Pair = tuple[str | None, str | None]
"""A generic name and a concept id."""

GROUP_PREFIX = "group:"
"""Starts the id of a group of concepts, which no label lists."""


class Label(NamedTuple):
    """A pair's status, with the newest source that lists the pair, or else the drug."""

    status: LabelStatus = "unknown"
    source: str | None = None
    dated: date | None = None


def label_status(drug: ColumnElement[Any], concept_id: ColumnElement[Any]) -> ColumnElement[LabelStatus]:
    """The status of another table's pair, as a SQL expression to select, filter or sort by.

    >>> from sidestream.services.store.tables import findings
    >>> unlabelled = label_status(findings.c.drug, findings.c.concept_id) == "unlabelled"
    """
    listed = exists().where(label_effects.c.drug == drug, label_effects.c.concept_id == concept_id)
    known = exists().where(label_drugs.c.drug == drug)
    return case(
        (listed.correlate_except(label_effects), "labelled"),
        ((func.coalesce(concept_id, "") == "") | concept_id.startswith(GROUP_PREFIX), "unknown"),
        (known.correlate_except(label_drugs), "unlabelled"),
        else_="unknown",
    )


def read_labels(connection: Connection, pairs: Iterable[Pair]) -> dict[Pair, Label]:
    """The label of every pair given. One without a drug or a concept is unknown."""
    labels = dict.fromkeys(pairs, Label())
    dates = {row["name"]: row["dated"] for row in read_label_sources(connection)}
    whole = [(d, c) for d, c in labels if dates and d and c and not c.startswith(GROUP_PREFIX)]
    for chunk in chunks(whole):
        drugs, concepts = {drug for drug, _ in chunk}, {concept for _, concept in chunk}
        knowing, listing = defaultdict(list), defaultdict(list)
        for drug, source in connection.execute(select(label_drugs).where(label_drugs.c.drug.in_(drugs))):
            knowing[drug].append(source)
        effects = select(label_effects).where(label_effects.c.drug.in_(drugs))
        for drug, concept, source in connection.execute(effects):
            if concept in concepts:
                listing[drug, concept].append(source)
        for pair in chunk:
            if sources := listing.get(pair) or knowing.get(pair[0]):
                dated, newest = max((dates.get(source, date.min), source) for source in sources)
                labels[pair] = Label("labelled" if pair in listing else "unlabelled", newest, dated)
    return labels


def read_label_sources(connection: Connection) -> list[dict[str, Any]]:
    """What has been imported: `name`, `dated`, `imported_at`, and how many `drugs` and `pairs`."""
    query = select(label_sources).order_by(label_sources.c.name)
    return [dict(row) for row in connection.execute(query).mappings()]


def replace_labels(
    connection: Connection, source: str, dated: date, pairs: Collection[tuple[str, str]]
) -> None:
    """Make these distinct pairs all that `source` says. Other sources are left alone."""
    remove_labels(connection, source)
    drugs = sorted({drug for drug, _ in pairs})
    connection.execute(
        insert(label_sources).values(
            name=source, dated=dated, imported_at=datetime.now(UTC), drugs=len(drugs), pairs=len(pairs)
        )
    )
    for names in chunks(drugs):
        connection.execute(insert(label_drugs), [{"drug": drug, "source": source} for drug in names])
    for chunk in chunks(sorted(pairs)):
        rows = [{"drug": drug, "concept_id": concept, "source": source} for drug, concept in chunk]
        connection.execute(insert(label_effects), rows)


def remove_labels(connection: Connection, source: str) -> bool:
    """False means that there was no such source."""
    for table in (label_effects, label_drugs):
        connection.execute(delete(table).where(table.c.source == source))
    return connection.execute(delete(label_sources).where(label_sources.c.name == source)).rowcount > 0
