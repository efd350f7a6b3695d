"""Posts as the taggers see them: windows of whole sentences, each under the post's product and condition."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..networks.pieces import WORD, Ids, Pieces
from ..records import Document
from .words import DRUG_PIECE, Words

NO_DRUG, ANY_DRUG = 0, 1
# A piece's mark says that it is in the heading, or which medicine it names: the product, or the first,
# second or a later other one. So the taggers can tell that a brand and its generic are the same.
HEADING, PRODUCT, OTHER, MARKS = 1, 2, 3, 6
_CONDITION_PIECES = 12


@dataclass
class Windows:
    rows: list[Ids]
    """For each window, a row for each piece: its id, its drug's number and its mark."""
    posts: list[int]
    """The post of each window."""
    heads: Ids
    """Where each window begins, among all the windows' pieces end to end."""
    places: Ids
    """Where each word's first piece is among them."""
    sizes: list[int]
    """The number of words in each window."""


class Windower:
    """Cuts posts into windows of at most `room` pieces of text. Every word is in exactly one."""

    def __init__(self, pieces: Pieces, known_drugs: Sequence[str], room: int, *, headed: bool = True) -> None:
        self._pieces, self._room, self._headed = pieces, room, headed
        self._drug_numbers = {name: number for number, name in enumerate(known_drugs, ANY_DRUG + 1)}
        self._tail = np.array([[pieces.last, NO_DRUG, 0]])
        self._sentence_ends = [pieces.ids[mark] for mark in ".!?"]
        self._clause_ends = [pieces.ids[mark] for mark in (",", ";", "and", "but")]
        self._heading = lru_cache(maxsize=4096)(self._make_heading)

    def __call__(self, documents: Sequence[Document], words: Words) -> Windows:
        body, firsts = self._body(documents, words), words.firsts
        rows, posts, sizes, shifts, heads = [], [], [], [], [0]
        for post, document in enumerate(documents):
            heading = self._heading(document.assumed_drug, document.post.condition)
            for start, end in self._parts(words, words.bounds[post], words.bounds[post + 1]):
                first = firsts.item(start)
                rows.append(np.concatenate((heading, body[first : firsts.item(end)], self._tail)))
                posts.append(post)
                sizes.append(end - start)
                shifts.append(heads[-1] + len(heading) - first)
                heads.append(heads[-1] + len(rows[-1]))
        places = firsts[:-1] + np.repeat(np.array(shifts, np.int64), sizes)
        return Windows(rows, posts, np.array(heads[:-1], np.int64), places, sizes)

    def _body(self, documents: Sequence[Document], words: Words) -> Ids:
        body = np.zeros((len(words.ids), 3), np.int64)
        body[:, 0] = words.ids
        named = []
        for document, drugs in zip(documents, words.drugs, strict=True):
            marks = {document.assumed_drug: PRODUCT}
            for drug, word in drugs:
                mark = marks.setdefault(drug.name, min(OTHER + len(marks) - 1, MARKS - 1))
                named.append((word, self._drug_numbers.get(drug.name, ANY_DRUG), mark))
        if named:
            table = np.array(named)
            body[words.firsts[table[:, 0]], 1:] = table[:, 1:]
        return body

    def _make_heading(self, product: str | None, condition: str | None) -> Ids:
        ids = self._pieces.ids
        rows = [(self._pieces.first, NO_DRUG, 0)]
        if self._headed and product:
            rows.append((ids[DRUG_PIECE], self._drug_numbers.get(product, ANY_DRUG), PRODUCT))
        if self._headed and condition:
            told = [piece for word in WORD.finditer(condition) for piece in self._pieces.of_word(word[0])]
            rows += [(piece, NO_DRUG, HEADING) for piece in (ids["for"], *told[:_CONDITION_PIECES])]
        return np.array([*rows, (self._pieces.last, NO_DRUG, HEADING)] if len(rows) > 1 else rows)

    def _parts(self, words: Words, start: int, end: int) -> Iterator[tuple[int, int]]:
        while (left := words.firsts.item(end) - words.firsts.item(start)) > self._room:
            cut = self._cut(words, start, min(self._room, left - self._room // 3))
            yield start, cut
            start = cut
        if start < end:
            yield start, end

    def _cut(self, words: Words, start: int, room: int) -> int:
        """End at a sentence, or failing that a clause, and leave no scrap without context behind."""
        reach = words.firsts[start] + np.array([self._room // 4, room])
        low, high = (words.firsts.searchsorted(reach, "right") - 1).tolist()
        ids = words.ids[words.firsts[low:high]]
        spaced = words.ends[low:high] < words.starts[low + 1 : high + 1]  # not the stop in 2.5 mg
        for marks in (self._sentence_ends, self._clause_ends):
            if len(found := np.flatnonzero(np.isin(ids, marks) & spaced)):
                return int(low + found[-1] + 1)
        return int(high)
