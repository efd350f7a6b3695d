"""Concepts, groups, organ classes, MedDRA and product labels.

`Names` turns what a person typed into the ids that the tables use. `read_codings` and `read_labels` say
what is known of those ids.
"""

from typing import TYPE_CHECKING

from ...config.exports import lazy_exports

if TYPE_CHECKING:
    from .codings import Coding, Codings, read_codings
    from .labels.status import read_labels
    from .meddra.terms import meddra_version
    from .names import Names, Term
else:
    # `Names` brings the drug dictionary's libraries, which a count or a status has no use for.
    __getattr__ = lazy_exports(
        __name__,
        {
            ".codings": ["Coding", "Codings", "read_codings"],
            ".labels.status": ["read_labels"],
            ".meddra.terms": ["meddra_version"],
            ".names": ["Names", "Term"],
        },
    )

__all__ = ["Coding", "Codings", "Names", "Term", "meddra_version", "read_codings", "read_labels"]
