"""Storing and removing the labels of an imported source."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import UTC, date, datetime
from typing import Any

from sqlalchemy import Connection, Row, Select, delete, distinct, func, insert, literal, select, update

from ....models.labels.records import Effect
from ....models.labels.relations import Relation
from ...store.engines import chunks, insert_rows
from ...store.tables import (
    label_corrections,
    label_drugs,
    label_effects,
    label_quotes,
    label_relations,
    label_sources,
)
from .records import ProductLabel

_LABELS_AT_ONCE = 100


def read_label_sources(connection: Connection) -> list[dict[str, Any]]:
    """What has been imported: `name`, `dated`, `imported_at`, and how many `drugs` and `pairs`."""
    query = select(label_sources).order_by(label_sources.c.name)
    return [dict(row) for row in connection.execute(query).mappings()]


def replace_labels(
    connection: Connection, source: str, dated: date, pairs: Collection[tuple[str, str]]
) -> None:
    """Make these pairs of a generic name and a concept id all that `source` says."""
    effects = defaultdict(list)
    for drug, concept_id in pairs:
        effects[drug].append(Effect(concept_id, ""))
    labels = [ProductLabel(drug=drug, effects=listed) for drug, listed in effects.items()]
    replace_source(connection, source, dated, labels)


def replace_source(
    connection: Connection, source: str, dated: date, labels: Iterable[ProductLabel]
) -> dict[str, Any]:
    """Make these labels all that `source` says, and return its row. `dated` is for those without a date.

    Other sources are left alone, but for which of a product's documents is the current one.
    """
    drugs = _clear(connection, source)
    for chunk in chunks(labels, _LABELS_AT_ONCE):
        _insert(connection, source, dated, chunk)
        drugs.update(label.drug for label in chunk)
    _settle(connection, drugs)
    own, correction = label_drugs.c.source == source, label_corrections.c
    corrected = own & label_drugs.c.current & label_drugs.c.id.in_(select(correction.label_id))
    for label in connection.execute(select(label_drugs).where(corrected)).all():
        apply_corrections(connection, label)
    newest = connection.scalar(select(func.max(label_drugs.c.dated)).where(own)) or dated
    row = {"name": source, "imported_at": datetime.now(UTC), "dated": newest, **_totals(connection, source)}
    connection.execute(insert(label_sources).values(row))
    return row


def remove_labels(connection: Connection, source: str) -> bool:
    """Remove a source, with the corrections of its labels. False means that there was no such source."""
    known = connection.scalar(select(label_sources.c.name).where(label_sources.c.name == source))
    own = select(label_drugs.c.id).where(label_drugs.c.source == source)
    connection.execute(delete(label_corrections).where(label_corrections.c.label_id.in_(own)))
    _settle(connection, _clear(connection, source))
    return known is not None


def replace_relations(connection: Connection, relations: list[Relation]) -> None:
    connection.execute(delete(label_relations))
    connection.execute(insert(label_relations), [relation._asdict() for relation in relations])


def apply_corrections(connection: Connection, label: Row[Any]) -> None:
    """Bring what is in force for a current label into line with its corrections."""
    correction, effect = label_corrections.c, label_effects.c
    corrected = select(correction.concept_id).where(correction.label_id == label.id)
    own = (effect.drug == label.drug) & (effect.label_id == label.id)
    connection.execute(delete(label_effects).where(own, effect.concept_id.in_(corrected)))
    _put_in_force(connection, label, corrected.where(correction.listed))


def _clear(connection: Connection, source: str) -> set[str]:
    """Delete all of a source but its corrections, and return its drugs."""
    own = label_drugs.c.source == source
    drugs = set(connection.scalars(select(label_drugs.c.drug).where(own)))
    quoted = label_quotes.c.label_id.in_(select(label_drugs.c.id).where(own))
    connection.execute(delete(label_quotes).where(quoted))
    for chunk in chunks(drugs):
        effect = label_effects.c
        connection.execute(delete(label_effects).where(effect.drug.in_(chunk), effect.source == source))
    connection.execute(delete(label_drugs).where(own))
    connection.execute(delete(label_sources).where(label_sources.c.name == source))
    return drugs


def _insert(connection: Connection, source: str, dated: date, labels: list[ProductLabel]) -> None:
    """A document is not in force until `_settle` has compared it with the product's others."""
    heads, quotes, effects = [], [], []
    for label in labels:
        key, shared = label.id_in(source), {"drug": label.drug, "source": source, "brand": label.brand}
        head = {name: getattr(label, name) for name in ("product", "region", "route", "document")}
        heads.append(
            head | shared | {"id": key, "dated": label.dated or dated, "current": not label.document}
        )
        for effect in label.effects:
            pair = {"label_id": key, "concept_id": effect.concept_id}
            if label.document:
                quotes.append({**pair, "sections": effect.sections, "quote": effect.quote})
            else:
                effects.append(pair | shared)
    # Each strength or packager may have a document of its own. Those of one day add up.
    for table, rows in ((label_drugs, heads), (label_quotes, quotes), (label_effects, effects)):
        insert_rows(connection, table, rows, if_new=True)


def _settle(connection: Connection, drugs: set[str]) -> None:
    """Put the newest documents of each product, region and route in force, and no others."""
    effect = label_effects.c
    for chunk in chunks(sorted(drugs), _LABELS_AT_ONCE):
        documents = select(label_drugs).where(label_drugs.c.drug.in_(chunk), label_drugs.c.document)
        newest: dict[tuple[str, ...], date] = {}
        for label in connection.execute(documents.order_by(label_drugs.c.dated.desc())).all():
            series = label.drug, label.product.casefold(), label.region, label.route
            current = newest.setdefault(series, label.dated) == label.dated
            if current == label.current:
                continue
            connection.execute(
                update(label_drugs).where(label_drugs.c.id == label.id).values(current=current)
            )
            if current:
                read = select(label_quotes.c.concept_id).where(label_quotes.c.label_id == label.id)
                _put_in_force(connection, label, read)
                apply_corrections(connection, label)
            else:
                own = (effect.drug == label.drug) & (effect.label_id == label.id)
                connection.execute(delete(label_effects).where(own))


def _put_in_force(connection: Connection, label: Row[Any], concept_ids: Select[str]) -> None:
    rows = concept_ids.add_columns(*map(literal, (label.drug, label.id, label.source, label.brand)))
    columns = ["concept_id", "drug", "label_id", "source", "brand"]
    connection.execute(insert(label_effects).from_select(columns, rows))


def _totals(connection: Connection, source: str) -> dict[str, int | None]:
    label, effect, quote = label_drugs.c, label_effects.c, label_quotes.c
    listed = select(effect.drug, effect.concept_id).where(effect.source == source)
    read = select(label.drug, quote.concept_id).where(label.source == source, quote.label_id == label.id)
    return {
        "drugs": connection.scalar(select(func.count(distinct(label.drug))).where(label.source == source)),
        "pairs": connection.scalar(select(func.count()).select_from(listed.union(read).subquery())),
    }
