"""What an experiment returns."""

from typing import NamedTuple

from sklearn.metrics import f1_score, precision_recall_fscore_support

from ...difficulty.training.fitting import Labels

Row = dict[str, str | int | float | None]


class Table(NamedTuple):
    name: str
    title: str
    rows: list[Row]


def measures(true: Labels, found: Labels) -> Row:
    """Precision, recall and F1 are the hard class's. Macro F1, the paper's measure, averages both classes."""
    precision, recall, f1, _ = precision_recall_fscore_support(true, found, average="binary", zero_division=0)
    macro = f1_score(true, found, average="macro", zero_division=0)
    figures = {"precision": precision, "recall": recall, "f1": f1, "macro_f1": macro}
    return {name: round(float(figure), 3) for name, figure in figures.items()}
