"""The other ways in which labels write each concept."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...corpora import sider
from ...normaliser.concepts import Concepts
from ..lexicon import Term
from ..words import DECREASED, INCREASED, RESULTS, term_stems
from .corpus import Marked

EQUIVALENTS = Path(__file__).with_name("equivalents.txt")

_MOST_WORDS = 6


def synonyms(terms: sider.Terms, concepts: Concepts) -> Iterator[Term]:
    """SIDER's lowest-level terms, and the Human Phenotype Ontology's synonyms."""
    for phrase, concept in terms.synonyms.items():
        yield Term(term_stems(phrase), concepts.answered(concept), "synonym")
    for phrase, concept in sider.hpo_synonyms(terms):
        if 0 < len(stems := term_stems(phrase)) <= 3 and len(phrase) > 4:
            yield Term(stems, concepts.answered(concept), "variant")


def learned(marked: Iterable[Marked]) -> dict[Term, set[str]]:
    """The corpus's own phrases, each with the labels that have it."""
    labels = defaultdict(set)
    for section in marked:
        for phrase, concept in sorted(section.phrases):
            if 0 < len(stems := term_stems(phrase)) <= _MOST_WORDS:
                labels[Term(stems, concept, "learned")].add(section.label)
    return labels


def variants(terms: Iterable[Term]) -> Iterator[Term]:
    """Terms with a word replaced by its equivalent, and laboratory terms without their result."""
    swaps = _swaps()
    for term in terms:
        forms = [term.stems]
        if RESULTS.intersection(term.stems) and len(term.stems) > 2:
            forms.append(tuple(one for one in term.stems if one not in ("blood", "electrocardiogram")))
        for form in map(" ".join, list(forms)):
            for old, new in (swap for word in form.split() for swap in swaps.get(word, ())):
                forms.append(tuple(re.sub(rf"\b{old}\b", new, form).split()))
        for stems in dict.fromkeys(forms):
            yield Term(stems, term.concept_id, "variant")
            if term.origin == "name" and stems and stems[-1] in (INCREASED, DECREASED):
                yield Term(stems[:-1], term.concept_id, "part")


def _swaps() -> dict[str, list[tuple[str, str]]]:
    """Each replacement, under its first word."""
    swaps: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for line in EQUIVALENTS.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            old, *others = (" ".join(term_stems(phrase)) for phrase in re.split("[:,]", line))
            swaps[old.split()[0]] += [(old, new) for new in others]
    return swaps
