"""`sidestream train`, for all the models or for one of the neural ones."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...config import UserError
from .app import Data, Device, train
from .output import warn

if TYPE_CHECKING:
    from ...models.networks.fitting import Run

OUTPUT = Path("trained-models")

Output = Annotated[Path, typer.Option(metavar="FOLDER", help="Where the models go; use it with --models.")]
Seed = Annotated[int, typer.Option(min=0)]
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
    if context.invoked_subcommand:
        return
    from .train_difficulty import train_difficulty
    from .train_drugs import train_drugs

    data = data_folder(data)
    pieces(output)
    train_drugs(output=output)
    normaliser(data, output, extra, seed, effort, device)
    spans(data, output, extra, held_out, seed, effort, device)
    train_difficulty(data=data, output=output, seed=seed)


@train.command()
def pieces(output: Output = OUTPUT) -> None:
    """Copy MiniLM's word pieces, which the networks share. It needs no corpus."""
    from ...models.networks.pretrained import build_pieces

    build_pieces(_writable(output) / "pieces")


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
    warn(f"Wrote {output / 'spans'}; use it with --models {output}")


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
    warn(f"Wrote {output / 'normaliser'}; use it with --models {output}")


def data_folder(flag: Path | None) -> Path:
    from ...config import load_settings

    folder = load_settings(data=flag).data
    if folder is None:
        raise UserError("name the folder of corpora with --data or SIDESTREAM_DATA; see docs/models.md")
    if not folder.is_dir():
        raise UserError(f"there is no folder of corpora at {folder}; see docs/models.md")
    return folder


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
