"""The tables, one module a topic. After changing one, see `migrations/generate.py`.

Two column names have a meaning in any table. Rows with a `post_key` are erased with that post, unless
the table is marked OUTLIVES_POST. Rows with a `dataset` of `demo` go when the first real post arrives.
"""

from .base import metadata
from .operations import dead_letters, gaps, properties, runs, sources
from .posts import changed_days, findings, model_sets, post_drugs, posts, tombstones
from .review import decisions

__all__ = [
    "changed_days",
    "dead_letters",
    "decisions",
    "findings",
    "gaps",
    "metadata",
    "model_sets",
    "post_drugs",
    "posts",
    "properties",
    "runs",
    "sources",
    "tombstones",
]
