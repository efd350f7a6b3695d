"""Puts the counted effects into words, and folds away those that the first page has no room for."""

from collections.abc import Collection
from types import ModuleType

from msgspec.structs import replace
from sqlalchemy import Connection

from ...config.glossary import Gloss
from ..vocabulary.labels.status import LabelStatus, read_labels
from . import wording
from .counts import Tally
from .records import Effect
from .terms import Terms, heading

_MOST_SHOWN = 10
_ROOM = 2000  # characters, which fill the first page of A4 or Letter

_ON_LABEL = {"labelled": True, "related": False, "unlabelled": False, "unknown": None}
_BEST_FIRST: tuple[LabelStatus, ...] = ("labelled", "related", "unlabelled", "unknown")


def list_effects(
    connection: Connection, tallies: Collection[Tally], terms: Terms, drug: str, brand: str | None
) -> list[Effect]:
    """Most people first."""
    alike = {tally: terms.alike(tally.concept_id) for tally in tallies}
    labels = read_labels(connection, [(drug, concept, brand) for ids in alike.values() for concept in ids])
    effects = []
    for tally, ids in alike.items():
        status = min((labels[drug, concept, brand].status for concept in ids), key=_BEST_FIRST.index)
        effects.append(_effect(tally, ids, status, terms))
    effects.sort(key=lambda effect: (-effect.people, effect.concept))

    used = 0
    for place, effect in enumerate(effects):
        used += len(effect.heading) + sum(map(len, effect.sentences))
        effects[place] = replace(effect, folded=place >= _MOST_SHOWN or (place > 0 and used > _ROOM))
    return effects


def describe(
    concept_id: str,
    concept: str,
    people: int,
    gloss: Gloss | None,
    *,
    on_label: bool | None,
    serious: bool,
    related: bool = False,
    words: ModuleType = wording,
) -> Effect:
    sentences = [gloss.meaning if gloss else words.NO_ENTRY, words.reporters(people)]
    if on_label is not None:
        sentences.append(words.NEAR_LABEL if related else words.LABEL[on_label])
    if serious:
        sentences.append(words.SERIOUS)
    return Effect(
        concept_id=concept_id,
        concept=concept,
        plain=gloss.plain if gloss else None,
        meaning=gloss.meaning if gloss else None,
        people=people,
        on_label=on_label,
        serious=serious,
        heading=heading(gloss.plain, [words.medical_name(gloss)]) if gloss else concept,
        sentences=sentences,
    )


def _effect(tally: Tally, alike: list[str], status: LabelStatus, terms: Terms) -> Effect:
    name = terms.names.get(tally.concept_id, tally.concept)
    effect = describe(
        tally.concept_id,
        name,
        tally.people,
        terms.glossary.get(name),
        on_label=_ON_LABEL[status],
        serious=tally.always_serious or not terms.serious.isdisjoint(alike),
        related=status == "related",
        words=terms.words,
    )
    danger = terms.danger_of(tally.concept_id)
    advice = [terms.words.CALL[danger.emergency], terms.advice(danger).signs] if danger else []
    return replace(
        effect,
        sentences=effect.sentences + advice,
        concepts=[terms.names.get(concept, name) for concept in alike],
        confirmed=tally.confirmed,
        label=status,
    )
