"""`sidestream train`, for all the models or for one."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...config import UserError
from .app import Data, Device, data_folder, train
from .output import warn

if TYPE_CHECKING:
    from ...models.networks.fitting import Run

OUTPUT = Path("trained-models")

Output = Annotated[Path, typer.Option(metavar="FOLDER", help="Where the models go; use it with --models.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Fixes the training.")]
Effort = Annotated[float, typer.Option(min=0.01, help="Scales the number of epochs.")]
Extra = Annotated[
    list[Path] | None, typer.Option(metavar="FILE", help="Further labelled posts, as JSON Lines; repeatable.")
]
HeldOut = Annotated[
    list[Path] | None, typer.Option(metavar="FILE", help="Labelled posts that must not be learned from.")
]


@train.callback(invoke_without_command=True)
def train_all(
    context: typer.Context,
    data: Data = None,
    output: Output = OUTPUT,
    extra: Extra = None,
    held_out: HeldOut = None,
    seed: Seed = 0,
    effort: Effort = 1.0,
    device: Device = None,
) -> None:
    """Rebuild the bundled models from a data folder: all of them, or the one named.

    An interrupted run goes on from its checkpoints.
    """
    if name := context.invoked_subcommand:
        for option in context.params:
            if (source := context.get_parameter_source(option)) and source.name == "COMMANDLINE":
                flag = f"--{option.replace('_', '-')}"
                raise UserError(f"put {flag} after the model's name: sidestream train {name} {flag} ...")
        return
    data = data_folder(data)
    pieces(output)
    drugs(output)
    normaliser(data, output, extra, seed, effort, device)
    spans(data, output, extra, held_out, seed, effort, device)
    difficulty(data, output, seed)
    labels(data, output, seed)


@train.command()
def pieces(output: Output = OUTPUT) -> None:
    """Copy MiniLM's word pieces, which the networks share. It needs no corpus."""
    from ...models.networks.pretrained import build_pieces

    build_pieces(_writable(output) / "pieces")
    _report(output, "pieces")


@train.command()
def drugs(
    output: Output = OUTPUT,
    lists: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="An edited copy of models/drugs/lists.")
    ] = None,
) -> None:
    """Compile the drug dictionary. It needs no corpus."""
    from ...models.drugs.sources import LISTS
    from ...models.drugs.training import compile_dictionary, write_card

    folder = _writable(output) / "drugs"
    warn("Compiling the drug dictionary...")
    dictionary = compile_dictionary(lists or LISTS)
    try:
        dictionary.save(folder)
        write_card(dictionary, folder)
    except OSError as error:
        raise UserError(f"cannot write {folder}: {error.strerror}; choose another --output") from None
    _report(output, "drugs")


@train.command()
def spans(
    data: Data = None,
    output: Output = OUTPUT,
    extra: Extra = None,
    held_out: HeldOut = None,
    seed: Seed = 0,
    effort: Effort = 1.0,
    device: Device = None,
) -> None:
    """Train the span taggers."""
    folder = data_folder(data)
    from ...models.spans.training import train_spans

    train_spans(folder, output, _run(output, seed, effort, device), extra or [], held_out or [])
    _report(output, "spans")


@train.command()
def normaliser(
    data: Data = None,
    output: Output = OUTPUT,
    extra: Extra = None,
    seed: Seed = 0,
    effort: Effort = 1.0,
    device: Device = None,
) -> None:
    """Train the normaliser."""
    folder = data_folder(data)
    from ...models.normaliser.training import train_normaliser

    train_normaliser(folder, output, _run(output, seed, effort, device), extra or [])
    _report(output, "normaliser")


@train.command()
def difficulty(data: Data = None, output: Output = OUTPUT, seed: Seed = 0) -> None:
    """Train the lexica, chunkers and scorers of the difficulty model."""
    folder = data_folder(data)
    from ...models.difficulty.training import train_difficulty
    from ...models.difficulty.training.chunking import TEACHER, has_teacher

    if not has_teacher():
        warn(f"spaCy's {TEACHER} is not installed, so the bundled English chunker is kept")
    warn("Training the difficulty model...")
    train_difficulty(folder, output, seed)
    _report(output, "difficulty")


@train.command()
def labels(data: Data = None, output: Output = OUTPUT, seed: Seed = 0) -> None:
    """Train the reader of product labels."""
    folder = data_folder(data)
    from ...models.labels.training.build import train_labels

    train_labels(folder, _writable(output), seed)
    _report(output, "labels")


def _report(output: Path, model: str) -> None:
    warn(f"Wrote {output / model}; use it with --models {output}")


def _run(output: Path, seed: int, effort: float, device: str | None) -> "Run":
    from ...config import load_settings
    from ...models.networks.devices import choose_device
    from ...models.networks.fitting import Run

    return Run(
        seed, choose_device(load_settings(device=device).device), _writable(output) / "checkpoints", effort
    )


def _writable(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"cannot make {folder}: {error.strerror}; choose another --output") from None
    return folder
