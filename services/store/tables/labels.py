"""Product labels: what was imported, what reviewers corrected, and what is in force."""

from sqlalchemy import Boolean, Column, Date, Integer, Table, Text

from .base import Json, Time, metadata

label_sources = Table(
    "label_sources",
    metadata,
    Column("name", Text, primary_key=True),
    Column("dated", Date, nullable=False),  # that of its newest label
    Column("imported_at", Time, nullable=False),
    Column("drugs", Integer, nullable=False),
    Column("pairs", Integer, nullable=False),
)

# One row for each label.
label_drugs = Table(
    "label_drugs",
    metadata,
    Column("id", Text, primary_key=True),  # the same each time that its source is imported
    Column("drug", Text, nullable=False, index=True),
    Column("source", Text, nullable=False, index=True),
    Column("product", Text, nullable=False),  # as it is written
    Column("brand", Text, nullable=False),  # as findings have it; empty if it holds for every brand
    Column("region", Text, nullable=False),
    Column("route", Text, nullable=False),
    Column("dated", Date, nullable=False),
    Column("document", Boolean, nullable=False),  # or else rows of a list, which have no quotes
    Column("current", Boolean, nullable=False),  # no later document has taken its place
    sqlite_with_rowid=False,
)

# What the current labels list, with the corrections applied. Every status is read from here.
label_effects = Table(
    "label_effects",
    metadata,
    Column("drug", Text, primary_key=True),
    Column("concept_id", Text, primary_key=True),
    Column("label_id", Text, primary_key=True),
    Column("source", Text, nullable=False),
    Column("brand", Text, nullable=False),
    sqlite_with_rowid=False,
)

# What was read in each document. Corrections leave it unchanged.
label_quotes = Table(
    "label_quotes",
    metadata,
    Column("label_id", Text, primary_key=True),
    Column("concept_id", Text, primary_key=True),
    Column("sections", Json, nullable=False),
    Column("quote", Text, nullable=False),
)

label_corrections = Table(
    "label_corrections",
    metadata,
    Column("label_id", Text, primary_key=True),
    Column("concept_id", Text, primary_key=True),
    Column("concept", Text, nullable=False),
    Column("listed", Boolean, nullable=False),
    Column("quote", Text, nullable=False),
    Column("reviewer", Text, nullable=False),
    Column("decided_at", Time, nullable=False),
)

# The status of a reported concept when a label lists another.
label_relations = Table(
    "label_relations",
    metadata,
    Column("concept_id", Text, primary_key=True),
    Column("listed_id", Text, primary_key=True),
    Column("listed", Text, nullable=False),
    Column("status", Text, nullable=False),
    sqlite_with_rowid=False,
)
