"""Classes of drug, and which drugs each holds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence


class Classes:
    """Answers from the compiled table of each class's members."""

    def __init__(self, members: Mapping[str, Sequence[str]]):
        self._members = {name: frozenset(held) for name, held in members.items()}
        self._narrowest_first = sorted(members, key=lambda name: (len(members[name]), name))
        classes = defaultdict(list)
        for name in self._narrowest_first:
            for member in members[name]:
                classes[member].append(name)
        self._classes = {member: tuple(names) for member, names in classes.items()}

    def __contains__(self, name: str) -> bool:
        return name in self._members

    def members(self, name: str) -> frozenset[str]:
        return self._members.get(name, frozenset())

    def of(self, generic: str) -> tuple[str, ...]:
        if generic in self._classes or "/" not in generic:
            return self._classes.get(generic, ())
        # A combination that the dictionary lacks has its ingredients' classes.
        held = {name for part in generic.split("/") for name in self._classes.get(part, ())}
        return tuple(sorted(held, key=self._narrowest_first.index))
