"""The shipped model's figures, on what the `difficulty` command returns.

A target is found when a returned term overlaps it. What has no held-out set is refitted fold by fold,
threshold and all.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np

from ....config import load_settings
from ....config.glossary import glossary_in
from ...difficulty import Detector
from ...difficulty.languages import Token
from ...difficulty.scorers import Scorer
from ...difficulty.terms import HARD_FROM
from ...difficulty.training import chunking, corpora
from ...difficulty.training.corpora import CWI_GENRES, Target, cwi, cwi_english
from ...difficulty.training.fitting import Indices, Labels, Trainer, best_threshold, folds_of, labels_of
from .corpus import LANGUAGE_OF
from .tables import Row, Table, measures


def shipped(data: Path, corpus: str, folds: int, seed: int, models: Path | None) -> Table:
    lang = LANGUAGE_OF[corpus]
    detector = Detector(lang, "general", glossary=glossary_in(lang, load_settings()), models=models)
    trainer = Trainer(detector.words, detector.chunker, detector.pieces, seed)
    if corpus == "jebs":
        words, fit = corpora.jebs_words(data), partial(trainer.fit, listed=corpora.listed_words())
        rows = _crossed(detector, trainer, words, fit, folds_of(words, folds))
        by_abstract = folds_of(corpora.jebs_words(data, by_abstract=True), folds)
        for row in _crossed(detector, trainer, words, fit, by_abstract)[:2]:
            rows.append({**row, "system": f"{row['system']}, in folds of abstracts"})
        return Table("shipped", "jebs: words, in folds of whole questions", rows)
    if corpus == "cwi-fr":
        targets = cwi(data, "French")
        rows = _crossed(detector, trainer, targets, trainer.fit_without_context, folds_of(targets, folds))
        return Table("shipped", "cwi-fr: targets, in folds of whole documents", rows)

    dev = cwi_english(data, "Dev")
    found = returned(detector, dev)
    rows = [
        _row("model", dev, found),
        _row("frequency threshold", dev, _by_frequency(trainer, cwi_english(data, "Train"), dev)),
    ]
    for genre in CWI_GENRES:
        part = cwi(data, f"{genre}_Dev")
        rows.append(_row(f"model, {genre}", part, found[: len(part)]))
        found = found[len(part) :]
    return Table("shipped", "cwi-en: the dev sets' targets", rows)


def french_medical(folds: int, seed: int, models: Path | None) -> Table:
    """There is no French medical text with labels, so this is agreement with the project's own lists."""
    detector = Detector("fr", "medical", models=models)
    trainer = Trainer(detector.words, detector.chunker, detector.pieces, seed)
    lexicon = detector.words.lexicon
    common, listed = corpora.common_words(lexicon), corpora.listed_french(lexicon)
    # A common word that is also listed would be seen in every fold.
    held = {target.keys[0] for target in listed}
    common = [target for target in common if target.keys[0] not in held]
    fit = partial(trainer.fit_lists, others=common)
    rows = _crossed(detector, trainer, listed, fit, folds_of(listed, folds))
    return Table("shipped", "fr, medical: model-labelled words, in folds of whole words", rows[:2])


def returned(detector: Detector, targets: Sequence[Target]) -> Labels:
    """Whether a term that the detector returns for each target's sentence overlaps it."""
    found = []
    for _, same in groupby(targets, lambda target: id(target.tokens)):
        tokens = (run := list(same))[0].tokens
        terms = [term for group in detector.groups(_text_of(tokens)) for term in group.terms]
        for target in run:
            start, end = tokens[target.first].start, tokens[target.last - 1].end
            found.append(any(term.start < end and start < term.end for term in terms))
    return np.array(found)


def chunkers(data: Path, lang: str, models: Path | None) -> Table:
    if lang == "fr":
        reference, parsed = "Sequoia's test split", chunking.sequoia(data, "test")
    elif chunking.has_teacher():
        reference, parsed = "spaCy, on held-out texts", chunking.taught_english(data, held_out=True)
    else:
        reference, parsed = f"not measured: install spaCy's {chunking.TEACHER}", []
    f1 = round(chunking.group_f1(Detector(lang, models=models).chunker, parsed), 3) if parsed else None
    return Table("chunker", f"{lang}: groups with both ends right", [{"against": reference, "f1": f1}])


def _crossed(
    detector: Detector,
    trainer: Trainer,
    targets: list[Target],
    fit: Callable[[list[Target]], Scorer],
    folds: Iterable[tuple[Indices, Indices]],
) -> list[Row]:
    model, alone, frequency = np.zeros((3, len(targets)), bool)
    refitted = copy(detector)
    for kept, held_out in folds:
        training, test = [targets[index] for index in kept], [targets[index] for index in held_out]
        refitted.scorer = fit(training)
        model[held_out] = returned(refitted, test)
        frequency[held_out] = _by_frequency(trainer, training, test)
        keys = {target.keys[0] for target in test}
        scores = refitted.scorer.word.hardness(keys, trainer.words, trainer.pieces)
        alone[held_out] = [scores[target.keys[0]] >= HARD_FROM for target in test]
    rows = [_row("model", targets, model), _row("frequency threshold", targets, frequency)]
    if several := [index for index, target in enumerate(targets) if target.last - target.first > 1]:
        return [*rows, _row("model, targets of several words", [targets[i] for i in several], model[several])]
    return [*rows, _row("word alone, as in the stage", targets, alone)]


def _text_of(tokens: list[Token]) -> str:
    text = ""
    for token in tokens:
        text = text.ljust(token.start) + token.text
    return text


def _by_frequency(trainer: Trainer, training: Sequence[Target], test: Sequence[Target]) -> Labels:
    """A target is hard if its rarest word is under the threshold that suits the training set best."""
    known, new = (
        np.array([-min(trainer.words.lexicon.entry(key).general for key in target.keys) for target in part])
        for part in (training, test)
    )
    return new >= best_threshold(labels_of(training), known)


def _row(system: str, targets: Sequence[Target], found: Labels) -> Row:
    return {"system": system, "targets": len(targets), **measures(labels_of(targets), found)}
