"""Schema 0004: a label belongs to a product, region and date, and has quotes and corrections.

Schema 0001 kept no brand, so each of its drugs becomes a label that holds for every brand.
"""

import hashlib

import sqlalchemy as sa
from alembic import op

from sidestream.models.bundle import model_folder
from sidestream.models.labels.relations import relations
from sidestream.models.normaliser.concepts import Concepts

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for table in ("label_drugs", "label_effects"):
        op.execute(f"CREATE TABLE old_{table} AS SELECT * FROM {table}")
        op.drop_table(table)
    labels = op.create_table(
        "label_drugs",
        *_texts("id", "drug", "source", "product", "brand", "region", "route"),
        sa.Column("dated", sa.Date, nullable=False),
        sa.Column("document", sa.Boolean, nullable=False),
        sa.Column("current", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_label_drugs"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "label_effects",
        *_texts("drug", "concept_id", "label_id", "source", "brand"),
        sa.PrimaryKeyConstraint("drug", "concept_id", "label_id", name="pk_label_effects"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "label_quotes",
        *_texts("label_id", "concept_id", "quote"),
        sa.Column("sections", sa.JSON(none_as_null=True), nullable=False),
        sa.PrimaryKeyConstraint("label_id", "concept_id", name="pk_label_quotes"),
    )
    op.create_table(
        "label_corrections",
        *_texts("label_id", "concept_id", "concept", "quote", "reviewer"),
        sa.Column("listed", sa.Boolean, nullable=False),
        sa.Column("decided_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("label_id", "concept_id", name="pk_label_corrections"),
    )
    related = op.create_table(
        "label_relations",
        *_texts("concept_id", "listed_id", "listed", "status"),
        sa.PrimaryKeyConstraint("concept_id", "listed_id", name="pk_label_relations"),
        sqlite_with_rowid=False,
    )
    _carry_over(labels, related)
    # Only now, or SQLite joins by source, and reads each of SIDER's labels for each of its effects.
    op.create_index("ix_label_drugs_drug", "label_drugs", ["drug"])
    op.create_index("ix_label_drugs_source", "label_drugs", ["source"])
    op.drop_table("old_label_drugs")
    op.drop_table("old_label_effects")


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def _carry_over(labels: sa.Table, related: sa.Table) -> None:
    query = sa.text("SELECT drug, source, dated FROM old_label_drugs JOIN label_sources ON name = source")
    old = op.get_bind().execute(query.columns(dated=sa.Date)).mappings().all()
    if not old:
        return
    alike = {"product": "", "brand": "", "region": "", "route": "", "document": False, "current": True}
    op.bulk_insert(labels, [{"id": _id(row["source"], row["drug"]), **row, **alike} for row in old])
    op.execute(
        "INSERT INTO label_effects (drug, concept_id, label_id, source, brand) "
        "SELECT drug, concept_id, id, source, '' FROM old_label_effects JOIN label_drugs USING (drug, source)"
    )
    # Every import writes these again. Without them, near terms would read as unlabelled until the next.
    op.bulk_insert(related, [row._asdict() for row in relations(Concepts(model_folder("normaliser")))])


def _id(source: str, drug: str) -> str:
    return hashlib.sha256("\0".join([source, drug, "", "", "", ""]).encode()).hexdigest()[:16]
