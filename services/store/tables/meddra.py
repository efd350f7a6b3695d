"""The MedDRA release that a team has imported, and which of its terms each concept is coded as."""

from sqlalchemy import Boolean, Column, Integer, Table, Text

from .base import Time, metadata

# No row, or one: a release replaces the one before.
meddra_releases = Table(
    "meddra_releases",
    metadata,
    Column("version", Text, primary_key=True),
    Column("language", Text, nullable=False),
    Column("imported_at", Time, nullable=False),
)

# Each preferred term is one of these too, under its own code.
meddra_llts = Table(
    "meddra_llts",
    metadata,
    Column("code", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("key", Text, nullable=False, index=True),  # the name as it is looked up
    Column("pt_code", Text, nullable=False),
    Column("current", Boolean, nullable=False),
    sqlite_with_rowid=False,
)

meddra_pts = Table(
    "meddra_pts",
    metadata,
    Column("code", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("soc_code", Text, nullable=False),  # the primary organ class
    sqlite_with_rowid=False,
)

meddra_socs = Table(
    "meddra_socs",
    metadata,
    Column("code", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("place", Integer, nullable=False),  # in the internationally agreed order
)

meddra_smqs = Table(
    "meddra_smqs",
    metadata,
    Column("code", Text, primary_key=True),
    Column("name", Text, nullable=False),
)

# With the terms of the SMQs below it.
meddra_smq_terms = Table(
    "meddra_smq_terms",
    metadata,
    Column("smq_code", Text, primary_key=True),
    Column("pt_code", Text, primary_key=True),
    Column("narrow", Boolean, nullable=False),
    sqlite_with_rowid=False,
)

meddra_mappings = Table(
    "meddra_mappings",
    metadata,
    Column("concept_id", Text, primary_key=True),
    Column("llt_code", Text, nullable=False),
    Column("by_team", Boolean, nullable=False),  # a person chose it, so it outlasts the release
    sqlite_with_rowid=False,
)
