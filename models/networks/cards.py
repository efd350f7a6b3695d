"""Model cards: a template beside each model's training code, filled in with what a run used."""

from collections.abc import Sequence
from pathlib import Path

from ..corpora.labelled import read_labelled

_TERMS = """
## Terms, and retraining

The weights inherit the terms of what they were trained on: **research and non-commercial use only**.
To rebuild them, with your own reviewed posts if you like (see docs/models.md):

```sh
sidestream train {model} --data DATA --extra reviewed.jsonl --output my-models
```
"""


def write_card(folder: Path, extra: Sequence[Path], /, **facts: object) -> None:
    """Write the card of the model that `folder` is named after."""
    template = (Path(__file__).parents[1] / folder.name / "card.md").read_text(encoding="utf-8")
    further = "".join(f"- {len(read_labelled(path)):,} further posts, in `{path.name}`\n" for path in extra)
    card = (template + _TERMS).format(model=folder.name, further=further, **facts)
    (folder / "CARD.md").write_text(card, encoding="utf-8")
