"""Changing a watchlist file, with every name checked against the dictionary."""

from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from ...config import UserError
from ...config.watchlist import WatchedDrug, Watchlist, load_watchlist, save_watchlist
from ...config.watchlist_import import MAX_ROWS
from .finder import DrugFinder, check_wording
from .text import name_key


class WatchlistEditor:
    """Holds changes until `save`. A method that raises UserError changes nothing."""

    def __init__(self, path: Path, models: Path | None = None):
        self._path = path
        self._models = models
        self._dictionary = DrugFinder(models=models)
        self.watchlist = Watchlist()
        for drug in load_watchlist(path).drugs:
            # A file edited by hand may name a brand. A mistake in it stays, so that it can be removed.
            generic = None if drug.custom else self._dictionary.resolve(drug.name)
            self.watchlist = self.watchlist.adding(replace(drug, name=generic or drug.name))

    def add(self, drug: WatchedDrug) -> WatchedDrug:
        """Watch `drug` under its generic name, and return its whole entry."""
        check_wording(drug)
        generic = self._generic(drug.name)
        if generic is None and not drug.custom:
            near = self._dictionary.suggest(drug.name)
            hint = f" did you mean {' or '.join(near)}?" if near else ""
            raise UserError(f"unknown drug {drug.name!r};{hint} to watch it as it is written, use --custom")
        name = generic or " ".join(drug.name.lower().split())
        for alias in drug.aliases:
            owner = self._own_name(alias) or self._dictionary.plainly_names(alias)
            if owner not in (None, name):
                raise UserError(f"{alias!r} already names {owner}, so it cannot be an alias of {name}")
        self.watchlist = self.watchlist.adding(
            WatchedDrug(name, _tidy(drug.aliases), _tidy(drug.exclusions), custom=generic is None)
        )
        return self._watched(name)

    def remove(self, names: list[str]) -> list[WatchedDrug]:
        drugs = [self._watched(name) for name in names]
        for drug in drugs:
            self.watchlist = self.watchlist.without(drug.name)
        return drugs

    def trim(self, name: str, aliases: list[str], exclusions: list[str]) -> WatchedDrug:
        """Take aliases and exclusions from a watched drug, and return what is left."""
        drug = self._watched(name)
        trimmed = replace(
            drug,
            aliases=_without(drug.aliases, aliases, f"an alias of {drug.name}"),
            exclusions=_without(drug.exclusions, exclusions, f"an exclusion of {drug.name}"),
        )
        self.watchlist = Watchlist(tuple(trimmed if old == drug else old for old in self.watchlist.drugs))
        return trimmed

    def finder(self) -> DrugFinder:
        return DrugFinder(self.watchlist, self._models)

    def save(self) -> None:
        save_watchlist(self.watchlist, self._path)

    def _generic(self, name: str) -> str | None:
        return self._own_name(name) or self._dictionary.resolve(name)

    def _own_name(self, name: str) -> str | None:
        key = name_key(name)
        drugs = self.watchlist.drugs
        return next((drug.name for drug in drugs if key in _keys(drug)), None)

    def _watched(self, name: str) -> WatchedDrug:
        generic = self._generic(name)
        for drug in self.watchlist.drugs:
            if drug.name == generic:
                return drug
        raise UserError(f"{name!r} is not on the watchlist; see `sidestream watchlist show`")


@lru_cache(maxsize=MAX_ROWS)  # an import compares every row with every drug
def _keys(drug: WatchedDrug) -> frozenset[str]:
    return frozenset(map(name_key, [drug.name, *drug.aliases]))


def _tidy(phrases: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(" ".join(phrase.lower().split()) for phrase in phrases)


def _without(kept: tuple[str, ...], unwanted: list[str], role: str) -> tuple[str, ...]:
    for phrase in unwanted:
        if name_key(phrase) not in map(name_key, kept):
            raise UserError(f"{phrase!r} is not {role}; see `sidestream watchlist show`")
    return tuple(phrase for phrase in kept if name_key(phrase) not in map(name_key, unwanted))
