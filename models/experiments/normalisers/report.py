"""Turns whatever results exist into tables, beside the figures that the paper printed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

import msgspec
from scipy import stats

from ....config import UserError
from ....config.files import read_text, write_whole
from .datasets import FOLDS, TITLES
from .results import Result

ALPHA = 0.05
COLUMNS = ("system", "folds", "accuracy", "paper", "seen", "unseen", "epochs", "t-test")
FAMILIES = ("lookup", "tfidf", "bm25", "embsim", "dnorm", "pmt", "logistic", "cnn", "gru", "product")
REFERENCES = {"D": "dnorm", "P": "pmt-minilm", "M": "pmt-medical", "C": "cnn-minilm"}
LEGEND = (
    f"t-test: better (+) or worse (-) on the folds in common, paired, p < {ALPHA}, than "
    + ", ".join(f"{letter} = {system}" for letter, system in REFERENCES.items())
    + "."
)
PAGE_START, PAGE_END = "<!-- results -->", "<!-- /results -->"

# Tables 3 and 4 of Limsopatham and Collier (2016): TwADR-L, then AskAPatient.
PAPER = {
    "tfidf": (0.2293, 0.5547),
    "bm25": (0.2300, 0.5546),
    "embsim-gnews": (0.2326, 0.5422),
    "embsim-bmc": (0.2057, 0.5141),
    "dnorm": (0.3099, 0.7339),
    "pmt-gnews": (0.3371, 0.7235),
    "pmt-bmc": (0.3114, 0.7126),
    "logistic-gnews": (0.3409, 0.7767),
    "logistic-bmc": (0.3548, 0.7752),
    "cnn-random": (0.4267, 0.8013),
    "cnn-gnews": (0.4478, 0.8141),
    "cnn-gnews-fixed": (0.4590, 0.7869),
    "cnn-bmc": (0.4415, 0.8139),
    "gru-random": (0.3791, 0.7991),
    "gru-gnews": (0.3882, 0.7998),
    "gru-bmc": (0.3847, 0.7996),
}
STANDS_IN_FOR = {"minilm": "gnews", "medical": "bmc"}


class Comparison(msgspec.Struct, frozen=True):
    """A paired t-test over the folds that two systems share."""

    folds: int
    difference: float
    p: float


class Cell(msgspec.Struct, frozen=True):
    """One system on one dataset. `accuracy` is the mean of the folds; seen and unseen are pooled."""

    dataset: str
    system: str
    folds: int
    accuracy: float
    paper: float | None
    seen: float | None
    unseen: float | None
    seen_share: float
    epochs: float | None
    against: dict[str, Comparison]


def compare(ours: Sequence[Result], theirs: Sequence[Result]) -> Comparison | None:
    """None if the test is undefined: under two shared folds, or the same difference on all."""
    baseline = {result.fold: result.accuracy for result in theirs}
    differences = [result.accuracy - baseline[result.fold] for result in ours if result.fold in baseline]
    if len({round(difference, 9) for difference in differences}) < 2:
        return None
    return Comparison(len(differences), fmean(differences), float(stats.ttest_1samp(differences, 0).pvalue))


def summarise(results: Iterable[Result]) -> list[Cell]:
    """A cell for each dataset and system, in the paper's order."""
    groups: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results:
        groups[result.dataset, result.system].append(result)
    cells = []
    for (dataset, system), folds in groups.items():
        seen, unseen = sum(fold.seen for fold in folds), sum(fold.unseen for fold in folds)
        tests = {name: compare(folds, groups.get((dataset, name), [])) for name in REFERENCES.values()}
        cells.append(
            Cell(
                dataset,
                system,
                folds=len(folds),
                accuracy=fmean(fold.accuracy for fold in folds),
                paper=_paper_figure(dataset, system),
                seen=sum(fold.seen_correct for fold in folds) / seen if seen else None,
                unseen=sum(fold.unseen_correct for fold in folds) / unseen if unseen else None,
                seen_share=seen / (seen + unseen),
                epochs=fmean(len(fold.curve) for fold in folds) or None,
                against={name: test for name, test in tests.items() if test},
            )
        )
    return sorted(
        cells, key=lambda c: (list(FOLDS).index(c.dataset), FAMILIES.index(c.system.split("-")[0]), c.system)
    )


def _paper_figure(dataset: str, system: str) -> float | None:
    name = "-".join(STANDS_IN_FOR.get(part, part) for part in system.split("-"))
    return dict(zip(("twadr-l", "askapatient"), PAPER.get(name, ()), strict=False)).get(dataset)


def tables(cells: Sequence[Cell]) -> dict[str, list[list[str]]]:
    """Rows of text under `COLUMNS`, by dataset title. Accuracies are percentages."""
    rows: dict[str, list[list[str]]] = defaultdict(list)
    for cell in cells:
        shares = (cell.accuracy, cell.paper, cell.seen, cell.unseen)
        marks = [
            f"{'+' if test.difference > 0 else '-'}{letter}"
            for letter, name in REFERENCES.items()
            if (test := cell.against.get(name)) and test.p < ALPHA
        ]
        rows[TITLES[cell.dataset]].append(
            [
                cell.system,
                str(cell.folds),
                *("" if share is None else f"{100 * share:.1f}" for share in shares),
                f"{cell.epochs:.0f}" if cell.epochs else "",
                " ".join(marks),
            ]
        )
    return rows


def as_markdown(cells: Sequence[Cell]) -> str:
    rule = ["---", *["---:"] * (len(COLUMNS) - 2), "---"]
    sections = [
        f"### {title}\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in [list(COLUMNS), rule, *rows])
        for title, rows in tables(cells).items()
    ]
    return "\n\n".join([*sections, LEGEND])


def refresh_page(page: Path, cells: Sequence[Cell]) -> None:
    """Replace what stands between the page's two markers, and nothing else."""
    block = f"{PAGE_START}\n\n{as_markdown(cells)}\n\n{PAGE_END}"
    text, found = re.subn(f"{PAGE_START}.*?{PAGE_END}", lambda _: block, read_text(page), flags=re.DOTALL)
    if not found:
        raise UserError(f"{page} needs the lines {PAGE_START} and {PAGE_END} where the tables go")
    write_whole(page, text.encode())
