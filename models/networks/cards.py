"""Model cards: a template beside each model's training code, filled in with what a run used."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ...config.files import write_whole
from ..bundle import version_of
from ..corpora.labelled import read_labelled

_MODELS = Path(__file__).parents[1]
_SHARED = ("smm4h", "cadec", "sider-4.1", "patient-text", "streams")
_FROM_DATA = {"spans": (*_SHARED, "webmd-spans"), "normaliser": (*_SHARED, "adr-lexicon", "labels")}
_OWN = ("labelling/labels", "labelling/examples", "spans/examples", "normaliser/examples")
_ENDING = """
## Inputs

Each digest is the start of the SHA-256 of a folder's files, end to end in the order of their paths.

| input | digest |
|---|---|
{inputs}
## Terms, and retraining

The weights inherit the terms of what they were trained on: **research and non-commercial use only**.
To rebuild them, with your own reviewed posts if you like (see docs/models.md):

```sh
sidestream train {model} --data DATA --extra reviewed.jsonl --output my-models
```
"""


def write_card(folder: Path, data: Path, files: Sequence[Path], /, **facts: object) -> None:
    """Write the card of the model that `folder` is named after. `files` are its further labelled posts."""
    template = (_MODELS / folder.name / "training" / "card.md").read_text(encoding="utf-8")
    further = "".join(f"- {len(read_labelled(path)):,} further posts, in `{path.name}`\n" for path in files)
    inputs = "".join(f"| `{name}` | {digest} |\n" for name, digest in _digests(folder.name, data, files))
    card = (template + _ENDING).format(model=folder.name, further=further, inputs=inputs, **facts)
    write_whole(folder / "CARD.md", card.encode())


def _digests(model: str, data: Path, files: Sequence[Path]) -> Iterator[tuple[str, str]]:
    folders = {f"DATA/{name}": data / name for name in _FROM_DATA[model]}
    for name, folder in (folders | {f"models/{name}": _MODELS / name for name in _OWN}).items():
        if found := sorted(path for path in folder.rglob("*") if path.is_file()):
            yield name, version_of(*(path.read_bytes() for path in found))
    yield from ((path.name, version_of(path.read_bytes())) for path in files)
