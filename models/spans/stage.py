"""The span stage: each mention in a post, with its status and the drug that it is blamed on."""

from typing import TYPE_CHECKING

from ..odds import reweigh
from ..records import Document, Reaction, Status
from .blame import blame
from .cues import cue_for
from .decoding import Mention
from .tagger import Tagger
from .topics import tags_of
from .wording import is_advert, only_says_it_goes_on, overrule

if TYPE_CHECKING:
    from ...config import Settings

_OVERRULED_SCORE = 0.8


class SpanStage:
    """Replaces each document's `reactions` and `tags`. Its `drugs` must already be filled in."""

    def __init__(self, settings: "Settings") -> None:
        self.tagger = Tagger(settings)
        self.versions = {"spans": self.tagger.version}

    def __call__(self, documents: list[Document]) -> list[Document]:
        texts = [document.post.text for document in documents]
        found = self.tagger.read(texts, [document.drugs for document in documents])
        for document, mentions in zip(documents, found, strict=True):
            advert = bool(mentions) and is_advert(document.post.text)
            document.reactions = [
                reaction for mention in mentions if (reaction := self._reaction(document, mention, advert))
            ]
            document.tags = tags_of(document.post.text)
            document.versions |= self.versions
        return documents

    def _reaction(self, document: Document, mention: Mention, advert: bool) -> Reaction | None:
        text, (start, end, score, otherwise) = document.post.text, mention
        threshold = self.tagger.description.threshold
        score = reweigh(score, (1 - threshold) / threshold)
        status: Status | None = "reported" if score >= 0.5 else otherwise
        if status is None or only_says_it_goes_on(text[start:end]):
            return None
        tagged = status
        status, start = ("not_personal", start) if advert else overrule(text, start, end, tagged)
        if (status == "reported") != (tagged == "reported"):
            score = _OVERRULED_SCORE if status == "reported" else min(score, 1 - _OVERRULED_SCORE)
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
