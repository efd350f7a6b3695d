"""The difficulty stage: flags the hard terms in each reaction's concept name and phrase."""

from functools import lru_cache
from typing import TYPE_CHECKING

from ..records import Document
from .terms import HardWords

if TYPE_CHECKING:
    from ...config import Settings


class DifficultyStage:
    """Sets `hard_terms` (lower-case words, the concept's first) and `difficult` on every reaction."""

    def __init__(self, settings: "Settings") -> None:
        self._words = HardWords(settings.models)
        self._in_concept = lru_cache(maxsize=10_000)(self._words.find)
        self.versions = {"difficulty": self._words.version}

    def __call__(self, documents: list[Document]) -> list[Document]:
        for document in documents:
            for reaction in document.reactions:
                terms = self._in_concept(reaction.concept or "") + self._words.find(reaction.text)
                if terms:
                    # A poster who names a medicine knows it, as in "zoloft headache".
                    named = {word for drug in document.drugs for word in drug.text.lower().split()}
                    terms = [term for term in dict.fromkeys(terms) if term not in named]
                reaction.hard_terms = terms
                reaction.difficult = bool(terms)
            document.versions = document.versions | self.versions
        return documents
