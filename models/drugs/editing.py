"""Changing a watchlist file, with every name checked against the dictionary."""

from pathlib import Path

from msgspec.structs import replace

from ...config import UserError
from ...config.watchlist import WatchedDrug, Watchlist, load_watchlist, save_watchlist
from .finder import DrugFinder, check_wording
from .text import name_key

# A suggestion compares a name with the whole dictionary, and nobody reads thousands of them.
_MOST_SUGGESTIONS = 200


class WatchlistEditor:
    """Holds changes until `save`. A method that raises UserError changes nothing."""

    def __init__(self, path: Path, models: Path | None = None):
        self._path = path
        self._models = models
        self._dictionary = DrugFinder(models=models)
        self._drugs: dict[str, WatchedDrug] = {}
        self._owners: dict[str, str] = {}
        """The watched drug for the key of each name and alias."""
        self._unknown_names = 0
        for drug in load_watchlist(path).drugs:
            # A file edited by hand may name a brand. A mistake in it stays, so that it can be removed.
            generic = None if drug.custom else self._dictionary.resolve(drug.name)
            self._merge(replace(drug, name=generic or drug.name))

    @property
    def watchlist(self) -> Watchlist:
        return Watchlist(tuple(self._drugs.values()))

    @watchlist.setter
    def watchlist(self, watchlist: Watchlist) -> None:
        self._drugs, self._owners = {}, {}
        for drug in watchlist.drugs:
            self._merge(drug)

    def add(self, drug: WatchedDrug) -> WatchedDrug:
        """Watch `drug` under its generic name, and return its whole entry."""
        check_wording(drug)
        generic = self._generic(drug.name)
        if generic is None and not drug.custom:
            hint = self._hint(drug.name)
            raise UserError(f"unknown drug {drug.name!r};{hint} to watch it as it is written, use --custom")
        name = generic or " ".join(drug.name.lower().split())
        for alias in drug.aliases:
            self._check_alias(alias, name)
        return self._merge(
            WatchedDrug(name, _tidy(drug.aliases), _tidy(drug.exclusions), custom=generic is None)
        )

    def add_usable(self, drug: WatchedDrug) -> tuple[WatchedDrug, list[UserError]]:
        """Like `add`, but a bad alias or exclusion is left out and returned, so the drug is still watched."""
        entry = self.add(WatchedDrug(drug.name, custom=drug.custom))
        refusals: list[UserError] = []

        def usable(phrase: str, *, is_alias: bool) -> bool:
            try:
                check_wording(WatchedDrug(entry.name, (phrase,)))
                if is_alias:
                    self._check_alias(phrase, entry.name)
            except UserError as refusal:
                refusals.append(refusal)
                return False
            return True

        aliases = tuple(alias for alias in drug.aliases if usable(alias, is_alias=True))
        exclusions = tuple(phrase for phrase in drug.exclusions if usable(phrase, is_alias=False))
        return self._merge(WatchedDrug(entry.name, _tidy(aliases), _tidy(exclusions))), refusals

    def remove(self, names: list[str]) -> list[WatchedDrug]:
        drugs = [self._watched(name) for name in names]
        removed = {drug.name for drug in drugs}
        self.watchlist = Watchlist(tuple(drug for drug in self._drugs.values() if drug.name not in removed))
        return drugs

    def trim(self, name: str, aliases: list[str], exclusions: list[str]) -> WatchedDrug:
        """Take aliases and exclusions from a watched drug, and return what is left."""
        drug = self._watched(name)
        trimmed = replace(
            drug,
            aliases=_without(drug.aliases, aliases, f"an alias of {drug.name}"),
            exclusions=_without(drug.exclusions, exclusions, f"an exclusion of {drug.name}"),
        )
        self.watchlist = Watchlist(tuple((self._drugs | {drug.name: trimmed}).values()))
        return trimmed

    def finder(self) -> DrugFinder:
        return DrugFinder(self.watchlist, self._models)

    def save(self) -> None:
        save_watchlist(self.watchlist, self._path)

    def _merge(self, drug: WatchedDrug) -> WatchedDrug:
        for name in (drug.name, *drug.aliases):
            self._owners.setdefault(name_key(name), drug.name)
        self._drugs[drug.name] = self._drugs.get(drug.name, drug).merged(drug)
        return self._drugs[drug.name]

    def _generic(self, name: str) -> str | None:
        if own := self._owners.get(name_key(name)):
            return own
        generic = self._dictionary.resolve(name)
        # "sertraline/fluoxetine" is no known product, and no text would ever match it.
        return None if generic and "/" in generic and not self._dictionary.plainly_names(generic) else generic

    def _check_alias(self, alias: str, name: str) -> None:
        owner = self._owners.get(name_key(alias)) or self._dictionary.plainly_names(alias)
        if owner not in (None, name):
            raise UserError(f"{alias!r} already names {owner}, so it cannot be an alias of {name}")

    def _hint(self, name: str) -> str:
        self._unknown_names += 1
        near = self._dictionary.suggest(name) if self._unknown_names <= _MOST_SUGGESTIONS else []
        return f" did you mean {' or '.join(near)}?" if near else ""

    def _watched(self, name: str) -> WatchedDrug:
        if drug := self._drugs.get(self._generic(name) or ""):
            return drug
        raise UserError(f"{name!r} is not on the watchlist; see `sidestream watchlist show`")


def _tidy(phrases: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(" ".join(phrase.lower().split()) for phrase in phrases)


def _without(kept: tuple[str, ...], unwanted: list[str], role: str) -> tuple[str, ...]:
    for phrase in unwanted:
        if name_key(phrase) not in map(name_key, kept):
            raise UserError(f"{phrase!r} is not {role}; see `sidestream watchlist show`")
    return tuple(phrase for phrase in kept if name_key(phrase) not in map(name_key, unwanted))
