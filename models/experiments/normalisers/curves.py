"""Learning curves, after the paper's Figure 3."""

from collections.abc import Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ....config import UserError
from ....config.files import replacing
from .datasets import TITLES
from .results import Result

FORMATS = (".svg", ".png", ".pdf")


def plot_curves(results: Sequence[Result], path: Path) -> None:
    """Draw each network with updated vectors on its first fold, a panel for each dataset."""
    if path.suffix.lower() not in FORMATS:
        raise UserError(f"cannot draw {path}; end its name in one of {', '.join(FORMATS)}")
    first: dict[tuple[str, str], Result] = {}
    for result in sorted(results, key=lambda result: result.fold):
        if result.curve and result.system.startswith(("cnn", "gru")) and not result.system.endswith("-fixed"):
            first.setdefault((result.dataset, result.system), result)
    if not first:
        raise UserError("there is no learning curve to draw; run a cnn or gru system first")

    datasets = [name for name in TITLES if any(dataset == name for dataset, _ in first)]
    colours = {name: f"C{i}" for i, name in enumerate(sorted({system for _, system in first}))}
    figure = Figure(figsize=(3.4 * len(datasets) + 1.8, 3.4), layout="constrained")
    panels = dict(zip(datasets, figure.subplots(1, len(datasets), squeeze=False)[0], strict=True))
    for (dataset, system), result in first.items():
        epochs, colour = range(1, len(result.curve) + 1), colours[system]
        panels[dataset].plot(epochs, [100 * e.validation for e in result.curve], color=colour)
        panels[dataset].plot(epochs, [100 * e.train for e in result.curve], ":", color=colour, linewidth=1)
    for dataset, panel in panels.items():
        panel.set(title=TITLES[dataset], xlabel="epoch", ylabel="accuracy (%)", ylim=(0, 100))
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(axis="y", alpha=0.25)
    keys = [Line2D([], [], color=colour, label=system) for system, colour in colours.items()]
    keys.append(Line2D([], [], color="grey", label="validation"))
    keys.append(Line2D([], [], color="grey", linestyle=":", label="training"))
    figure.legend(handles=keys, loc="outside right center", frameon=False)
    # With no date and no random ids, the same results give the same SVG file.
    with (
        matplotlib.rc_context({"svg.hashsalt": "sidestream", "svg.fonttype": "none"}),
        replacing(path) as draft,
    ):
        figure.savefig(draft, metadata={"Date": None} if path.suffix == ".svg" else None)
