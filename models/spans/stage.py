"""The span stage: each mention in a post, with its status and the drug that it is blamed on."""

from typing import TYPE_CHECKING

from ..records import Document, Reaction, Status
from .blame import blame
from .cues import cue_for, direct_negation, is_wanted
from .decoding import Mention
from .tagger import Tagger
from .topics import tags_of

if TYPE_CHECKING:
    from ...config import Settings


class SpanStage:
    """Replaces each document's `reactions` and `tags`. Its `drugs` must already be filled in."""

    def __init__(self, settings: "Settings") -> None:
        self.tagger = Tagger(settings)
        self.versions = {"spans": self.tagger.version}

    def __call__(self, documents: list[Document]) -> list[Document]:
        texts = [document.post.text for document in documents]
        found = self.tagger.read(texts, [document.drugs for document in documents])
        for document, mentions in zip(documents, found, strict=True):
            document.reactions = [
                reaction for mention in mentions if (reaction := self._reaction(document, mention))
            ]
            document.tags = tags_of(document.post.text)
            document.versions |= self.versions
        return documents

    def _reaction(self, document: Document, mention: Mention) -> Reaction | None:
        text, (start, end, score, otherwise) = document.post.text, mention
        status: Status | None = "reported" if score >= self.tagger.description.threshold else otherwise
        if status is None:
            return None
        if status == "reported" and (negation := direct_negation(text, start, end)):
            if is_wanted(text[start:end]):
                start = negation.start()
            else:
                status = "negated"
        reaction = Reaction(
            text=text[start:end],
            start=start,
            end=end,
            status=status,
            score=round(score, 3),
            cue=cue_for(text, start, end, status),
        )
        if document.drugs:
            weights = self.tagger.description.blame
            reaction.drugs, reaction.attribution = blame(text, start, end, document.drugs, weights)
        elif document.assumed_drug:
            reaction.drugs, reaction.attribution = [document.assumed_drug], "assumed"
        return reaction
