"""The tables, one module a topic. After changing one, see `migrations/generate.py`.

Two column names have a meaning in any table. Rows with a `post_key` are erased with that post, unless
the table is marked OUTLIVES_POST. Rows with a `dataset` of `demo` go when the first real post arrives.
"""

from .base import metadata
from .cases import case_events, case_exports, case_sources, cases, inbox_endings, sample_checks, sign_offs
from .labels import (
    label_corrections,
    label_drugs,
    label_effects,
    label_quotes,
    label_relations,
    label_sources,
)
from .meddra import (
    meddra_llts,
    meddra_mappings,
    meddra_pts,
    meddra_releases,
    meddra_smq_terms,
    meddra_smqs,
    meddra_socs,
)
from .operations import dead_letters, gaps, properties, runs, sources
from .people import audit, case_details, dossier_posts, dossiers, muted_authors, tokens, users
from .posts import (
    account_states,
    changed_days,
    concept_names,
    findings,
    model_sets,
    namesakes,
    post_drugs,
    post_flags,
    posts,
    tombstones,
)
from .review import assessments, decisions, undo_steps
from .signals import (
    alert_posts,
    alerts,
    changed_posts,
    copies,
    daily_counts,
    daily_models,
    daily_volumes,
    drug_totals,
    pair_totals,
    rises,
    unjudged_days,
)

__all__ = [
    "account_states",
    "alert_posts",
    "alerts",
    "assessments",
    "audit",
    "case_details",
    "case_events",
    "case_exports",
    "case_sources",
    "cases",
    "changed_days",
    "changed_posts",
    "concept_names",
    "copies",
    "daily_counts",
    "daily_models",
    "daily_volumes",
    "dead_letters",
    "decisions",
    "dossier_posts",
    "dossiers",
    "drug_totals",
    "findings",
    "gaps",
    "inbox_endings",
    "label_corrections",
    "label_drugs",
    "label_effects",
    "label_quotes",
    "label_relations",
    "label_sources",
    "meddra_llts",
    "meddra_mappings",
    "meddra_pts",
    "meddra_releases",
    "meddra_smq_terms",
    "meddra_smqs",
    "meddra_socs",
    "metadata",
    "model_sets",
    "muted_authors",
    "namesakes",
    "pair_totals",
    "post_drugs",
    "post_flags",
    "posts",
    "properties",
    "rises",
    "runs",
    "sample_checks",
    "sign_offs",
    "sources",
    "tokens",
    "tombstones",
    "undo_steps",
    "unjudged_days",
    "users",
]
