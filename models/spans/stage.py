"""The span stage: each mention in a post, with its status and the drug that it is blamed on."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from ..judging.wording import is_advert, only_says_it_goes_on, overrule
from ..odds import reweigh
from ..records import Document, DrugMention, Reaction, Status
from ..spacing import Spaced
from .blame import blame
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
        views = [Spaced(document.post.text) for document in documents]
        named = [_placed_in(view, document.drugs) for view, document in zip(views, documents, strict=True)]
        found = self.tagger.read([view.text for view in views], named)
        for document, view, drugs, mentions in zip(documents, views, named, found, strict=True):
            advert = bool(mentions) and is_advert(view.text)
            document.reactions = [r for m in mentions if (r := self._reaction(view.text, drugs, m, advert))]
            for reaction in document.reactions:
                reaction.start, reaction.end = view.original(reaction.start), view.original(reaction.end)
                reaction.text = document.post.text[reaction.start : reaction.end]
                if document.assumed_drug and not drugs:
                    reaction.drugs, reaction.attribution = [document.assumed_drug], "assumed"
            document.tags = tags_of(view.text)
            document.versions |= self.versions
        return documents

    def _reaction(
        self, text: str, drugs: list[DrugMention], mention: Mention, advert: bool
    ) -> Reaction | None:
        start, end, score, otherwise = mention
        threshold = self.tagger.description.threshold
        score = reweigh(score, (1 - threshold) / threshold)
        status: Status | None = "reported" if score >= 0.5 else otherwise
        if status is None or only_says_it_goes_on(text[start:end]):
            return None
        if not advert:  # a lack that is itself the symptom takes in its negation
            start = overrule(text, start, end, status)[1]
        reaction = Reaction(text=text[start:end], start=start, end=end, status=status, score=round(score, 3))
        reaction.cue = text[start : mention.start] or None
        if drugs:
            weights = self.tagger.description.blame
            reaction.drugs, reaction.attribution = blame(text, start, end, drugs, weights)
        return reaction


def _placed_in(view: Spaced, drugs: list[DrugMention]) -> list[DrugMention]:
    return [replace(drug, start=view.tidied(drug.start), end=view.tidied(drug.end)) for drug in drugs]
