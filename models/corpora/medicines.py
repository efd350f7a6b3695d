"""A labelled post's medicines, under the generic names that the drug finder gives them."""

from ..drugs import DrugFinder
from ..records import ROLES, Document, Post, Role
from .labelled import PRODUCT, Gold, LabelledPost


def document_of(post: LabelledPost, finder: DrugFinder) -> Document:
    """The post as it reaches the span stage."""
    product = finder.resolve(post.drug) or post.drug.lower() if post.drug else None
    shown = Post(id=str(post.id), text=post.text, drug=product, condition=post.condition)
    return Document(post=shown, drugs=finder.find(post.text, product), assumed_drug=product)


class Medicines:
    """Labels name a medicine as it was written. One that the finder missed keeps that name, in lower case."""

    def __init__(self, post: LabelledPost, document: Document) -> None:
        self._post, self._drugs = post, document.drugs
        self.product = document.assumed_drug
        self._own = self.product or document.post.drug  # training sometimes hides the product
        self.roles: dict[str, Role] = {}
        # Of two roles under two names, the one that stands earlier in ROLES holds.
        for medicine in sorted(post.medicines, key=lambda medicine: -ROLES.index(medicine.role)):
            for name in self._named(post.text[medicine.start : medicine.end] or PRODUCT):
                self.roles[name] = medicine.role

    @property
    def suspects(self) -> set[str] | None:
        """The drugs that are blamed for a report. None where the labels do not say."""
        blamed = [self.blamed_for(gold) for gold in self._post.reported]
        if None in blamed or not self._post.complete:
            return None
        return {name for names in blamed for name in names or ()}

    def blamed_for(self, gold: Gold) -> set[str] | None:
        if gold.drugs:
            return {name for written in gold.drugs for name in self._named(written)}
        present = {drug.name for drug in self._drugs} | ({self.product} if self.product else set())
        return present if len(present) <= 1 else None

    def _named(self, written: str) -> set[str]:
        if written == PRODUCT:
            return {self._own} if self._own else set()
        written = written.lower()
        return {
            drug.name
            for drug in self._drugs
            if written == drug.name or written in drug.text.lower() or drug.text.lower() in written
        } or {written}
