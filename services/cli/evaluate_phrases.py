"""`sidestream evaluate phrases`"""

from pathlib import Path
from typing import Annotated

import typer

from ...config import UserError
from .app import Data, Json, Models, data_folder, evaluate
from .output import print_json, print_table
from .train import Extra


@evaluate.command("phrases")
def evaluate_phrases(
    archive: Annotated[Path, typer.Argument(help="A labelled archive whose reactions have concepts.")],
    data: Data = None,
    extra: Extra = None,
    models: Models = None,
    json: Json = False,
) -> None:
    """Score the normaliser alone, on gold spans. The training data tells seen phrases from unseen."""
    from ...config import load_settings
    from ...models.evaluation.archives import read_gold
    from ...models.evaluation.phrases import score_phrases
    from ...models.normaliser import Normaliser
    from ...models.normaliser.training.phrases import Syllabus

    syllabus = Syllabus(data_folder(data))
    seen = {phrase.text for phrase in [*syllabus.vocabulary(), *syllabus.corpora(extra or [])[0]]}
    scores = score_phrases(read_gold(archive), Normaliser(load_settings(models=models)), seen)
    if not scores:
        raise UserError(f"no reaction in {archive} has a concept id")
    if json:
        for score in scores:
            print_json(score)
        return
    rows = [
        (s.group, s.phrases, *(f"{v:.1%}" for v in (s.top_1, s.top_5, s.confidence, s.abstained)))
        for s in scores
    ]
    print_table(None, ("phrases", "number", "top 1", "top 5", "mean confidence", "abstained"), rows)
