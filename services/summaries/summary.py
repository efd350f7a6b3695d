"""Puts a summary together from the counts, the glossary and the label. It never quotes a post."""

from datetime import date
from string import capwords
from types import ModuleType

from ...config import UserError
from ...config.watchlist import load_watchlist
from ..signals.job import count_changes
from ..store import Store
from ..vocabulary.labels.catalogue import Listed, read_effects
from .counts import Scope, count_effects, count_posters, has_dataset, has_posts, list_brands
from .effects import list_effects
from .get_help import help_notes, list_help
from .records import Headings, Summary
from .terms import Terms
from .wording import MIN_PEOPLE

_MOST_BRANDS = 4


def summarise(
    store: Store,
    drug: str,
    *,
    since: date | None = None,
    until: date | None = None,
    dataset: str | None = None,
    lang: str = "en",
    confirmed: bool = False,
) -> Summary:
    """Sum up a medicine, named by its generic name, a brand or an alias, from `since` to `until` inclusive.

    `confirmed` counts only the reports that a reviewer has confirmed. Raises UserError for an unknown
    medicine, dataset or language, a period that ends before it starts, or a bad editable list.
    """
    if since and until and since > until:
        raise UserError(f"the period starts on {since}, after its end on {until}; swap the two days")
    terms = Terms(store.settings, lang)
    words = terms.words
    generic, brand = _identify(store, drug)
    scope = Scope(generic, since, until, dataset)
    count_changes(store)  # which marks the copies
    with store.read() as connection:
        if dataset and not has_dataset(connection, dataset):
            raise UserError(f"no stored post is in a dataset called {dataset!r}")
        posters = count_posters(connection, scope)
        brands = [capwords(one) for one in list_brands(connection, scope)]
        tallies = count_effects(connection, scope, terms.leads, confirmed=confirmed)
        effects = list_effects(connection, tallies, terms, generic, brand)
        listed = read_effects(connection, generic, brand)

    people = posters.people if posters.people >= MIN_PEOPLE else None
    if people:  # the days of a handful of posts could point to their authors
        since, until = since or posters.first, until or posters.last
    reports, checked = sum(one.people for one in effects), sum(one.confirmed for one in effects)
    others = [one for one in brands if one != brand][:_MOST_BRANDS]
    treated = [effect.plain or effect.concept for effect in effects if effect.treated]
    introduction = [
        *([words.SAMPLE] if posters.invented else []),
        *([words.brand_of(brand, generic, others)] if brand else [words.pooled(others)] if others else []),
        *words.period(since, until),
        words.posters(people) if people else words.TOO_FEW,
        *([words.CONFIRMED_ONLY] if confirmed else [words.reviewed(checked, reports)] if effects else []),
        *([words.LISTED if effects else words.NONE_LISTED] if people else []),
    ]
    notes = [
        words.LEFT_OUT,
        *([words.set_aside(treated)] if treated else []),
        *_label_notes(listed, words),
        *([words.NAMELESS] if people and posters.nameless else []),
        words.MACHINE_MADE,
    ]
    get_help = list_help(effects, listed, terms)
    return Summary(
        drug=generic,
        since=since,
        until=until,
        people=people,
        title=words.title(f"{brand} ({generic})" if brand else generic),
        introduction=introduction,
        cautions=list(words.CAUTIONS),
        effects=effects,
        notes=notes,
        lang=lang,
        brand=brand,
        brands=brands,
        confirmed_only=confirmed,
        reports=reports,
        confirmed=checked,
        get_help=get_help,
        help_notes=help_notes(get_help, terms),
        headings=Headings.of(words),
    )


def _label_notes(listed: list[Listed], words: ModuleType) -> list[str]:
    if not listed:
        return [words.NO_LABEL]
    documents = {entry.label.id: entry.label for entry in listed if entry.label.document}
    named = [words.label_used(label.product or label.drug, label.dated) for label in documents.values()]
    return [*named[:_MOST_BRANDS], words.OLD_LABEL]


def _identify(store: Store, drug: str) -> tuple[str, str | None]:
    """The generic name, and the brand if one was typed."""
    from ...models.drugs import DrugFinder

    name = " ".join(drug.lower().split())
    if not name.isprintable():
        raise UserError(f"{drug!r} is not the name of a medicine")
    with store.read() as connection:
        if has_posts(connection, name):
            return name, None
    finder = DrugFinder(load_watchlist(store.settings.watchlist), store.settings.models)
    if generic := finder.resolve(name):
        # Some brands are also ordinary words, and are found only in talk of medicine.
        mentions = finder.find(f"I take {name} 10 mg tablets")
        return generic, next(
            (capwords(one.brand) for one in mentions if one.brand and one.name == generic), None
        )
    guesses = finder.suggest(name)
    remedy = f"did you mean {' or '.join(guesses)}?" if guesses else "give a generic name or a brand"
    raise UserError(f"no medicine is called {drug!r}; {remedy}")
