"""The shipped model's figures. What has no held-out set is refitted fold by fold, threshold and all."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...difficulty import Detector
from ...difficulty.terms import HARD_FROM
from ...difficulty.training import chunking
from ...difficulty.training.corpora import CWI_GENRES, Target, cwi, cwi_english, jebs_words, listed_words
from ...difficulty.training.fitting import Labels, Trainer, best_threshold, folds_of, labels_of
from .corpus import LANGUAGE_OF
from .tables import Row, Table, measures


def shipped(data: Path, corpus: str, folds: int, seed: int, models: Path | None) -> Table:
    detector = Detector(LANGUAGE_OF[corpus], "general", models=models)
    trainer = Trainer(detector.words, detector.chunker, detector.pieces, seed)
    if corpus == "jebs":
        rows = _crossed(trainer, jebs_words(data), listed_words(), folds)
        return Table("shipped", "jebs: words, in folds of whole questions", rows)
    if corpus == "cwi-fr":
        rows = _crossed(trainer, cwi(data, "French"), [], folds)
        return Table("shipped", "cwi-fr: targets, in folds of whole documents", rows)

    dev = cwi_english(data, "Dev")
    rows = [
        _row("model", dev, trainer.predict(detector.scorer, dev)),
        _row("frequency threshold", dev, _by_frequency(trainer, cwi_english(data, "Train"), dev)),
    ]
    for genre in CWI_GENRES:
        part = cwi(data, f"{genre}_Dev")
        rows.append(_row(f"model, {genre}", part, trainer.predict(detector.scorer, part)))
    return Table("shipped", "cwi-en: the dev sets' targets", rows)


def chunkers(data: Path, lang: str, models: Path | None) -> Table:
    if lang == "fr":
        reference, parsed = "Sequoia's test split", chunking.sequoia(data, "test")
    elif chunking.has_teacher():
        reference, parsed = "spaCy, on held-out texts", chunking.taught_english(data, held_out=True)
    else:
        reference, parsed = f"not measured: install spaCy's {chunking.TEACHER}", []
    f1 = round(chunking.group_f1(Detector(lang, models=models).chunker, parsed), 3) if parsed else None
    return Table("chunker", f"{lang}: groups with both ends right", [{"against": reference, "f1": f1}])


def _crossed(trainer: Trainer, targets: list[Target], listed: list[Target], folds: int) -> list[Row]:
    model, alone, frequency = np.zeros((3, len(targets)), bool)
    for kept, held_out in folds_of(targets, folds):
        training, test = [targets[index] for index in kept], [targets[index] for index in held_out]
        scorer = trainer.fit(training, listed)
        model[held_out] = trainer.predict(scorer, test)
        frequency[held_out] = _by_frequency(trainer, training, test)
        scores = scorer.word.hardness({target.keys[0] for target in test}, trainer.words, trainer.pieces)
        alone[held_out] = [scores[target.keys[0]] >= HARD_FROM for target in test]
    rows = [_row("model", targets, model), _row("frequency threshold", targets, frequency)]
    return [*rows, _row("word alone, as in the stage", targets, alone)] if listed else rows


def _by_frequency(trainer: Trainer, training: Sequence[Target], test: Sequence[Target]) -> Labels:
    """A target is hard if its rarest word is under the threshold that suits the training set best."""
    known, new = (
        np.array([-min(trainer.words.lexicon.entry(key).general for key in target.keys) for target in part])
        for part in (training, test)
    )
    return new >= best_threshold(labels_of(training), known)


def _row(system: str, targets: Sequence[Target], found: Labels) -> Row:
    return {"system": system, "targets": len(targets), **measures(labels_of(targets), found)}
