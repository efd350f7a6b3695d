"""`sidestream normalise`."""

import sys
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from ...config import UserError
from .app import Device, Json, Models, app
from .output import print_json, print_table

_BATCH = 4096


@app.command()
def normalise(
    phrases: Annotated[list[str] | None, typer.Argument(metavar="[PHRASE]...", show_default=False)] = None,
    file: Annotated[Path | None, typer.Option(help="A phrase on each line; - is standard input.")] = None,
    json: Json = False,
    device: Device = None,
    models: Models = None,
) -> None:
    """Code phrases to SIDER concepts."""
    from ...config import load_settings
    from ...models.normaliser import Normaliser

    waiting = iter(_phrases(phrases or [], file))
    normaliser = Normaliser(load_settings(device=device, models=models))
    while batch := list(islice(waiting, _BATCH)):
        results = zip(batch, normaliser.normalise(batch), strict=True)
        if json:
            for text, (candidates, best) in results:
                answer = {"concept_id": best and best.concept_id, "concept": best and best.concept}
                print_json({"text": text, **answer, "candidates": candidates})
        else:
            rows = (
                (
                    text,
                    best.concept if best else "(none)",
                    best and best.concept_id,
                    best and best.confidence,
                    ", ".join(other.concept for other in candidates[:3] if other != best),
                )
                for text, (candidates, best) in results
            )
            print_table(None, ("phrase", "concept", "id", "confidence", "other candidates"), rows)


def _phrases(given: list[str], file: Path | None) -> list[str]:
    from ...config.files import decode_text, read_text
    from ...config.limits import MAX_POST_CHARACTERS

    # Arguments that are not valid UTF-8 arrive with lone surrogates, which cannot be printed.
    phrases = [phrase.encode(errors="replace").decode() for phrase in given]
    if file is not None or (not given and not sys.stdin.isatty()):
        text = decode_text(sys.stdin.buffer.read()) if file is None or str(file) == "-" else read_text(file)
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        phrases += [line.strip() for line in lines if line.strip()]
    if not phrases:
        raise UserError("no phrase was given; pass some, or --file with one on each line")
    if any(len(phrase) > MAX_POST_CHARACTERS for phrase in phrases):
        raise UserError(f"a phrase is over the limit of {MAX_POST_CHARACTERS:,} characters")
    return phrases
