"""Word vectors: random, read from a word2vec file, trained here, or taken from an encoder."""

import json
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ....config import UserError
from ....config.files import replacing
from .datasets import tokenise

Matrix = NDArray[np.float32]
Source = Callable[[list[str]], Mapping[str, Matrix]]
"""Gives the vectors of those of the words that it knows."""

DIMENSIONS = 300
MEDICAL_TEXTS = ("cochrane-abstracts.txt", "cochrane-plain.txt", "e3c-en.jsonl")
RANDOM_RANGE = 0.25


class Vectors:
    """A vector for every word. As in the paper, an unknown word's is uniform in ±0.25.

    That draw is seeded by the word, so it is the same in every fold, batch and process.
    """

    def __init__(self, source: Source = lambda _: {}, dimensions: int = DIMENSIONS) -> None:
        self.dimensions = dimensions
        self._source = source
        self._cache: dict[str, Matrix] = {}

    def matrix(self, words: Sequence[str]) -> Matrix:
        """One row for each word, in a new array."""
        if missing := sorted(set(words) - self._cache.keys()):
            known = self._source(missing)
            self._cache |= {w: known[w] if w in known else self._random(w) for w in missing}
        rows = np.array([self._cache[word] for word in words], dtype=np.float32)
        return rows.reshape(len(words), self.dimensions)

    def _random(self, word: str) -> Matrix:
        generator = np.random.default_rng(zlib.crc32(word.encode()))
        return generator.uniform(-RANDOM_RANGE, RANDOM_RANGE, self.dimensions).astype(np.float32)


def from_word2vec(path: Path) -> Vectors:
    """Read a word2vec file, gzipped or not: binary if it is named `.bin`, otherwise text."""
    from gensim.models import KeyedVectors

    try:
        table = KeyedVectors.load_word2vec_format(
            str(path), binary=".bin" in path.suffixes, unicode_errors="replace"
        )
    except (OSError, EOFError, ValueError) as error:
        raise UserError(
            f"cannot read {path} as word2vec vectors ({error}); only a file named *.bin is read as binary"
        ) from error

    def source(words: list[str]) -> dict[str, Matrix]:
        # Google News is cased, and has many drug names only with a capital.
        return {word: table[form] for word in words for form in (word.title(), word) if form in table}

    return Vectors(source, table.vector_size)


def from_encoder() -> Vectors:
    """Static general-language vectors: each word goes through MiniLM on its own.

    They are cut to the paper's 300 dimensions and scaled to the length of a random vector, so
    that the kinds of vectors differ only in what they know.
    """
    import torch
    from safetensors.torch import load_file
    from tokenizers import BertWordPieceTokenizer

    from ...networks.graph import POSITIONS
    from ...networks.layers import pad
    from ...networks.pretrained import download, pretrained_encoder

    try:
        folder = download()
    except UserError as error:
        raise UserError(f"{error}, or leave it out with --skip '*minilm*'") from None
    tokenizer = BertWordPieceTokenizer(str(folder / "vocab.txt"))
    tokenizer.enable_truncation(POSITIONS)
    # The bundled table is rounded to 8 bits; this one is exact.
    table = load_file(folder / "model.safetensors")["embeddings.word_embeddings.weight"]
    encoder = pretrained_encoder().eval()
    length = RANDOM_RANGE * (DIMENSIONS / 3) ** 0.5

    @torch.no_grad()
    def source(words: list[str]) -> dict[str, Matrix]:
        found: dict[str, Matrix] = {}
        words = sorted(words, key=len)
        for start in range(0, len(words), 128):
            batch = words[start : start + 128]
            ids = pad([tokenizer.encode(word).ids for word in batch])
            states = encoder(table[ids], ids != 0) * (ids != 0).unsqueeze(2)
            pooled = torch.nn.functional.normalize(states.sum(1)[:, :DIMENSIONS]) * length
            found.update(zip(batch, pooled.numpy(), strict=True))
        return found

    return Vectors(source)


def medical_corpus(data: Path) -> list[Path]:
    """The English medical texts of a data folder. None comes from a benchmark's sources."""
    return [data / "difficulty" / "medical-text" / name for name in MEDICAL_TEXTS]


class _Corpus:
    """Tokenised lines, read afresh for each epoch so that a corpus need not fit in memory."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths

    def __iter__(self) -> Iterator[list[str]]:
        for path in self._paths:
            with path.open(encoding="utf-8-sig", errors="replace") as lines:
                for number, line in enumerate(lines, start=1):
                    if path.suffix != ".jsonl" or not line.strip():
                        yield tokenise(line)
                        continue
                    try:
                        words = tokenise(json.loads(line)["text"])
                    except (ValueError, KeyError, TypeError, AttributeError) as error:
                        raise UserError(
                            f'{path}, line {number}: expected a JSON object with a "text" string'
                        ) from error
                    yield words


def train_skip_gram(
    corpus: Sequence[Path],
    output: Path,
    *,
    dimensions: int = DIMENSIONS,
    epochs: int = 10,
    min_count: int = 3,
    workers: int = 1,
) -> int:
    """Train skip-gram vectors, save them in word2vec format and return the number of words.

    A corpus file is plain text, or `.jsonl` with a `text` field. One worker gives the same
    vectors every time.
    """
    from gensim.models import Word2Vec

    for path in corpus:
        if not path.is_file():
            raise UserError(f"there is no corpus file {path}; name a text or .jsonl file")
    lines = _Corpus(corpus)
    model = Word2Vec(sg=1, vector_size=dimensions, min_count=min_count, workers=workers, seed=0)
    model.build_vocab(lines)
    if not len(model.wv):
        raise UserError(f"no word occurs {min_count} times; add text or lower --min-count")
    output.parent.mkdir(parents=True, exist_ok=True)
    model.train(lines, total_examples=model.corpus_count, epochs=epochs)
    # An interrupted write must not leave a file that a resumed run would trust.
    with replacing(output) as draft:
        model.wv.save_word2vec_format(str(draft), binary=".bin" in output.suffixes)
    return len(model.wv)
