"""The watchlist: the drugs that a team follows, in a TOML file that people and commands both edit."""

from pathlib import Path

import msgspec
from msgspec import Struct, field

from .errors import UserError
from .files import read_toml, write_whole

_HEADER = "# The watched drugs. Edit by hand or with `sidestream watchlist`. None listed means all drugs.\n\n"


class WatchedDrug(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One drug, with the team's own names for it."""

    name: str
    aliases: tuple[str, ...] = ()
    """Further names. They match in any context."""
    exclusions: tuple[str, ...] = ()
    """Phrases that show that a brand or an alias means something else."""
    custom: bool = False
    """The dictionary lacks this drug, so its name is no mistake."""

    def merged(self, other: "WatchedDrug") -> "WatchedDrug":
        """This drug with the aliases and exclusions of `other` too, each once."""
        return WatchedDrug(
            self.name,
            tuple(dict.fromkeys(self.aliases + other.aliases)),
            tuple(dict.fromkeys(self.exclusions + other.exclusions)),
            self.custom or other.custom,
        )


class Watchlist(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The watched drugs. An empty list watches all drugs.

    >>> Watchlist().adding(WatchedDrug("semaglutide", aliases=("sema",))).names
    ['semaglutide']
    """

    drugs: tuple[WatchedDrug, ...] = field(default=(), name="drug")

    @property
    def names(self) -> list[str]:
        return [drug.name for drug in self.drugs]

    def adding(self, drug: WatchedDrug) -> "Watchlist":
        """A copy with `drug` in it. A drug that is already there keeps its aliases and exclusions."""
        drugs = {watched.name: watched for watched in self.drugs}
        drugs[drug.name] = drugs.get(drug.name, drug).merged(drug)
        return Watchlist(tuple(drugs.values()))

    def without(self, name: str) -> "Watchlist":
        return Watchlist(tuple(drug for drug in self.drugs if drug.name != name))


def load_watchlist(path: Path) -> Watchlist:
    """Read a watchlist; no file means all drugs. Raises UserError for a file that is not one.

    >>> load_watchlist(Path("no-such-file.toml")).drugs
    ()
    """
    if not path.exists():
        return Watchlist()
    try:
        return msgspec.convert(read_toml(path), Watchlist)
    except msgspec.ValidationError as error:
        raise UserError(
            f"{path} is not a watchlist: {error}; each [[drug]] has a name, and may have lists of "
            "aliases and exclusions"
        ) from None


def save_watchlist(watchlist: Watchlist, path: Path) -> None:
    """Replace the file in one step, so that a reader never sees half of it. Comments are not kept."""
    import tomli_w

    tables = [f"[[drug]]\n{tomli_w.dumps(msgspec.to_builtins(drug))}" for drug in watchlist.drugs]
    write_whole(path, (_HEADER + "\n".join(tables)).encode())
