"""`evaluate normalisers` and `train vectors`: the normalisation paper's experiments."""

import math
from pathlib import Path
from typing import Annotated

import typer

from ...config import UserError
from .app import Data, Json, data_folder, evaluate, train
from .output import print_json, print_table, warn


@evaluate.command("normalisers")
def normalisers(
    data: Data = None,
    results: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where each fold's score is kept; a run resumes from it.")
    ] = Path("build/normalisers"),
    dataset: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="twadr-l, askapatient or cadec-phrases.")
    ] = None,
    system: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Run only these, such as 'cnn-*'.")
    ] = None,
    skip: Annotated[list[str] | None, typer.Option(metavar="PATTERN", help="Do not run these.")] = None,
    vectors: Annotated[
        list[str] | None, typer.Option(metavar="NAME=FILE", help="Add systems that use a word2vec file.")
    ] = None,
    folds: Annotated[
        int | None, typer.Option(min=1, help="Folds a system. Default: all, but 3 for the slow ones.")
    ] = None,
    max_epochs: Annotated[int, typer.Option(min=1, help="The cap on the paper's networks.")] = 40,
    patience: Annotated[int, typer.Option(min=1, help="Epochs without progress before stopping.")] = 5,
    cpu_minutes: Annotated[
        float | None, typer.Option(min=0, help="Start no fold after this much CPU time.")
    ] = None,
    report_only: Annotated[bool, typer.Option("--report-only", help="Run nothing.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown tables.")] = False,
    page: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Refresh the tables in this Markdown page.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the learning curves (.svg, .png or .pdf).")
    ] = None,
    json: Json = False,
) -> None:
    """Compare concept normalisers on the folds of Limsopatham and Collier (2016)."""
    from ...models.experiments.normalisers import report
    from ...models.experiments.normalisers.results import load_results

    if json and markdown:
        raise UserError("--json and --markdown both print the table; choose one")
    if not report_only:
        from ...models.experiments.normalisers import runner, systems
        from ...models.experiments.normalisers.product import Product
        from ...models.experiments.normalisers.training import Schedule

        folder = data_folder(data)
        sets = systems.vector_sets(folder, results, dict(map(_named_file, vectors or [])))
        known = systems.registry(
            sets, Schedule(max_epochs, patience), Product(folder, results / "checkpoints")
        )
        chosen = runner.select(known, system or [], skip or [])
        jobs = runner.plan(chosen, dataset or [], folds)
        warn(f"{sum(not job.path(results).exists() for job in jobs)} of {len(jobs)} folds to run")
        budget_s = math.inf if cpu_minutes is None else cpu_minutes * 60
        for done in runner.run(jobs, chosen, folder, results, budget_s):
            warn(f"{done.dataset} {done.system} fold {done.fold}: {done.accuracy:.1%} in {done.cpu_s} s")

    found = load_results(results)
    if not found:
        raise UserError(f"{results} holds no results; run some systems, or name another --results")
    cells = report.summarise(found)
    if json:
        for cell in cells:
            print_json(cell)
    elif markdown:
        print(report.as_markdown(cells))
    else:
        for title, rows in report.tables(cells).items():
            print_table(title, report.COLUMNS, rows)
        print(report.LEGEND)
    if page:
        report.refresh_page(page, cells)
    if plot:
        from ...models.experiments.normalisers.curves import plot_curves

        plot_curves(found, plot)


@train.command("vectors")
def train_vectors(
    corpus: Annotated[
        list[Path] | None,
        typer.Argument(help="Text files, or .jsonl with a `text` field. Default: the medical texts."),
    ] = None,
    output: Annotated[
        Path, typer.Option(metavar="FILE", help="A word2vec file: binary if named .bin, else text.")
    ] = Path("vectors.bin"),
    data: Data = None,
    dimensions: Annotated[int, typer.Option(min=1, help="Numbers in a vector.")] = 300,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the corpus.")] = 10,
    min_count: Annotated[int, typer.Option(min=1, help="Leave out rarer words.")] = 3,
    workers: Annotated[int, typer.Option(min=1, help="Threads. Only one is repeatable.")] = 1,
    json: Json = False,
) -> None:
    """Train skip-gram word vectors for `evaluate normalisers --vectors`."""
    from ...models.experiments.normalisers.vectors import medical_corpus, train_skip_gram

    files = corpus or medical_corpus(data_folder(data))
    words = train_skip_gram(
        files, output, dimensions=dimensions, epochs=epochs, min_count=min_count, workers=workers
    )
    if json:
        print_json({"output": str(output), "words": words, "dimensions": dimensions})
    else:
        print(f"Wrote vectors for {words:,} words to {output}")


def _named_file(argument: str) -> tuple[str, Path]:
    name, _, path = argument.partition("=")
    if not path:
        raise UserError(f"--vectors {argument!r} is not NAME=FILE, such as gnews=GoogleNews.bin")
    return name, Path(path).expanduser()
