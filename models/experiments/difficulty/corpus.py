"""Labelled syntactic groups, from a public corpus or from a user's own annotators."""

import csv
import io
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from ....config import UserError
from ....config.files import guess_separator, read_text
from ...difficulty.chunker import Chunker
from ...difficulty.languages import Token, language
from ...difficulty.training.corpora import Target, covering, cwi, cwi_english, jebs_words

LANGUAGE_OF = {"jebs": "en", "cwi-en": "en", "cwi-fr": "fr"}
MIN_DOCUMENTS = 4

# As in the paper, "not sure" is merged with "not understood".
_HARD = {"understood": False, "0": False, "not sure": True, "1": True, "not understood": True, "2": True}
_FIXED = ("document", "sentence", "group", "start")


@dataclass(frozen=True)
class Corpus:
    name: str
    lang: str
    targets: list[Target]
    marks: dict[str, list[bool | None]] = field(default_factory=dict)
    """Each annotator's verdict on each target; None for one that they were not shown."""


def public_corpus(data: Path, name: str, chunker: Chunker) -> Corpus:
    if name == "jebs":
        return Corpus(name, "en", _as_groups(jebs_words(data), chunker))
    return Corpus(
        name, LANGUAGE_OF[name], cwi(data, "French") if name == "cwi-fr" else cwi_english(data, "Train")
    )


def _as_groups(words: list[Target], chunker: Chunker) -> list[Target]:
    """A group is hard if one of its words is."""
    groups = []
    for _, same in groupby(words, lambda word: id(word.tokens)):
        sentence = list(same)
        document, tokens = sentence[0].document, sentence[0].tokens
        hard = {word.first for word in sentence if word.hard}
        for first, last in chunker.groups(tokens):
            groups.append(Target(document, tokens, first, last, not hard.isdisjoint(range(first, last))))
    return groups


def read_annotations(path: Path, lang: str) -> Corpus:
    """Read `document`, `sentence`, `group`, optionally `start`, and a column for each annotator."""
    text = read_text(path)
    delimiter = guess_separator(
        text, lambda cells: len({cell.strip().lower() for cell in cells} & set(_FIXED))
    )
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    try:
        rows = [(reader.line_num, row) for row in reader if any(map(str.strip, row))]
    except csv.Error as error:
        raise UserError(f"{path} line {reader.line_num}: {error}") from None
    header = [name.strip() for name in rows[0][1]] if rows else []
    header = [name.lower() if name.lower() in _FIXED else name for name in header]
    annotators = [name for name in header if name and name not in _FIXED]
    if not (set(_FIXED[:3]) <= set(header) and annotators) or len(set(annotators)) < len(annotators):
        raise UserError(
            f"{path} needs the columns document, sentence and group, and a named one an annotator"
        )

    corpus = Corpus(path.name, lang, [], {name: [] for name in annotators})
    sentences: dict[str, list[Token]] = {}
    for number, row in rows[1:]:
        place = f"{path} line {number}"
        if any(map(str.strip, row[len(header) :])):
            raise UserError(
                f"{place} has more cells than the header; quote a sentence that holds {delimiter!r}"
            )
        cells = dict(zip(header, row + [""] * len(header), strict=False))
        tokens = sentences.setdefault(cells["sentence"], language(lang).tokens(cells["sentence"]))
        first, last = _locate(cells, tokens, place)
        marks = [_mark(cells[name], place) for name in annotators]
        votes, shown = marks.count(True), len(marks) - marks.count(None)
        if shown:
            corpus.targets.append(
                Target(cells["document"].strip(), tokens, first, last, votes > 0, votes, shown)
            )
            for name, mark in zip(annotators, marks, strict=True):
                corpus.marks[name].append(mark)

    for hard, label in ((False, "understood"), (True, "not understood")):
        if len({target.document for target in corpus.targets if target.hard == hard}) < MIN_DOCUMENTS:
            raise UserError(
                f"{path} needs groups that are {label} in {MIN_DOCUMENTS} documents or more; "
                "an empty cell means that the annotator was not shown the group"
            )
    return corpus


def _locate(cells: dict[str, str], tokens: list[Token], place: str) -> tuple[int, int]:
    sentence, group, given = cells["sentence"], cells["group"].strip(), cells.get("start", "").strip()
    ends = {token.end for token in tokens}
    for start in (token.start for token in tokens if given in ("", str(token.start))):
        whole = group and sentence.startswith(group, start) and start + len(group) in ends
        if whole and (span := covering(tokens, start, start + len(group))):
            return span
    raise UserError(f"{place}: {group!r} is not in its sentence{given and f' at {given}'}; copy it exactly")


def _mark(cell: str, place: str) -> bool | None:
    label = " ".join(cell.lower().replace("-", " ").split()).removesuffix(" to understand")
    if label and label not in _HARD:
        raise UserError(
            f"{place}: {cell!r} is no label; write understood, not sure or not understood (0, 1, 2)"
        )
    return _HARD.get(label)
