"""The normaliser stage: each reaction's concept, and what follows from it."""

from typing import TYPE_CHECKING

from ..bundle import version_of
from ..records import Document
from .normaliser import Normaliser
from .triage import Triage

if TYPE_CHECKING:
    from ...config import Settings


class NormaliserStage:
    """Codes every mention, sets intended effects aside, and marks the serious reports."""

    def __init__(self, settings: "Settings") -> None:
        self.normaliser = Normaliser(settings)
        concepts = self.normaliser.concepts
        self._triage = Triage(settings, concepts)
        vocabulary = version_of(concepts.version.encode(), self._triage.version.encode())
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
                self._triage(document.post.text, reaction)
            # What is neither a report nor any concept was no mention at all.
            document.reactions = [r for r in document.reactions if r.concept_id or r.status == "reported"]
            document.versions |= self.versions
        return documents
