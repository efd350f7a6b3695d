"""The role of each of a post's drugs, and which of them a reaction is blamed on."""

from bisect import bisect_left
from collections.abc import Sequence

from msgspec.structs import replace

from ..records import ROLES, Attribution, Document, DrugMention, Role

_UNPOINTED = 0.3  # the least chance for a drug that is neither the product nor named next to the reaction
_LEAST = 0.12  # below this the post is about a medicine that it does not name
_RIVAL = 0.9  # a drug with this share of the best chance is a suspect too
_SURE = 0.7  # suspects this likely are blamed together, not in doubt


class Suspects:
    """One post's drugs. `named` has the chances of each role at each mention, and `product` the product's."""

    def __init__(
        self, document: Document, named: Sequence[tuple[DrugMention, list[float]]], product: list[float]
    ) -> None:
        self._product = document.assumed_drug
        self._starts, self._names = [drug.start for drug, _ in named], [drug.name for drug, _ in named]
        self._chances = {self._product: product} if self._product else {}
        for drug, chances in named:
            known = self._chances.get(drug.name)
            self._chances[drug.name] = list(map(max, known, chances)) if known else chances

    def give_roles(self, document: Document) -> None:
        document.assumed_role = self._role(self._product)[0] if self._product else None
        document.drugs = [
            replace(drug, role=role, role_score=score)
            for drug in document.drugs
            for role, score in [self._role(drug.name)]
        ]

    def blame(self, start: int, pointers: list[float]) -> tuple[list[str], Attribution, float]:
        """When no one drug stands out, all the likely ones, as `unclear`."""
        at = bisect_left(self._starts, start)
        pointed: dict[str, float] = {}
        for name, chance in zip((self._product, *self._neighbours(at)), pointers, strict=True):
            if name:
                pointed[name] = max(chance, pointed.get(name, 0.0))
        rest = max(_UNPOINTED, 1 - max(pointed.values(), default=0.0))
        scores = {name: (roles[0] * pointed.get(name, rest)) ** 0.5 for name, roles in self._chances.items()}
        if self._product:
            scores[self._product] = max(_LEAST, scores[self._product])
        if (best := max(scores.values(), default=0.0)) < _LEAST:
            return [], "none", 0.0
        if self._product and self._product not in self._names and scores[self._product] < best:
            del scores[self._product]  # an assumption does not share the blame with a likelier, named drug
        suspects = sorted(
            name for name, score in scores.items() if score >= max(_RIVAL * best, min(best, 0.5))
        )
        if suspects == [self._product] and self._product not in self._names:
            return suspects, "assumed", round(best, 3)
        return suspects, "named" if len(suspects) == 1 or best >= _SURE else "unclear", round(best, 3)

    def _neighbours(self, at: int) -> tuple[str | None, str | None]:
        return self._names[at - 1] if at else None, self._names[at] if at < len(self._names) else None

    def _role(self, name: str) -> tuple[Role, float]:
        if not (chances := self._chances.get(name)):
            return "mentioned", 0.0
        best = max(chances)
        return ROLES[chances.index(best)], round(best, 3)
