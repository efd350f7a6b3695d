"""The ablations and the curve of adding annotators, as pictures."""

from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from ....config.files import replacing
from .tables import Table

_COLOUR = "#2a6f97"


def plot(table: Table, path: Path) -> None:
    figure = Figure(figsize=(9, 3.6), layout="constrained", facecolor="white")
    figure.suptitle(table.title, parse_math=False)
    columns: dict[str, Any] = {name: [row[name] for row in table.rows] for name in table.rows[0]}
    (_ablation if table.name == "ablation" else _annotators)(figure, columns)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    # Text stays text, and the same figures give the same file.
    with (
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "sidestream"}),
        replacing(path) as draft,
    ):
        figure.savefig(draft, metadata={"Date": None})


def _ablation(figure: Figure, columns: dict[str, Any]) -> None:
    panels = figure.subplots(1, 2, sharex=True, sharey=True)
    for axes, column, title in zip(panels, ("alone", "without"), ("Only this", "All but this"), strict=True):
        bars = axes.barh(columns["feature"][:-1], columns[column][:-1], color=_COLOUR)
        axes.bar_label(bars, fmt="%.2f", label_type="center", color="white", fontsize=8)
        axes.axvline(columns["alone"][-1], color="black", linestyle="--", label="all features")
        axes.set(title=title, xlabel="F1 of the hard class", xlim=(0, 1))
    panels[0].invert_yaxis()
    panels[1].legend(loc="lower right", frameon=False, fontsize=8)


def _annotators(figure: Figure, columns: dict[str, Any]) -> None:
    titles = {"hard_groups": "Groups marked hard", "f1": "F1 against all annotators"}
    for axes, (column, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        axes.plot(columns["annotators"], columns[column], marker="o", color=_COLOUR)
        axes.set(title=title, xlabel="Annotators merged", xticks=columns["annotators"])
        axes.set_ylim(bottom=0)
