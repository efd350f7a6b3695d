"""What reads text: the records, the drug finder, the span tagger, the normaliser and the difficulty model."""

from typing import TYPE_CHECKING

from ..config.exports import lazy_exports
from .records import Candidate, Detail, Document, DrugMention, Evidence, Post, Reaction

if TYPE_CHECKING:
    from .difficulty import Detector
    from .drugs import DrugFinder
    from .normaliser import Concepts, Normaliser
else:
    __getattr__ = lazy_exports(
        __name__,
        {".difficulty": ["Detector"], ".drugs": ["DrugFinder"], ".normaliser": ["Concepts", "Normaliser"]},
    )

__all__ = [
    "Candidate",
    "Concepts",
    "Detail",
    "Detector",
    "Document",
    "DrugFinder",
    "DrugMention",
    "Evidence",
    "Normaliser",
    "Post",
    "Reaction",
]
