"""The drug finder: the dictionary and a team's watchlist, behind one small interface."""

import re
from functools import cached_property
from pathlib import Path

import msgspec
from rapidfuzz import fuzz, process

from ...config import UserError
from ...config.watchlist import WatchedDrug, Watchlist
from ..bundle import model_folder, version_of
from ..records import DrugMention
from .classes import Classes
from .contraception import THE_PILL, without_other_pills
from .dictionary import Name, Needs, load_dictionary
from .matcher import Match, Matcher
from .products import Products
from .terms import SearchTerms
from .text import fold, name_key

MAX_NAME_CHARACTERS = 200


class DrugFinder:
    """Finds medicines by generic name, brand or alias. It is safe to share between threads.

    `models` is a folder of retrained models. Raises UserError if the watchlist names an unknown drug.

    >>> [drug.name for drug in DrugFinder().find("head spinning since I upped the Zoloft")]
    ['sertraline']
    """

    def __init__(self, watchlist: Watchlist | None = None, models: Path | None = None):
        self._dictionary = load_dictionary(model_folder("drugs", models))
        self._matcher = Matcher(self._dictionary, {})
        self._classes = Classes(self._dictionary.classes)
        self._products = Products(self._matcher, self._dictionary.forms, self._classes)
        self._own_names: dict[str, Name] = {}
        self._exclusions: dict[str, list[re.Pattern[str]]] = {}
        drugs = watchlist.drugs if watchlist else ()
        self._watched = {self._watch(drug) for drug in drugs}
        if self._own_names:
            self._matcher = Matcher(self._dictionary, self._own_names)
            self._products = Products(self._matcher, self._dictionary.forms, self._classes)
        self.version = self._dictionary.version
        """Changes with the dictionary and with the watchlist."""
        if drugs:
            self.version = version_of(self.version.encode(), msgspec.json.encode(drugs))

    def find(self, text: str, subject: str | None = None) -> list[DrugMention]:
        """Every drug and class in `text`, watched or not, in order. Links and handles are not searched.

        `subject` is the generic name of the product under review, which "the pill" may then mean.
        """
        folded = fold(text)
        matches = self._matcher.match(text, folded)
        if not matches:
            return []
        if "pill" in folded and THE_PILL not in self._own_names:
            matches = without_other_pills(matches, folded, subject, self._classes)
        if self._exclusions:
            matches = self._not_excluded(matches, folded)
        return [
            DrugMention(name.generic, text[start:end], start, end, name.brand)
            for start, end, _, _, name in matches
        ]

    def resolve(self, name: str) -> str | None:
        """The generic name for a name, brand, class or alias, with any form, route, strength or pack.

        It never guesses: a misspelling, or a word that may add an ingredient, gives None.

        >>> DrugFinder().resolve("Effexor XR 75 mg")
        'venlafaxine'
        """
        return self._products.resolve(name) if len(name) <= MAX_NAME_CHARACTERS else None

    def is_class(self, name: str) -> bool:
        """Whether `name`, as `find` and `resolve` give it, is a class of drugs."""
        return name in self._classes

    def classes_of(self, generic: str) -> tuple[str, ...]:
        """The classes that hold a drug, a combination or a narrower class, narrowest first.

        >>> DrugFinder().classes_of("sertraline")
        ('ssri', 'antidepressant')
        """
        return self._classes.of(generic)

    def members(self, class_name: str) -> frozenset[str]:
        """The generic names, combinations and narrower classes in a class. Empty for any other name."""
        return self._classes.members(class_name)

    def plainly_names(self, name: str) -> str | None:
        """The generic name, if `name` is one that means a drug in any context."""
        found = self._matcher.names.get(name_key(name))
        return found.generic if found and found.needs == Needs.NOTHING else None

    def suggest(self, name: str) -> list[str]:
        """Up to three known names that `name` may be a misspelling of, likeliest first."""
        key = name_key(name[:MAX_NAME_CHARACTERS])
        names = self._matcher.names
        best: dict[str, str] = {}
        for choices, cutoff in (([*self._own_names, *self._dictionary.familiar], 72), (list(names), 85)):
            near = process.extract(key, choices, scorer=fuzz.ratio, score_cutoff=cutoff, limit=10)
            for choice, score, _ in near:
                if score >= near[0][1] - 8 and names[choice].generic:
                    generic = names[choice].generic
                    best.setdefault(generic, generic if name_key(generic) == choice else choice)
        return list(best.values())[:3]

    def watches(self, generic: str) -> bool:
        """Whether the drug is watched: itself, one of its ingredients, or one of its classes."""
        return not self._watched or not self._watched.isdisjoint(
            [generic, *generic.split("/"), *self._classes.of(generic)]
        )

    def terms(self, generic: str) -> list[str]:
        """The names worth searching a platform for, commonest first, then the watchlist's aliases.

        Names that are mostly something else are left out, except the generic name. A class's own names
        are followed by those of its better known members.
        """
        generic = self.resolve(generic) or generic
        return self._search_terms.of(generic)

    @cached_property
    def _search_terms(self) -> SearchTerms:
        return SearchTerms(self._matcher.names, [*self._dictionary.familiar, *self._own_names], self._classes)

    def _watch(self, drug: WatchedDrug) -> str:
        """Take in one drug's names and exclusions, and return its generic name."""
        generic = " ".join(drug.name.lower().split()) if drug.custom else self.resolve(drug.name)
        if generic is None:
            hint = "".join(f" did you mean {near}?" for near in self.suggest(drug.name)[:1])
            raise UserError(
                f"the watchlist names an unknown drug {drug.name!r};{hint} correct it, or set custom = true"
            )
        check_wording(drug)
        for alias in [generic, *drug.aliases] if drug.custom else drug.aliases:
            key = name_key(alias)
            known = self._own_names.get(key) or self._dictionary.names.get(key)
            if key in self._own_names and known and known.generic != generic:
                raise UserError(f"{alias!r} is an alias of both {known.generic} and {generic}; remove one")
            self._own_names[key] = Name(generic, known.brand if known else None)
        for phrase in drug.exclusions:
            words = name_key(phrase).split()
            pattern = re.compile(rf"(?<![a-z]){'[^a-z0-9]{0,3}'.join(words)}(?![a-z])")
            self._exclusions.setdefault(generic, []).append(pattern)
        return generic

    def _not_excluded(self, matches: list[Match], folded: str) -> list[Match]:
        """A phrase that holds a name cancels it there. Any other cancels the drug's brands and aliases."""
        for generic in {match.name.generic for match in matches} & self._exclusions.keys():
            own = {match.start: match for match in matches if match.name.generic == generic}
            cancelled: set[int] = set()
            elsewhere = False
            for pattern in self._exclusions[generic]:
                for phrase in pattern.finditer(folded):
                    inside = own.keys() & range(*phrase.span())
                    cancelled |= inside
                    elsewhere |= not inside
            if elsewhere:
                cancelled |= {at for at, match in own.items() if folded[at : match.end] != generic}
            matches = [match for match in matches if match.start not in cancelled]
        return matches


def check_wording(drug: WatchedDrug) -> None:
    """Raise UserError for a name, alias or exclusion that could never match."""
    for phrase in (drug.name, *drug.aliases, *drug.exclusions):
        if (
            len(phrase) > MAX_NAME_CHARACTERS
            or not " ".join(phrase.split()).isprintable()
            or not re.search("[a-z]", fold(phrase))
        ):
            whose = "" if phrase == drug.name else f", given for {drug.name},"
            raise UserError(
                f"{phrase[:40]!r}{whose} cannot be on a watchlist: it needs a Latin letter, "
                f"no control character, and at most {MAX_NAME_CHARACTERS} characters"
            )
