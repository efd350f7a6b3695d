"""Whether a reaction is already on a product's label, according to what has been imported."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Any, Literal, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, Connection, FromClause, Row, case, exists, func, or_, select

from ...store.engines import chunks
from ...store.tables import label_drugs, label_effects, label_relations
from .sources import read_label_sources, remove_labels, replace_labels

__all__ = [
    "GROUP_PREFIX",
    "Label",
    "LabelStatus",
    "Pair",
    "label_status",
    "read_label_sources",
    "read_labels",
    "remove_labels",
    "replace_labels",
]

LabelStatus = Literal["labelled", "related", "unlabelled", "unknown"]
"""`related` means that the label lists a near or narrower term, and `unknown` that there is no label."""
Pair = tuple[str | None, str | None]
"""A generic name and a concept id."""
Key = TypeVar("Key", bound=tuple[str | None, ...])
"""A pair, which a brand may follow."""

GROUP_PREFIX = "group:"
"""Starts the id of a group of concepts."""
_NEVER_LISTED = (GROUP_PREFIX, "situation:")


class Label(NamedTuple):
    """A reaction's status, with the newest label that gives it."""

    status: LabelStatus = "unknown"
    source: str | None = None
    dated: date | None = None
    product: str | None = None
    region: str | None = None
    listed_as: str | None = None
    """The label's own term, where that is another one."""
    id: str | None = None


def label_status(
    drug: ColumnElement[Any], concept_id: ColumnElement[Any], brand: ColumnElement[Any] | None = None
) -> ColumnElement[LabelStatus]:
    """The status of another table's row, as a SQL expression to select, filter or sort by.

    A brand is judged by its own labels and the generic ones; no brand, by all of the drug's.

    >>> from sidestream.services.store.tables import findings
    >>> unlabelled = label_status(*findings.c["drug", "concept_id", "brand"]) == "unlabelled"
    """

    def applies(table: FromClause) -> list[ColumnElement[bool]]:
        if brand is None:
            return [table.c.drug == drug]
        named = func.lower(func.coalesce(brand, ""))
        return [table.c.drug == drug, or_(named == "", table.c.brand == "", table.c.brand == named)]

    def lists(concept: ColumnElement[Any]) -> ColumnElement[bool]:
        listing = exists().where(*applies(label_effects), label_effects.c.concept_id == concept)
        return listing.correlate_except(label_effects)

    near = label_relations.c
    # "labelled" sorts before "related".
    through_another = select(func.min(near.status)).where(
        near.concept_id == concept_id, lists(near.listed_id)
    )
    return case(
        (~exists().where(*applies(label_drugs)).correlate_except(label_drugs), "unknown"),
        (lists(concept_id), "labelled"),
        (or_(func.coalesce(concept_id, "") == "", *map(concept_id.startswith, _NEVER_LISTED)), "unknown"),
        else_=func.coalesce(
            through_another.correlate_except(label_relations).scalar_subquery(), "unlabelled"
        ),
    )


def read_labels(connection: Connection, keys: Iterable[Key]) -> dict[Key, Label]:
    """The status of each `(drug, concept_id)` or `(drug, concept_id, brand)`, as `label_status` gives it."""
    found = dict.fromkeys(keys, Label())
    whole = [key for key in found if key[0] and key[1] and not key[1].startswith(_NEVER_LISTED)]
    for chunk in chunks(whole):
        shelf = _Shelf(connection, {key[0] for key in chunk}, {key[1] for key in chunk})
        found.update((key, shelf.judge(*key)) for key in chunk)
    return found


class _Shelf:
    """What the current labels of some drugs say of some concepts."""

    def __init__(self, connection: Connection, drugs: set[str | None], concepts: set[str | None]) -> None:
        self._labels: dict[str | None, list[Row[Any]]] = defaultdict(list)
        self._near: dict[str | None, list[Row[Any]]] = defaultdict(list)
        self._listing: dict[Pair, set[str]] = defaultdict(set)
        label, effect, near = label_drugs.c, label_effects.c, label_relations.c
        current = select(label_drugs).where(label.drug.in_(drugs), label.current)
        for row in connection.execute(current.order_by(label.dated.desc(), label.source.desc(), label.id)):
            self._labels[row.drug].append(row)
        if not self._labels:
            return
        related = select(label_relations).where(near.concept_id.in_(concepts))
        for row in connection.execute(related.order_by(near.status, near.listed)):
            self._near[row.concept_id].append(row)
        wanted = concepts | {row.listed_id for rows in self._near.values() for row in rows}
        effects = select(*effect["drug", "concept_id", "label_id"]).where(effect.drug.in_(self._labels))
        for drug, concept_id, label_id in connection.execute(effects):
            if concept_id in wanted:
                self._listing[drug, concept_id].add(label_id)

    def judge(self, drug: str | None, concept_id: str | None, brand: str | None = None) -> Label:
        labels = [label for label in self._labels[drug] if not brand or label.brand in ("", brand.lower())]
        ways: list[tuple[str | None, LabelStatus, str | None]] = [(concept_id, "labelled", None)]
        ways += [(row.listed_id, row.status, row.listed) for row in self._near[concept_id]]
        for listed_id, status, listed_as in ways:
            if listing := self._listing.get((drug, listed_id)):
                for label in labels:
                    if label.id in listing:
                        return _according_to(label, status, listed_as)
        return _according_to(labels[0], "unlabelled", None) if labels else Label()


def _according_to(label: Row[Any], status: LabelStatus, listed_as: str | None) -> Label:
    product, region = label.product or None, label.region or None
    return Label(status, label.source, label.dated, product, region, listed_as, label.id)
