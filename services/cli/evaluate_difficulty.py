"""`evaluate difficulty`: the shipped model's held-out figures, and the difficulty paper's experiments."""

from pathlib import Path
from typing import Annotated

import typer

from ...config import UserError
from .app import Data, Json, Models, evaluate
from .output import print_json, print_table, warn


@evaluate.command("difficulty")
def evaluate_difficulty(
    data: Data = None,
    part: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="shipped, chunker, agreement, paper, ablation or annotators."),
    ] = None,
    corpus: Annotated[list[str] | None, typer.Option(metavar="NAME", help="jebs, cwi-en or cwi-fr.")] = None,
    annotations: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own groups, with a column for each annotator.")
    ] = None,
    lang: Annotated[str, typer.Option(metavar="en|fr", help="The language of --annotations.")] = "en",
    folds: Annotated[int, typer.Option(min=2, help="Folds of cross-validation.")] = 10,
    sample: Annotated[
        int, typer.Option(min=0, help="The most groups that a paper's classifier trains on; 0 for all.")
    ] = 3000,
    plots: Annotated[Path, typer.Option(metavar="FOLDER", help="Where plots go.")] = Path("build/difficulty"),
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Fixes the splits and the training.")] = 0,
    models: Models = None,
    json: Json = False,
) -> None:
    """Measure the difficulty model, and run the experiments of Koptient and Grabar (2022)."""
    from ...config import load_settings
    from ...models.experiments.difficulty import runner
    from ...models.experiments.difficulty.corpus import LANGUAGE_OF
    from ...models.experiments.difficulty.plots import plot

    if annotations and corpus:
        raise UserError("--annotations and --corpus both name the data; choose one")
    settings = load_settings(data=data, models=models)
    plan = runner.Plan(settings.data, part or runner.PARTS, folds, sample or None, seed, settings.models)
    if annotations:
        tables = runner.on_annotations(plan, annotations, lang)
    else:
        tables = runner.on_public_data(plan, corpus or list(LANGUAGE_OF))

    table = None
    for name, table in tables:
        if json:
            for row in table.rows:
                print_json({"part": table.name, "corpus": name, **row})
        else:
            cells = [[f"{x:.3f}" if isinstance(x, float) else x for x in row.values()] for row in table.rows]
            print_table(table.title, [column.replace("_", " ") for column in table.rows[0]], cells)
        if table.name in ("ablation", "annotators"):
            plot(table, path := plots / f"{table.name}-{name}.svg")
            warn(f"Drew {path}")
    if table is None:
        raise UserError(f"--part {' and '.join(plan.parts)} does not apply to this data; leave --part out")
