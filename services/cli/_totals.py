"""How the commands that take posts in say what became of them."""

from collections import Counter
from typing import TYPE_CHECKING

from .output import print_json, print_table

if TYPE_CHECKING:
    from ...streams.messages import Totals
    from ..store import Store


def print_run(store: "Store", totals: "Totals", dataset: str, seconds: float, *, json: bool) -> None:
    """Print how a run's inputs ended, and the dataset's commonest pairs."""
    from ...streams.messages import OUTCOMES
    from ..store.reports import top_pairs

    with store.read() as connection:
        pairs = top_pairs(connection, dataset)
    counts = {"read": totals.total()} | {str(outcome): totals[outcome] for outcome in OUTCOMES}
    if json:
        print_json({**counts, "seconds": round(seconds, 2), "top_pairs": pairs})
        return
    title = f"{totals.total():,} records in {seconds:.1f} s"
    print_table(title, [name.replace("_", "-") for name in counts], [list(counts.values())])
    if pairs:
        rows = [(pair["drug"], pair["concept"], pair["posts"]) for pair in pairs]
        print_table("Most reported so far", ["drug", "reaction", "posts"], rows)


def print_sent(totals: Counter[str], seconds: float, *, json: bool) -> None:
    from ...streams.kafka.producer import FATES

    counts = {"read": totals.total()} | {fate: totals[fate] for fate in FATES}
    if json:
        print_json({**counts, "seconds": round(seconds, 2)})
    else:
        title = f"{totals.total():,} records in {seconds:.1f} s"
        print_table(title, [name.replace("_", "-") for name in counts], [list(counts.values())])
