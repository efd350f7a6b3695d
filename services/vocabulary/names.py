"""Turning what a person typed into a drug or a concept."""

from functools import cached_property

from sqlalchemy import select

from ...config import UserError
from ...config.glossary import load_glossary
from ...config.watchlist import load_watchlist
from ...models.drugs import DrugFinder
from ...models.judging.policy import Policy
from ...models.normaliser import Concepts
from ...streams.screening import repair_text
from ..store import Store
from ..store.tables import post_drugs


class Names:
    """The drug dictionary and the concepts, each loaded on first use. It loads no network."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._settings = store.settings

    @cached_property
    def drugs(self) -> DrugFinder:
        return DrugFinder(load_watchlist(self._settings.watchlist), self._settings.models)

    @cached_property
    def concepts(self) -> Concepts:
        return Concepts.load(self._settings)

    @cached_property
    def serious(self) -> set[str]:
        return Policy(self._settings, self.concepts).serious

    def generic(self, name: str) -> str:
        """Like `known_generic`, but any name that stored posts have will do: a `drug` field may hold any."""
        written = repair_text(name).strip().lower()
        with self._store.read() as connection:
            stored = connection.scalar(select(post_drugs.c.drug).where(post_drugs.c.drug == written).limit(1))
        return written if stored else self.known_generic(name)

    def known_generic(self, name: str) -> str:
        """The generic name for a name, brand or alias. Raises UserError, with a guess, for an unknown one."""
        if generic := self.drugs.resolve(name):
            return generic
        hint = "".join(f"did you mean {near!r}? If not, " for near in self.drugs.suggest(name)[:1])
        raise UserError(f"{name!r} is not a known drug; {hint}add it to the watchlist")

    def concept_id(self, name_or_id: str) -> str:
        return self.concepts.require(name_or_id, "concept")

    def search_concepts(self, words: str) -> dict[str, str]:
        """Names by id, best first. Plain names count too: nobody guesses that a seizure is a Convulsion."""
        concepts, wanted = self.concepts, " ".join(words.casefold().split())
        if not wanted:
            return {}
        glossary = load_glossary(self._settings.glossary)
        plain = [concepts.find(gloss.concept) for gloss in glossary if gloss.plain.casefold() == wanted]
        found = filter(None, [concepts.find(words), *plain, *concepts.search(wanted)])
        return {concept_id: concepts.names[concept_id] for concept_id in found}

    def brand(self, name: str) -> tuple[str, str]:
        """A brand's generic name, and the brand as it is stored, in lower case."""
        generic = self.known_generic(name)
        # Some brands are also ordinary words, and are found only in talk of medicine.
        for mention in self.drugs.find(f"I take {name} 10 mg tablets"):
            if mention.brand:
                return generic, mention.brand.lower()
        raise UserError(f"{name!r} is not a brand; filter by drug instead")
