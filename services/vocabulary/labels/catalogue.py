"""The stored labels, and what each of them lists."""

from datetime import date, datetime

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, func, select

from ....models.labels.records import Section
from ...errors import NotFound
from ...store.tables import label_corrections, label_drugs, label_effects, label_quotes


class LabelRow(Struct, kw_only=True):
    id: str
    drug: str
    product: str
    """Empty for a list's rows that name the generic drug."""
    brand: str
    region: str
    route: str
    dated: date
    source: str
    document: bool
    current: bool
    """No later document of the same product, region and route has been imported."""

    @property
    def title(self) -> str:
        return ", ".join(filter(None, [self.product or self.drug, self.region, str(self.dated)]))


class Correction(Struct, kw_only=True):
    concept: str
    listed: bool
    quote: str
    reviewer: str
    decided_at: datetime


class Listed(Struct, kw_only=True):
    concept_id: str
    sections: list[Section] = []
    """Gravest first. A list's rows and a reviewer's additions have none."""
    quote: str = ""
    label: LabelRow
    correction: Correction | None = None

    @property
    def struck_out(self) -> bool:
        return self.correction is not None and not self.correction.listed


def list_labels(
    connection: Connection, drug: str | None = None, *, limit: int | None = None, offset: int = 0
) -> list[LabelRow]:
    """Documents before lists, then by drug and product, newest first."""
    label = label_drugs.c
    order = label.document.desc(), label.drug, func.lower(label.product), label.dated.desc(), label.id
    query = select(label_drugs).where(*_of(drug)).order_by(*order).limit(limit).offset(offset)
    return [LabelRow(**row) for row in connection.execute(query).mappings()]


def read_label(connection: Connection, label_id: str) -> LabelRow:
    """Raises NotFound."""
    row = connection.execute(select(label_drugs).where(label_drugs.c.id == label_id)).mappings().first()
    if row is None:
        raise NotFound("there is no such label; its source may have been removed or imported again")
    return LabelRow(**row)


def read_entries(connection: Connection, label: LabelRow) -> list[Listed]:
    """All that was read in a label or added to it, with what reviewers have struck out."""
    effect = label_effects.c
    if label.document:
        quoted = select(*label_quotes.c["concept_id", "sections", "quote"])
        query = quoted.where(label_quotes.c.label_id == label.id)
    else:
        query = select(effect.concept_id).where(effect.drug == label.drug, effect.label_id == label.id)
    entries = {row["concept_id"]: Listed(**row, label=label) for row in connection.execute(query).mappings()}
    corrections = select(label_corrections).where(label_corrections.c.label_id == label.id)
    for row in connection.execute(corrections).mappings():
        entry = entries.setdefault(row["concept_id"], Listed(concept_id=row["concept_id"], label=label))
        entry.correction = Correction(**{name: row[name] for name in Correction.__struct_fields__})
        entry.quote = entry.correction.quote or entry.quote
    return [entries[concept_id] for concept_id in sorted(entries)]


def read_effects(connection: Connection, drug: str, brand: str | None = None) -> list[Listed]:
    """What the current labels of a drug, or of one brand, list. A concept comes once for each label."""
    return [
        entry
        for label in list_labels(connection, drug)
        if label.current and (not brand or label.brand in ("", brand.lower()))
        for entry in read_entries(connection, label)
        if not entry.struck_out
    ]


def _of(drug: str | None) -> list[ColumnElement[bool]]:
    return [label_drugs.c.drug == drug] if drug else []
