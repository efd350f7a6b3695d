"""The terms that name concepts, and where their words come together in a label."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from .words import FILLERS, NUMBER, Tokens

Origin = Literal["name", "synonym", "learned", "variant", "part"]
"""A `part` lacks a word that the context must supply, as "ALT" does in "ALT > 3 x ULN"."""

_REACH = 14
_SKIPPED = FILLERS | {NUMBER, "(", ")", "<", ">"}


class Term(NamedTuple):
    stems: tuple[str, ...]
    concept_id: str
    origin: Origin


class Mention(NamedTuple):
    """A term's words in any order, together or in two runs: "injection site pain and erythema"."""

    term: Term
    places: tuple[int, ...]
    """The numbers of its tokens, rising."""
    gap: range
    """The tokens between its runs."""

    @property
    def concept(self) -> str:
        return self.term.concept_id


class Lexicon:
    def __init__(self, terms: Iterable[Term]) -> None:
        """Of terms with the same words and concept, the first is kept."""
        distinct: dict[tuple[frozenset[str], str], Term] = {}
        for term in terms:
            if term.stems:
                distinct.setdefault((frozenset(term.stems), term.concept_id), term)
        self.stems = Counter(one for term in distinct.values() for one in term.stems)
        self._by_rarest: dict[str, list[tuple[frozenset[str], Term]]] = defaultdict(list)
        for (stems, _), term in distinct.items():
            self._by_rarest[min(term.stems, key=self.stems.__getitem__)].append((stems, term))

    def mentions(self, tokens: Tokens) -> Iterator[Mention]:
        stems = tokens.stems
        for sentence in tokens.sentences:
            present = set(stems[sentence.start : sentence.stop])
            # Few terms have all their words in one sentence, so most are passed over here.
            possible = {
                rarest: [one for one in self._by_rarest[rarest] if one[0] <= present]
                for rarest in self._by_rarest.keys() & present
            }
            for at in sentence if possible else ():
                if terms := possible.get(stems[at]):
                    window = range(max(sentence.start, at - _REACH), min(sentence.stop, at + _REACH + 1))
                    near = set(stems[window.start : window.stop])
                    for wanted, term in terms:
                        if wanted <= near and (mention := _place(term, stems, at, window)):
                            yield mention


def _place(term: Term, stems: list[str], at: int, window: range) -> Mention | None:
    """The closest arrangement of the term's words that includes the token `at`."""
    if len(term.stems) == 1:
        return Mention(term, (at,), range(0))
    choices = [[at] if one == stems[at] else [n for n in window if stems[n] == one] for one in term.stems]
    # A word's place in the term settles ties: "site" of "injection site pain" is sought before "pain".
    own = term.stems.index(stems[at])
    places = sorted(
        min(options, key=lambda n: abs(n - at) + 0.5 * ((n < at) != (index < own)))
        for index, options in enumerate(choices)
    )
    between = map(range, (place + 1 for place in places), places[1:])
    gaps = [gap for gap in between if not _SKIPPED.issuperset(stems[gap.start : gap.stop])]
    return Mention(term, tuple(places), gaps[0] if gaps else range(0)) if len(gaps) < 2 else None
