"""Schema 0003: a team's MedDRA release."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "meddra_releases",
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("imported_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("version", name="pk_meddra_releases"),
    )
    op.create_table(
        "meddra_llts",
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("pt_code", sa.Text(), nullable=False),
        sa.Column("current", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("code", name="pk_meddra_llts"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_meddra_llts_key", "meddra_llts", ["key"])
    op.create_table(
        "meddra_pts",
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("soc_code", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("code", name="pk_meddra_pts"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "meddra_socs",
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("place", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("code", name="pk_meddra_socs"),
    )
    op.create_table(
        "meddra_smqs",
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("code", name="pk_meddra_smqs"),
    )
    op.create_table(
        "meddra_smq_terms",
        sa.Column("smq_code", sa.Text(), nullable=False),
        sa.Column("pt_code", sa.Text(), nullable=False),
        sa.Column("narrow", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("smq_code", "pt_code", name="pk_meddra_smq_terms"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "meddra_mappings",
        sa.Column("concept_id", sa.Text(), nullable=False),
        sa.Column("llt_code", sa.Text(), nullable=False),
        sa.Column("by_team", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("concept_id", name="pk_meddra_mappings"),
        sqlite_with_rowid=False,
    )
