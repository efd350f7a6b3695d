"""Puts a summary together from the counts, the glossary and the label. It never quotes a post."""

from datetime import date

from msgspec import Struct

from ...config import UserError
from ...config.glossary import Gloss, load_glossary
from ...config.safety import load_serious
from ...config.watchlist import load_watchlist
from ..store import Store
from ..vocabulary.labels.status import read_labels
from . import wording
from .counts import Scope, count_effects, count_posters, has_dataset, has_posts

_ON_LABEL = {"labelled": True, "unlabelled": False, "unknown": None}


class Effect(Struct, frozen=True, kw_only=True):
    """One problem that people posted about. `heading` and `sentences` are ready to show."""

    concept_id: str
    concept: str
    plain: str | None
    """None, like `meaning`, when the glossary has no entry."""
    meaning: str | None
    people: int
    on_label: bool | None
    """None when the label is not known."""
    serious: bool
    heading: str
    sentences: list[str]


class Summary(Struct, frozen=True, kw_only=True):
    """Show `title`, `introduction`, `cautions`, `effects` and `notes`, in that order."""

    drug: str
    since: date | None
    until: date | None
    people: int | None
    """Those who posted about the medicine at all. None when they are too few to show."""
    title: str
    introduction: list[str]
    cautions: list[str]
    effects: list[Effect]
    notes: list[str]

    def sections(self) -> list[tuple[str, list[str]]]:
        """The whole summary, as headings with their sentences."""
        return [
            (self.title, self.introduction),
            ("Before you read on", self.cautions),
            *((effect.heading, effect.sentences) for effect in self.effects),
            ("About this page", self.notes),
        ]


def summarise(
    store: Store,
    drug: str,
    *,
    since: date | None = None,
    until: date | None = None,
    dataset: str | None = None,
) -> Summary:
    """Sum up a medicine, named by its generic name, a brand or an alias, from `since` to `until` inclusive.

    Raises UserError for an unknown medicine or dataset, a period that ends before it starts, or a bad
    glossary.
    """
    if since and until and since > until:
        raise UserError(f"the period starts on {since}, after its end on {until}; swap the two days")
    glossary = load_glossary(store.settings.glossary)
    serious = {
        name.casefold() for names in load_serious(store.settings.serious).groups.values() for name in names
    }
    scope = Scope(_generic_name(store, drug), since, until, dataset)
    with store.read() as connection:
        if dataset and not has_dataset(connection, dataset):
            raise UserError(f"no stored post is in a dataset called {dataset!r}")
        posters = count_posters(connection, scope)
        rows = count_effects(connection, scope)
        labels = read_labels(connection, [(scope.drug, row.concept_id) for row in rows])
        effects = [
            describe(
                row.concept_id,
                row.concept,
                row.people,
                glossary.get(row.concept),
                on_label=_ON_LABEL[labels[scope.drug, row.concept_id].status],
                serious=bool(row.always_serious) or row.concept.casefold() in serious,
            )
            for row in rows
        ]

    people = posters.people if posters.people >= wording.MIN_PEOPLE else None
    if people:  # the days of a handful of posts could point to their authors
        since, until = since or posters.first, until or posters.last
        found = [wording.posters(people), wording.LISTED if effects else wording.NONE_LISTED]
    else:
        found = [wording.TOO_FEW]
    notes = [wording.LEFT_OUT]
    if effects:
        notes.append(
            wording.OLD_LABEL if any(one.on_label is not None for one in effects) else wording.NO_LABEL
        )
    if people and posters.nameless:
        notes.append(wording.NAMELESS)
    return Summary(
        drug=scope.drug,
        since=since,
        until=until,
        people=people,
        title=wording.title(scope.drug),
        introduction=([wording.SAMPLE] if posters.invented else []) + wording.period(since, until) + found,
        cautions=list(wording.CAUTIONS),
        effects=effects,
        notes=[*notes, wording.MACHINE_MADE],
    )


def describe(
    concept_id: str, concept: str, people: int, gloss: Gloss | None, *, on_label: bool | None, serious: bool
) -> Effect:
    sentences = [gloss.meaning if gloss else wording.NO_ENTRY, wording.reporters(people)]
    if on_label is not None:
        sentences.append(wording.LABEL[on_label])
    if serious:
        sentences.append(wording.SERIOUS)
    plain = gloss.plain if gloss else None
    return Effect(
        concept_id=concept_id,
        concept=concept,
        plain=plain,
        meaning=gloss.meaning if gloss else None,
        people=people,
        on_label=on_label,
        serious=serious,
        heading=wording.heading(concept, plain),
        sentences=sentences,
    )


def _generic_name(store: Store, drug: str) -> str:
    from ...models.drugs import DrugFinder

    name = " ".join(drug.lower().split())
    if not name.isprintable():
        raise UserError(f"{drug!r} is not the name of a medicine")
    with store.read() as connection:
        if has_posts(connection, name):
            return name
    finder = DrugFinder(load_watchlist(store.settings.watchlist), store.settings.models)
    if generic := finder.resolve(name):
        return generic
    guesses = finder.suggest(name)
    remedy = f"did you mean {' or '.join(guesses)}?" if guesses else "give a generic name or a brand"
    raise UserError(f"no medicine is called {drug!r}; {remedy}")
