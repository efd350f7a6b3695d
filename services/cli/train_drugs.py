"""`sidestream train drugs`."""

from pathlib import Path
from typing import Annotated

import typer

from ...config import UserError
from .app import train
from .output import warn


@train.command("drugs")
def train_drugs(
    output: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="A folder of models to write into. By default the bundled one."),
    ] = None,
    lists: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="An edited copy of models/drugs/lists.")
    ] = None,
) -> None:
    """Compile the drug dictionary. It needs no corpus."""
    from ...models.bundle import BUNDLED
    from ...models.drugs.sources import LISTS
    from ...models.drugs.training import compile_dictionary, write_card

    folder = (output or BUNDLED) / "drugs"
    warn("Compiling the drug dictionary...")
    dictionary = compile_dictionary(lists or LISTS)
    try:
        dictionary.save(folder)
        write_card(dictionary, folder)
    except OSError as error:
        raise UserError(f"cannot write {folder}: {error.strerror}; choose another --output") from None
    print(f"Wrote {len(dictionary.names):,} names to {folder}")
