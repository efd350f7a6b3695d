"""How far annotators agree, and what merging their labels does."""

from collections.abc import Iterable
from itertools import combinations

from .corpus import Corpus
from .tables import Row, Table


def fleiss_kappa(counts: Iterable[tuple[int, int]]) -> float | None:
    """From each item's votes for "hard" and its number of annotators. None where kappa is undefined.

    >>> fleiss_kappa([(3, 3), (0, 3)])
    1.0
    """
    items = [(votes, shown) for votes, shown in counts if shown > 1]
    if not items:
        return None
    share = sum(votes for votes, _ in items) / sum(shown for _, shown in items)
    if share in (0, 1):
        return None
    disagreement = sum(votes * (shown - votes) / (shown * (shown - 1)) for votes, shown in items) / len(items)
    return round(1 - disagreement / (share * (1 - share)), 3)


def agreement(corpus: Corpus) -> Table:
    rows = [_row("all", [(target.votes, target.annotators) for target in corpus.targets])]
    for (one, its), (other, theirs) in combinations(corpus.marks.items(), 2):
        pairs = zip(its, theirs, strict=True)
        if shared := [(a + b, 2) for a, b in pairs if a is not None and b is not None]:
            rows.append(_row(f"{one} and {other}", shared))
    return Table("agreement", f"{corpus.name}: agreement, and the share that each merge calls hard", rows)


def _row(annotators: str, counts: list[tuple[int, int]]) -> Row:
    return {
        "annotators": annotators,
        "groups": len(counts),
        "kappa": fleiss_kappa(counts),
        "strongest_label": round(sum(votes > 0 for votes, _ in counts) / len(counts), 3),
        "majority": round(sum(2 * votes > shown for votes, shown in counts) / len(counts), 3),
    }
