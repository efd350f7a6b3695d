"""A post as the taggers see it: windows of whole sentences, with each drug name as a single piece."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, compress

from ..networks.pieces import WORD, Pieces
from ..records import DrugMention

WINDOW_PIECES = 80
NO_DRUG, ANY_DRUG = 0, 1
_DRUG_PIECE = "medication"


@dataclass(slots=True)
class Window:
    """Word `n` spans `starts[n]:ends[n]` of the post, and its first piece is `ids[firsts[n]]`."""

    ids: list[int]
    drugs: list[int]
    """For each piece: NO_DRUG, ANY_DRUG, or the number of a drug that has a vector of its own."""
    firsts: list[int]
    starts: list[int]
    ends: list[int]


_Word = tuple[int, int, tuple[int, ...], int]  # start, end, pieces, drug


class Windower:
    """Cuts posts into windows. Nothing is truncated: every word is in exactly one."""

    def __init__(self, pieces: Pieces, known_drugs: Sequence[str]) -> None:
        self._pieces = pieces
        self._drug_numbers = {name: number for number, name in enumerate(known_drugs, ANY_DRUG + 1)}
        self._drug_pieces = (pieces.ids[_DRUG_PIECE],)
        self._stop = (pieces.ids["."],)
        self._sentence_ends = {(pieces.ids[mark],) for mark in ".!?"}
        self._clause_ends = {(pieces.ids[mark],) for mark in (",", ";", "and", "but")}

    def __call__(self, text: str, drugs: Sequence[DrugMention]) -> list[Window]:
        words = self._words(text, drugs)
        return [self._window(part) for part in self._parts(text, words)]

    def _words(self, text: str, drugs: Sequence[DrugMention]) -> list[_Word]:
        words: list[_Word] = []
        start = 0
        for drug in drugs:
            if drug.start >= start:
                self._add_words(words, text, start, drug.start)
                words.append(
                    (drug.start, drug.end, self._drug_pieces, self._drug_numbers.get(drug.name, ANY_DRUG))
                )
                start = drug.end
        self._add_words(words, text, start, len(text))
        return words

    def _add_words(self, words: list[_Word], text: str, start: int, end: int) -> None:
        of_word = self._pieces.of_word
        while True:
            line_end = text.find("\n", start, end)
            matches = WORD.finditer(text, start, end if line_end < 0 else line_end)
            words += [(m.start(), m.end(), ids, NO_DRUG) for m in matches if (ids := of_word(m[0]))]
            if line_end < 0:
                return
            # Titles and list items end in a line break where prose has a full stop.
            if words and text[words[-1][1] - 1].isalnum():
                words.append((line_end, line_end + 1, self._stop, NO_DRUG))
            start = line_end + 1

    def _parts(self, text: str, words: list[_Word]) -> Iterator[list[_Word]]:
        left = sum(len(word[2]) for word in words)
        start = 0
        while left > WINDOW_PIECES:
            end = self._cut(text, words, start, left)
            yield words[start:end]
            left -= sum(len(word[2]) for word in words[start:end])
            start = end
        if left:
            yield words[start:]

    def _cut(self, text: str, words: list[_Word], start: int, left: int) -> int:
        """End at a sentence, or failing that a clause, and leave no scrap without context behind."""
        room = min(WINDOW_PIECES, left - WINDOW_PIECES // 4)
        end, used, sentence, clause = start, 0, 0, 0
        while used + len(words[end][2]) <= room:
            _, word_end, ids, _ = words[end]
            used, end = used + len(ids), end + 1
            if used > WINDOW_PIECES // 4 and not (
                words[end][0] == word_end and text[words[end][0]].isdigit()
            ):  # 2.5 mg
                sentence = end if ids in self._sentence_ends else sentence
                clause = end if ids in self._clause_ends else clause
        return sentence or clause or end

    def _window(self, words: list[_Word]) -> Window:
        starts, ends, pieces, named = zip(*words, strict=True)
        ids = [self._pieces.first, *chain.from_iterable(pieces), self._pieces.last]
        firsts = list(accumulate(map(len, pieces[:-1]), initial=1))
        drugs = [NO_DRUG] * len(ids)
        for first, drug in compress(zip(firsts, named, strict=True), named):
            drugs[first] = drug
        return Window(ids, drugs, firsts, list(starts), list(ends))
