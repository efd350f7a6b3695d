"""The span stage: each mention with its status and suspect, the drugs' roles, evidence and details."""

from itertools import groupby, islice
from typing import TYPE_CHECKING

from ..bundle import BUNDLED, version_of
from ..networks.weights import sigmoid
from ..odds import reweigh
from ..records import Document, Reaction
from .mentions import Mention, MentionDecoder
from .outputs import MENTION_COLUMNS, ROLE
from .signs import SignDecoder
from .suspects import Suspects
from .tagger import Reading, Tagger

if TYPE_CHECKING:
    from ...config import Settings

_LONGEST_TWEET = 160


class SpanStage:
    """Replaces all that it fills in. Each document's `drugs` must already be found."""

    def __init__(self, settings: "Settings") -> None:
        self.tagger = self._own = Tagger(settings)
        version, described = self.tagger.version, self.tagger.description
        self._short, self._long = described.threshold, described.long_threshold or described.threshold
        if self._own.description.layout == 1:  # it finds the mentions, and the bundled one all else
            self.tagger = Tagger(settings.model_copy(update={"models": None}), BUNDLED / "spans")
            version = version_of(version.encode(), self.tagger.version.encode())
        self.mentions = MentionDecoder(self.tagger.pieces)
        self.signs = SignDecoder(self.tagger.description.lines)
        self.versions = {"spans": version}

    def __call__(self, documents: list[Document]) -> list[Document]:
        return self.decode(documents, self.read(documents))

    def read(self, documents: list[Document]) -> Reading:
        reading = self.tagger.read(documents, self.tagger.split(documents))
        if self._own is not self.tagger:
            reading.logits[:, :MENTION_COLUMNS] = self._own.read(documents, reading.words).logits[
                :, :MENTION_COLUMNS
            ]
        return reading

    def decode(self, documents: list[Document], reading: Reading) -> list[Document]:
        self.signs(documents, reading)
        found = {post: list(mentions) for post, mentions in groupby(self.mentions(reading), lambda m: m.post)}
        at_drugs = [word for drugs in reading.words.drugs for _, word in drugs]
        chances = iter(sigmoid(reading.logits[at_drugs, ROLE]).tolist())
        products = sigmoid(reading.products).tolist()
        for number, (document, drugs) in enumerate(zip(documents, reading.words.drugs, strict=True)):
            named = [
                (drug, roles) for (drug, _), roles in zip(drugs, islice(chances, len(drugs)), strict=True)
            ]
            suspects = Suspects(document, named, products[number])
            suspects.give_roles(document)
            reactions = (self._reaction(document, mention, suspects) for mention in found.get(number, ()))
            document.reactions = [reaction for reaction in reactions if reaction]
            document.versions |= self.versions
        return documents

    def _reaction(self, document: Document, mention: Mention, suspects: Suspects) -> Reaction | None:
        long = document.assumed_drug or len(document.post.text) > _LONGEST_TWEET
        threshold = self._long if long else self._short
        score = reweigh(mention.score, (1 - threshold) / threshold)
        if (status := "reported" if score >= 0.5 else mention.otherwise) is None:
            return None
        drugs, attribution, sureness = suspects.blame(mention.start, mention.blame)
        return Reaction(
            text=document.post.text[mention.start : mention.end],
            start=mention.start,
            end=mention.end,
            status=status,
            score=round(score, 3),
            drugs=drugs,
            attribution=attribution,
            suspect_score=sureness,
        )
