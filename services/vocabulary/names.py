"""Turning what a person typed into a drug, a concept or a group."""

from functools import cached_property
from typing import NamedTuple

from rapidfuzz import fuzz, process
from sqlalchemy import Connection, select

from ...config import UserError
from ...config.glossary import load_glossary
from ...config.watchlist import load_watchlist
from ...models.drugs import DrugFinder
from ...models.judging.policy import Policy
from ...models.normaliser import Concepts
from ...streams.screening import repair_text
from ..store import Store
from ..store.tables import findings, post_drugs
from .groups import load_groups, with_twins
from .labels.status import GROUP_PREFIX
from .meddra.smqs import find_smq, list_smqs, smq_concepts
from .meddra.terms import MEDDRA_PREFIX, Llt, find_llt, mapped_concept, name_key, search_llts


class Term(NamedTuple):
    """What a reaction is counted as, and the MedDRA term that was asked for, if one was."""

    concept_id: str
    concept: str
    llt_code: str | None = None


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

    @cached_property
    def _groups(self) -> dict[str, list[str]]:
        return dict(load_groups(self._settings))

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
        """The concept to look for, given a name, an id or a MedDRA term. Raises UserError for an unknown one.

        A near twin stands for the concept that the models answer, unless reviewers have used the twin.
        """
        concept_id = self._require(name_or_id)[0].concept_id
        if (answered := self.concepts.answered(concept_id)) == concept_id:
            return concept_id
        with self._store.read() as connection:
            return concept_id if _stored_term(connection, concept_id) else answered

    def concept_name(self, concept_id: str) -> str:
        """The name of any id that `concept_id` returns, or of a group."""
        if concept_id.startswith(MEDDRA_PREFIX) and (term := self.find_term(concept_id)):
            return term.concept
        return self.concepts.names.get(concept_id, concept_id.removeprefix(GROUP_PREFIX))

    def find_term(self, typed: str) -> Term | None:
        return self._find(typed)[0]

    def term(self, typed: str) -> Term:
        """What to code a reaction as. Raises UserError for an unknown term, or a retired one."""
        term, llt = self._require(typed)
        if llt:
            llt.require_current()
        return term

    def search_concepts(self, words: str) -> dict[str, str]:
        """Names by id, best first. MedDRA's other terms follow ours, under their codes."""
        concepts, wanted = self.concepts, name_key(repair_text(words))
        if not wanted:
            return {}
        glossary = load_glossary(self._settings.glossary)
        plain = [concepts.find(gloss.concept) for gloss in glossary if gloss.plain.casefold() == wanted]
        found = filter(None, [concepts.find(words), *plain, *concepts.search(wanted)])
        with self._store.read() as connection:
            exact = [llt for llt in [find_llt(connection, wanted)] if llt and llt.current]
            holding = search_llts(connection, wanted)
        first, rest = (
            {concepts.named(llt.name) or llt.code: llt.name for llt in llts} for llts in (exact, holding)
        )
        return first | {concept_id: concepts.names[concept_id] for concept_id in found} | rest

    def groups(self) -> list[str]:
        """The names of the file's groups, and then of the SMQs."""
        with self._store.read() as connection:
            smqs = list_smqs(connection)
        return [*(key.removeprefix(GROUP_PREFIX) for key in self._groups), *(smq.name for smq in smqs)]

    def group(self, name: str) -> list[str]:
        """The concept ids of a group or an SMQ. Raises UserError for an unknown one."""
        wanted = name_key(repair_text(name)).removeprefix(GROUP_PREFIX)
        for key, members in self._groups.items():
            if name_key(key.removeprefix(GROUP_PREFIX)) == wanted:
                return members
        with self._store.read() as connection:
            if smq := find_smq(connection, wanted):
                return with_twins(self.concepts, smq_concepts(connection, smq))
        alike = process.extract(wanted, self.groups(), scorer=fuzz.WRatio, processor=name_key, limit=12)
        raise UserError(f"there is no group {name!r}; there are {', '.join(m[0] for m in alike) or 'none'}")

    def brand(self, name: str) -> tuple[str, str]:
        """A brand's generic name, and the brand as it is stored, in lower case."""
        generic = self.known_generic(name)
        # Some brands are also ordinary words, and are found only in talk of medicine.
        for mention in self.drugs.find(f"I take {name} 10 mg tablets"):
            if mention.brand:
                return generic, mention.brand.lower()
        raise UserError(f"{name!r} is not a brand; filter by drug instead")

    def _require(self, typed: str) -> tuple[Term, Llt | None]:
        term, llt = self._find(typed)
        if term is None:
            hint = "".join(
                f"; did you mean {near!r}?" for near in [*self.search_concepts(typed).values()][:1]
            )
            raise UserError(f"concept: {typed!r} is not a known concept{hint}")
        return term, llt

    def _find(self, typed: str) -> tuple[Term | None, Llt | None]:
        """Our own names go first, then MedDRA's, and then the bundled synonyms, which are the least exact."""
        concepts, typed = self.concepts, repair_text(typed).strip()
        if concept := concepts.named(typed):
            return Term(concept, concepts.names[concept]), None
        with self._store.read() as connection:
            # Findings keep the id that they were given, whatever a later release does with its term.
            if typed.startswith(MEDDRA_PREFIX) and (term := _stored_term(connection, typed)):
                return term, None
            llt = find_llt(connection, typed)
            concept = llt and mapped_concept(connection, llt)
        if concept not in concepts.names:
            concept = concepts.find(llt.pt if llt else typed)
        if concept:
            return Term(concept, concepts.names[concept], llt.code if llt else None), llt
        return (Term(MEDDRA_PREFIX + llt.pt_code, llt.pt, llt.code) if llt else None), llt


def _stored_term(connection: Connection, concept_id: str) -> Term | None:
    name = connection.scalar(select(findings.c.concept).where(findings.c.concept_id == concept_id).limit(1))
    return Term(concept_id, name) if name else None
