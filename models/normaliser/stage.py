"""The normaliser stage: each mention's concept, and then the judge's verdict on the post."""

from typing import TYPE_CHECKING

from ..judging.judge import judge
from ..judging.policy import Policy
from ..records import Document
from .context import features, in_context, is_open
from .normaliser import Normaliser

if TYPE_CHECKING:
    from ...config import Settings


class NormaliserStage:
    def __init__(self, settings: "Settings") -> None:
        self.normaliser = normaliser = Normaliser(settings)
        self._policy = Policy(settings, normaliser.concepts)
        self.versions = {
            "normaliser": normaliser.version,
            "vocabulary": normaliser.concepts.version,
            "judge": self._policy.version,
        }

    def __call__(self, documents: list[Document]) -> list[Document]:
        normaliser = self.normaliser
        codings = iter(normaliser.normalise([r.text for document in documents for r in document.reactions]))
        for document in documents:
            for reaction in document.reactions:
                candidates, best = next(codings)
                if reaction.status == "reported" and is_open(candidates):
                    candidates = in_context(candidates, features(document, reaction), normaliser.context)
                    best = normaliser.sure_of(candidates)
                reaction.candidates, reaction.confidence = list(candidates), candidates[0].confidence
                reaction.concept_id, reaction.concept = (
                    (best.concept_id, best.concept) if best else (None, None)
                )
            judge(document, self._policy)
            document.versions |= self.versions
        return documents
