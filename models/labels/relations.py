"""Which concepts are so near that a label which lists one may well mean the other."""

import re
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from ..normaliser.concepts import Concepts

NEAR_TERMS = Path(__file__).parent / "lists" / "near-terms.txt"

# These say when or where, and make a reaction no graver.
_HARMLESS = "acute|chronic|upper|lower|localised|generalised|aggravated|recurrent|initial|middle|terminal"
_PLAIN_FORM = re.compile(rf"(?:{_HARMLESS}) (.+)|(.+?),? (?:{_HARMLESS})")
# MedDRA turns a form of a condition round: "Hepatitis cholestatic", "Hallucination, visual".
_ANOTHER_MATTER = "neonatal|foetal|congenital|postoperative|oral|genital|normal|present|metastatic"
_ANY_FORM = re.compile(
    rf"(.+?),? (?!{_ANOTHER_MATTER})[\w-]+(?:ic|al|ar|ous|ive|ising|ant|ent|ry|form|oid|ile)"
)


class Relation(NamedTuple):
    """A report of `concept_id` has this status when a label lists `listed_id`."""

    concept_id: str
    listed_id: str
    listed: str
    status: Literal["labelled", "related"]


def relations(concepts: "Concepts") -> list[Relation]:
    """Near twins stand for each other. A report that is graver than the label's term is never related."""
    twins, names = concepts.twins, concepts.names
    near = {(concepts.answered(one), concepts.answered(other)) for one, other in _near(concepts)}
    near |= {(twin, other) for twin, main in twins.items() for one, other in near if one == main}
    found = {pair: Relation(*pair, names[pair[1]], "related") for pair in near if pair[0] != pair[1]}
    found |= {pair: Relation(*pair, names[pair[1]], "labelled") for pair in twins.items()}
    return sorted(found.values())


def _near(concepts: "Concepts") -> Iterator[tuple[str, str]]:
    """Pairs of a reported concept and a listed one."""
    ids = {name.lower(): concept for concept, name in concepts.names.items()}
    for name, form in ids.items():
        if (match := _PLAIN_FORM.fullmatch(name)) and (general := ids.get(match[1] or match[2])):
            yield from permutations([general, form])
        elif (match := _ANY_FORM.fullmatch(name)) and (general := ids.get(match[1])):
            yield general, form
    for line in NEAR_TERMS.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            near, narrower = (
                list(filter(None, map(concepts.find, part.split(";")))) for part in line.partition(">")[::2]
            )
            yield from permutations(near, 2)
            yield from ((general, form) for general in near for form in narrower)
