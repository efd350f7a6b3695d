"""The normaliser stage: each reaction's concept, and what follows from it."""

from typing import TYPE_CHECKING

from ..bundle import version_of
from ..judging.judge import judge
from ..judging.policy import Policy
from ..records import Document
from .normaliser import Normaliser

if TYPE_CHECKING:
    from ...config import Settings


class NormaliserStage:
    """Codes every mention, sets intended effects aside, and marks the serious reports."""

    def __init__(self, settings: "Settings") -> None:
        self.normaliser = Normaliser(settings)
        concepts = self.normaliser.concepts
        self._policy = Policy(settings, concepts)
        vocabulary = version_of(concepts.version.encode(), self._policy.version.encode())
        self.versions = {"normaliser": self.normaliser.version, "vocabulary": vocabulary}

    def __call__(self, documents: list[Document]) -> list[Document]:
        phrases = [reaction.text for document in documents for reaction in document.reactions]
        codings = iter(self.normaliser.normalise(phrases))
        for document in documents:
            for reaction in document.reactions:
                reaction.candidates, best = next(codings)
                reaction.concept_id, reaction.concept = (
                    (best.concept_id, best.concept) if best else (None, None)
                )
                reaction.confidence = reaction.candidates[0].confidence
            judge(document, self._policy)
            document.versions |= self.versions
        return documents
