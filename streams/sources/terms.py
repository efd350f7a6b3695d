"""The words to ask a platform for: the watched drugs' names, brands and aliases."""

from pathlib import Path

from ...config import UserError
from ...config.watchlist import load_watchlist
from ...models.drugs import DrugFinder


def watched_terms(path: Path, purpose: str) -> list[str]:
    """Phrases are quoted. Raises UserError without a watchlist: no platform can be asked for all drugs."""
    watchlist = load_watchlist(path)
    if not watchlist.drugs:
        raise UserError(f"{purpose} needs a watchlist; run `sidestream watchlist add DRUG`")
    finder = DrugFinder(watchlist)
    terms = dict.fromkeys(term for name in watchlist.names for term in finder.terms(name))
    return [term if term.isalnum() else f'"{term}"' for term in terms]
