"""`sidestream evaluate replay`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .app import Device, Json, Models, Profile, evaluate
from .output import print_json, print_table, warn

if TYPE_CHECKING:
    from ...models.evaluation.errors import Mistake
    from ...streams.evaluation import Evaluation


@evaluate.command("replay")
def evaluate_replay(
    archive: Annotated[
        Path, typer.Argument(help="JSON Lines with gold reactions, brat files or a corpus's folder.")
    ],
    split: Annotated[
        str, typer.Option(metavar="NAME", help="Which split of CADEC, webmd-spans or patient-text.")
    ] = "test",
    compare: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Also run these retrained models, and compare.")
    ] = None,
    output: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where report.json and report.html go.")
    ] = Path("evaluation"),
    profile: Profile = None,
    device: Device = None,
    models: Models = None,
    json: Json = False,
) -> None:
    """Score the pipeline on a labelled archive. No database or alert is touched."""
    from ...config import load_settings
    from ...models.evaluation.archives import read_gold
    from ...models.evaluation.scores import difference
    from ...streams.evaluation import evaluate as run
    from ..evaluation.report import Report, write_report

    posts = read_gold(archive, split)
    settings = load_settings(profile=profile, device=device, models=models)
    first, before = run(posts, settings)
    report = Report(archive.name, {str(settings.models or "bundled"): first}, {})
    if compare:
        second, after = run(posts, settings.model_copy(update={"models": compare}))
        report.runs[f"{compare} (compared)"] = second
        report.differences = {measure: difference(before, after, measure) for measure in first.scores}
    written = write_report(report, output)
    if json:
        print_json(report)
        return
    for name, evaluation in report.runs.items():
        _print(name, evaluation)
    if compare:
        rows = [
            (name, f"{d.f1:+.3f}", "{:+.3f} to {:+.3f}".format(*d.interval))
            for name, d in report.differences.items()
        ]
        print_table(f"Change in F1 with {compare}", ("measure", "change", "95% interval"), rows)
    warn(f"Wrote {' and '.join(map(str, written))}, which quote posts.")


def _print(name: str, evaluation: "Evaluation") -> None:
    rows = [
        (
            measure.replace("_", " "),
            *(f"{value:.3f}" for value in (score.precision, score.recall, score.f1)),
            "{:.3f} to {:.3f}".format(*score.f1_interval),
            score.found,
            score.gold,
        )
        for measure, score in evaluation.scores.items()
    ]
    columns = ("measure", "precision", "recall", "F1", "95% interval", "found", "gold")
    print_table(f"{evaluation.posts:,} posts, {name} models", columns, rows)
    print("Gold reports lost:", ", ".join(f"{step} {count}" for step, count in evaluation.lost.items()))
    if evaluation.attribution.of:
        print(f"Right drug blamed: {evaluation.attribution.right} of {evaluation.attribution.of}")
    for name, share in evaluation.shares.items():
        print(f"{name.capitalize()}: {share.right / share.of:.1%} ({share.right:,} of {share.of:,})")
    speed = evaluation.speed
    print(
        f"Speed: {speed.posts_per_second:,.0f} posts a second in one process; latency "
        f"{speed.median_latency_ms:,.0f} ms (median), {speed.p95_latency_ms:,.0f} ms (95th percentile)\n"
    )
    mistakes = [(mistake.kind, _excerpt(mistake), mistake.detail) for mistake in evaluation.mistakes]
    if mistakes:
        print_table("Worst mistakes", ("kind", "post", "what happened"), mistakes)


def _excerpt(mistake: "Mistake") -> str:
    text, start, end = mistake.text, mistake.start, mistake.end
    return f"{text[max(0, start - 40) : start]}[{text[start:end]}]{text[end : end + 40]}"
