"""The labelled corpora, as targets in their sentences."""

import json
import re
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ....config import UserError
from ....config.files import read_text
from ..languages import Token, language
from ..lexicon import Lexicon

EXAMPLES = Path(__file__).parents[1] / "examples"
CWI_GENRES = ("News", "WikiNews", "Wikipedia")


@dataclass(frozen=True)
class Target:
    """The tokens `first` to `last` (exclusive) of a sentence, and whether a reader found them hard."""

    document: str
    """Targets with the same document never fall on both sides of a split."""
    tokens: list[Token]
    first: int
    last: int
    hard: bool
    votes: int = 0
    annotators: int = 0

    @property
    def keys(self) -> list[str]:
        return [token.key for token in self.tokens[self.first : self.last]]

    @property
    def words(self) -> list[Token]:
        return [token for token in self.tokens[self.first : self.last] if token.is_word]


def corpus_file(data: Path, name: str) -> Path:
    if not (data / name).is_file():
        raise UserError(f"{data} has no {name}; docs/difficulty.md lists the corpora and where they go")
    return data / name


def corpus_lines(data: Path, name: str) -> list[str]:
    return [line for line in re.split(r"\r?\n", read_text(corpus_file(data, name))) if line]


def package_file(package: str, name: str) -> Path:
    """A data file of an installed package, found without the cost of importing it."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise UserError(f"this needs {package}; in sidestream's folder, run: pip install '.[train]'")
    return Path(spec.origin).parent / name


def covering(tokens: list[Token], start: int, end: int) -> tuple[int, int] | None:
    inside = [index for index, token in enumerate(tokens) if token.start < end and token.end > start]
    return (inside[0], inside[-1] + 1) if inside else None


def jebs_words(data: Path, *, by_abstract: bool = False) -> list[Target]:
    """Every word of every abstract. It is hard wherever it is part of one of that abstract's terms.

    A document is a question, whose abstracts share a topic, unless `by_abstract`.
    """
    abstracts = json.loads(read_text(corpus_file(data, "difficulty/jebs/abstracts.json")))
    jargon = json.loads(read_text(corpus_file(data, "difficulty/jebs/training.json")))
    english = language("en")
    targets = []
    for name, sentences in abstracts.items():
        terms = [[token.key for token in english.tokens(term)] for term in jargon[name]]
        document = name if by_abstract else name.partition("_")[0]
        for sentence in sentences:
            tokens = english.tokens(sentence)
            keys = [token.key for token in tokens]
            hard = {
                index
                for term in terms
                for first in range(len(keys))
                if keys[first : first + len(term)] == term
                for index in range(first, first + len(term))
            }
            targets += [
                Target(document, tokens, index, index + 1, index in hard)
                for index, token in enumerate(tokens)
                if token.is_word
            ]
    return targets


def cwi(data: Path, name: str) -> list[Target]:
    """One CWI 2018 file. A target is hard if any annotator marked it, which is the strongest-label merge."""
    tokenise = language("fr" if name == "French" else "en").tokens
    sentences: dict[str, list[Token]] = {}
    targets = []
    for line in corpus_lines(data, f"difficulty/cwi2018/{name}.tsv"):
        document, sentence, start, end, _, *counts = line.split("\t")
        native, foreign, native_votes, foreign_votes = map(int, counts[:4])
        if sentence not in sentences:
            sentences[sentence] = tokenise(sentence)
        if span := covering(sentences[sentence], int(start), int(end)):
            votes = native_votes + foreign_votes
            targets.append(Target(document, sentences[sentence], *span, votes > 0, votes, native + foreign))
    return targets


def cwi_english(data: Path, split: str) -> list[Target]:
    return [target for genre in CWI_GENRES for target in cwi(data, f"{genre}_{split}")]


def listed_words() -> list[Target]:
    """The project's own model-labelled words. They teach what abstracts lack: rare words that are easy."""
    return [
        Target(f"listed {word}", language("en").tokens(word), 0, 1, label == "hard")
        for label in ("easy", "hard")
        for word in _examples(f"{label}.txt")
    ]


def listed_french(lexicon: Lexicon) -> list[Target]:
    """The model-labelled words of French medicine. Each is a document, with the inflections that it has."""
    french = language("fr")
    written = {word: label == "hard" for label in ("easy", "hard") for word in _examples(f"{label}-fr.txt")}
    stems = {french.stem(word): hard for word, hard in written.items()}
    inflected = {
        key: stems[stem]
        for key, entry in lexicon.items()
        if key.isalpha() and not entry.basic and (stem := french.stem(key)) in stems
    }
    return [
        Target(french.stem(key), french.tokens(key), 0, 1, hard)
        for key, hard in (inflected | written).items()
    ]


def common_words(lexicon: Lexicon) -> list[Target]:
    """Easy French words: a sample of those that children read or that films are full of."""
    keys = [
        key
        for key, entry in lexicon.items()
        if key.isalpha() and (entry.simple >= 40 or entry.everyday >= 48)
    ]
    return [Target(key, language("fr").tokens(key), 0, 1, hard=False) for key in keys[::4]]


def _examples(name: str) -> list[str]:
    return [
        word for line in corpus_lines(EXAMPLES, name) if not line.startswith("#") for word in line.split()
    ]
