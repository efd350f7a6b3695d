"""The names worth asking a platform's search for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from .classes import Classes
from .contraception import THE_PILL
from .dictionary import Name, Needs
from .text import name_key

_RARE_BRANDS = 5
_SPLIT_NUMBER = re.compile(r" ([0-9]+)(?: (s))?$")


class SearchTerms:
    """`familiar` are the names that people use, commonest first."""

    def __init__(self, names: Mapping[str, Name], familiar: Iterable[str], classes: Classes):
        self._names = names
        self._classes = classes
        self._familiar: dict[str, list[str]] = defaultdict(list)
        self._plain: dict[str, list[str]] = defaultdict(list)
        for key in dict.fromkeys(familiar):
            name = names[key]
            if name.needs == Needs.NOTHING or (name.needs == Needs.TOPIC and name.brand):
                for generic in {name.generic, *name.generic.split("/")}:
                    self._familiar[generic].append(key)
        for key, name in names.items():
            if name.needs == Needs.NOTHING and key != THE_PILL:
                self._plain[name.generic].append(key)

    def of(self, generic: str) -> list[str]:
        if generic not in self._classes:
            return self._of_drug(generic)
        members = sorted(self._classes.members(generic))
        terms = [key for name in (generic, *members) if name in self._classes for key in self._plain[name]]
        # A platform's search for "glp 1" would not find "GLP1".
        terms = [
            term for key in terms for term in (_SPLIT_NUMBER.sub(r"\1\2", key), key) if term[-2:] != " s"
        ]
        terms += [
            key
            for name in (generic, *members)
            for key in self._familiar.get(name, ())
            if self._names[key].generic == name
        ]
        return list(dict.fromkeys(terms))

    def _of_drug(self, generic: str) -> list[str]:
        names = self._names
        terms = list(self._familiar.get(generic, ()))
        if not any(names[key].brand for key in terms):
            terms += [key for key in self._plain.get(generic, ()) if names[key].brand == key][:_RARE_BRANDS]
        if not any(names[key].generic == generic and not names[key].brand for key in terms):
            terms.append(name_key(generic))
        # A drug's own names come before those of its combinations.
        return sorted(terms, key=lambda key: key in names and names[key].generic != generic)
