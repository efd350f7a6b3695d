"""Puts the counted effects into words, and folds away those that the first page has no room for."""

from collections.abc import Collection, Iterator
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
_ROOM = 2250  # characters, which fill the first page of A4 or Letter
_LINE = 70  # what an effect's heading and spacing take of that
_TELLING_SHARE = 0.2  # with less withdrawal than this, the count reads the same without it

_ON_LABEL = {"labelled": True, "related": False, "unlabelled": False, "unknown": None}
_BEST_FIRST: tuple[LabelStatus, ...] = ("labelled", "related", "unlabelled", "unknown")


def list_effects(
    connection: Connection, tallies: Collection[Tally], terms: Terms, drug: str, brand: str | None
) -> list[Effect]:
    """Most people first."""
    alike = {tally: terms.alike(tally.concept_id) for tally in tallies}
    labels = read_labels(connection, [(drug, concept, brand) for ids in alike.values() for concept in ids])
    treated = terms.treated_by(drug)
    effects = []
    for tally, ids in alike.items():
        status = min((labels[drug, concept, brand].status for concept in ids), key=_BEST_FIRST.index)
        effect = _effect(tally, ids, status, terms)
        if not (treated.isdisjoint(ids) or effect.serious or effect.on_label):
            effect = replace(effect, treated=True, sentences=[*effect.sentences, terms.words.TREATED])
        effects.append(effect)
    effects.sort(key=lambda effect: (-effect.people, effect.concept))

    return list(_fold(effects))


def _fold(effects: list[Effect]) -> Iterator[Effect]:
    count = used = 0
    for effect in effects:
        if not effect.treated:
            count += 1
            used += len(effect.heading) + sum(map(len, effect.sentences)) + _LINE
        yield replace(effect, folded=effect.treated or count > _MOST_SHOWN or (count > 1 and used > _ROOM))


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
    withdrawal = tally.withdrawal if tally.withdrawal >= wording.MIN_PEOPLE else None
    meaning, count, *rest = effect.sentences
    if withdrawal and withdrawal >= tally.people * _TELLING_SHARE:
        rest.insert(0, terms.words.withdrawal(withdrawal))
    return replace(
        effect,
        sentences=[meaning, count, *rest, *advice],
        withdrawal=withdrawal,
        concepts=[terms.names.get(concept, name) for concept in alike],
        confirmed=tally.confirmed,
        label=status,
    )
