"""Which reactions are already on a drug's label, according to each imported source."""

from sqlalchemy import Column, Date, Integer, Table, Text

from .base import Time, metadata

label_sources = Table(
    "label_sources",
    metadata,
    Column("name", Text, primary_key=True),
    Column("dated", Date, nullable=False),  # when its labels were current
    Column("imported_at", Time, nullable=False),
    Column("drugs", Integer, nullable=False),
    Column("pairs", Integer, nullable=False),
)

label_drugs = Table(
    "label_drugs",
    metadata,
    Column("drug", Text, primary_key=True),
    Column("source", Text, primary_key=True),
    sqlite_with_rowid=False,
)

label_effects = Table(
    "label_effects",
    metadata,
    Column("drug", Text, primary_key=True),
    Column("concept_id", Text, primary_key=True),
    Column("source", Text, primary_key=True),
    sqlite_with_rowid=False,
)
