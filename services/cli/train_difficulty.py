"""`sidestream train difficulty`."""

from pathlib import Path
from typing import Annotated

import typer

from ...config import UserError
from .app import Data, train
from .output import warn


@train.command("difficulty")
def train_difficulty(
    data: Data = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="A folder of models to write into. By default the bundled one."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Fixes the training.")] = 0,
) -> None:
    """Train the lexica, chunkers and scorers of the difficulty model."""
    from ...config import load_settings
    from ...models.bundle import BUNDLED
    from ...models.difficulty import training
    from ...models.difficulty.training.chunking import TEACHER, has_teacher

    folder = load_settings(data=data).data
    if folder is None:
        raise UserError("name the folder of corpora with --data or SIDESTREAM_DATA")
    if not has_teacher():
        warn(f"spaCy's {TEACHER} is not installed, so the bundled English chunker is kept")
    warn("Training the difficulty model...")
    print(f"Wrote {training.train_difficulty(folder, output or BUNDLED, seed)}")
