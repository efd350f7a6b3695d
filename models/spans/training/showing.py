"""The ways in which a post is shown in training, so that the taggers read it with or without its fields."""

import random
import re

from ...corpora.labelled import UNNAMED, LabelledPost
from ...corpora.medicines import document_of
from ...drugs import DrugFinder
from ...records import Document, DrugMention

_THIS_DRUG = re.compile(r"\b(?:this|these) (?:medication|medicine|drug|med|pill|stuff|product)s?\b", re.I)


class Shower:
    def __init__(self) -> None:
        self._finder = DrugFinder()

    def plainly(self, post: LabelledPost) -> Document:
        return document_of(post, self._finder)

    def varied(self, post: LabelledPost, rng: random.Random) -> Document:
        document, roll = self.plainly(post), rng.random()
        if product := document.assumed_drug:
            document.post.condition = post.condition if roll > 0.4 else None
            if roll < 0.2:  # as it would stand in a forum, with the product's name for "this drug"
                named = [DrugMention(product, m[0], *m.span()) for m in _THIS_DRUG.finditer(post.text)]
                document.drugs = sorted([*document.drugs, *named], key=lambda drug: drug.start)
                document.assumed_drug = None
        elif any(medicine.end == 0 for medicine in post.medicines) or not document.drugs:
            document.assumed_drug = UNNAMED if roll < 0.6 else None
        elif roll < 0.2 and post.complete:  # as in a forum about the first drug that it names
            document.assumed_drug = document.drugs[0].name
        return document
