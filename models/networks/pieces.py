"""Text to words, words to MiniLM's word pieces, and pieces to its frozen vectors."""

import html
import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers.models import WordPiece

from .weights import Floats, load_weights

Ids = NDArray[np.int64]

WIDTH = 384
MAX_PIECES_PER_WORD = 8

# A link, a handle, an HTML entity, a run of letters, a number, or a run of one other character.
WORD = re.compile(r"https?://\S+|www\.\S+|[^\W\d_]+|\d+|@\w+|&(?:amp;)*#?\w{2,6};|(?P<run>\S)(?P=run)*")
_STRETCHED = re.compile(r"(\D)\1{2,}")
_SPELLINGS = {
    "&": "and",
    "’": "'",
    "‘": "'",
    "`": "'",
    "´": "'",
    "“": '"',
    "”": '"',
    "…": ".",
    "😂": "laughing",
    "🤣": "laughing",
    "😭": "crying",
    "🤢": "nausea",
    "🤮": "vomiting",
    "😴": "sleepy",
}
# Markdown and quoting say nothing about a symptom, and corpora differ in how they escape them.
_SILENT = frozenset('"*\\_#~^|')


class Pieces:
    """The word-piece vocabulary with its table of vectors, shared by every network."""

    def __init__(self, folder: Path) -> None:
        names = (folder / "vocabulary.txt").read_text(encoding="utf-8").split("\n")
        self.ids = {name: index for index, name in enumerate(names)}
        self.first, self.last = self.ids["[CLS]"], self.ids["[SEP]"]
        self._model = WordPiece(self.ids, unk_token="[UNK]")
        weights = load_weights(folder / "table.safetensors")
        self.version = weights.version
        self._table, self._scales = self.quantised = weights.quantised("table")
        self.of_word = lru_cache(maxsize=50_000)(self._split)

    def vectors(self, ids: Ids) -> Floats:
        vectors: Floats = self._table[ids].astype(np.float32)
        vectors *= self._scales[ids][..., None]
        return vectors

    def table(self) -> Floats:
        return self.vectors(np.arange(len(self._table)))

    def _split(self, word: str) -> tuple[int, ...]:
        """The pieces of one match of WORD; none for a word that the networks should not see."""
        if word.isascii() and word.isalpha() and (whole := self.ids.get(word.lower())):
            return (whole,)
        spelling = self.plain(word)
        if not spelling:
            return ()
        return tuple(token.id for token in self._model.tokenize(spelling)[:MAX_PIECES_PER_WORD])

    def plain(self, word: str) -> str:
        """Lower-case a word and undo accents and stretching ("sooooo")."""
        if word.startswith(("http://", "https://", "www.")) or word.startswith("HTTPURL"):
            return "link"
        if word[0] == "&":  # scrapers escape some entities twice
            word = html.unescape(html.unescape(word)).strip() or "*"
        if word[0] == "@":
            return "@"
        if not word[0].isalnum() and word not in _SPELLINGS:
            word = word[0]
        word = _SPELLINGS.get(word, word).lower()
        if not word.isascii():
            word = "".join(
                c for c in unicodedata.normalize("NFKD", word) if unicodedata.category(c)[0] not in "MC"
            )
        doubled = _STRETCHED.sub(r"\1\1", word)
        if doubled != word and word not in self.ids:
            single = _STRETCHED.sub(r"\1", word)
            word = doubled if doubled in self.ids and len(doubled) > 3 else single
        return "" if word in _SILENT else word


@cache
def load_pieces(folder: Path) -> Pieces:
    return Pieces(folder)


def pad_rows(rows: Sequence[Ids]) -> Ids:
    """Rows as one array, filled with 0, which is the padding piece."""
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    padded = np.zeros((len(rows), lengths.max(), *rows[0].shape[1:]), np.int64)
    padded[np.arange(padded.shape[1]) < lengths[:, None]] = np.concatenate(rows)
    return padded
