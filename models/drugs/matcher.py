"""Finding names in a text: exact, then guessed, then checked against their context."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import chain, compress, count, filterfalse, pairwise
from typing import NamedTuple

from .context import TOPIC_WINDOW, has_context
from .dictionary import SALTS, Dictionary, Name, Needs
from .disguises import may_hold_disguise, unmask
from .links import mask_links, without_plain_links
from .spelling import LONGEST, SHORTEST, Guess, Speller
from .text import FILLER, letter_runs, only_letters, split_words

_UNIT = re.compile(r"x|(?:time|hour|hr|day|night|week|month|year)s?")
_WITHIN_NAME = re.compile(r"(?:[ \t]\x7f*){0,2}(?:[-/+_'#]\x7f*)?[ \t]{0,2}|(?<=st)\. ?")
_NEXT_WORD = re.compile(r" ?([-/+])| ([a-z]+)")
_WITHIN_COMBINATION = re.compile(r" ?[-/+] ?")


class Match(NamedTuple):
    """A name at `start:end` of the text, which is `first:last` of its words if they were counted."""

    start: int
    end: int
    first: int
    last: int
    name: Name


class Matcher:
    """Matches the dictionary's names and `own_names`, which win over them."""

    def __init__(self, dictionary: Dictionary, own_names: Mapping[str, Name]):
        self.names = {**dictionary.names, **own_names} if own_names else dictionary.names
        self._anchors = dict(dictionary.anchors)
        for words in (key.split() for key in own_names if " " in key):
            anchor = max(filter(str.isalpha, words), key=len)
            self._anchors[anchor] = [*{*self._anchors.get(anchor, ()), (words.index(anchor), len(words))}]
        self._dictionary = dictionary
        self._own_names = own_names
        self.guess = lru_cache(maxsize=50_000)(self._guess)
        """The names in a word that is not itself one. An ordinary word holds none."""

    def match(self, text: str, folded: str) -> list[Match]:
        """The names in `text`, which is also given folded, in order and without overlaps."""
        # Most posts end here. The letters of a link would each be a new word to guess at, so they go first.
        prose = without_plain_links(folded)
        if may_hold_disguise(text, prose):
            folded = unmask(text, folded, self.names, self._is_plain_name)
            prose = without_plain_links(folded)
        runs = letter_runs(prose)
        leads = {
            word
            for word in filterfalse(self._ordinary.__contains__, runs)
            if word in self.names or (len(word) >= SHORTEST and self.guess(word))
        }
        leads |= self._wanted.intersection(runs)
        if not leads:
            return []
        folded = mask_links(folded)
        if FILLER not in folded and (plain := self._plain_matches(leads, folded)) is not None:
            return plain
        words, spans = split_words(folded)
        found = [
            match
            for index in compress(count(), map(leads.__contains__, words))
            for match in self._matches_at(index, words, spans, folded)
        ]
        matches: list[Match] = []
        for match in sorted(found, key=lambda match: (match.start, -match.end)):
            if matches and match.start < matches[-1].end:
                continue
            match = _with_salts(match, words, spans, folded)
            if matches and (combined := self._combine(matches[-1], match, folded)):
                matches[-1] = combined
            else:
                matches.append(match)
        return _in_context([match for match in matches if match.name.needs != Needs.NEVER], words)

    def combination(self, generics: Iterable[str]) -> str | None:
        """The product with exactly these ingredients, in any order."""
        return self._combinations.get(frozenset(generics))

    # These are built on first use: many commands only resolve a name.

    @cached_property
    def _ordinary(self) -> frozenset[str]:
        return frozenset(chain(self._dictionary.common_words, self._dictionary.lookalikes))

    @cached_property
    def _wanted(self) -> set[str]:
        """The words that lead to a name even if they are ordinary."""
        return {*self._anchors, *self._ordinary.intersection(self.names)}

    @cached_property
    def _partners(self) -> dict[str, list[str]]:
        """For each anchor, another word of each name that holds it: without one, it stands alone."""
        partners = defaultdict(list)
        for words in (key.split() for key in self.names if " " in key):
            for anchor in self._anchors.keys() & words:
                others = [word for word in words if word != anchor and word.isalpha()]
                partners[anchor].append(f" {max(others, key=len)} " if others else "")
        return partners

    @cached_property
    def _speller(self) -> Speller:
        keys = filter(str.isalpha, [*self._own_names, *self._dictionary.familiar])
        familiar = {key: self.names[key] for key in keys}
        return Speller(familiar, frozenset(self._dictionary.common_words), self._dictionary.rivals)

    @cached_property
    def _combinations(self) -> dict[frozenset[str], str]:
        generics = [name.generic for name in self.names.values() if "/" in name.generic]
        return {frozenset(generic.split("/")): generic for generic in generics}

    def _guess(self, word: str) -> tuple[Guess, ...]:
        return () if len(word) > LONGEST or word in self._ordinary else self._speller.guess(word)

    def _is_plain_name(self, word: str) -> bool:
        if name := self.names.get(word):
            return name.needs <= Needs.TOPIC
        guesses = self.guess(word) if len(word) > SHORTEST else ()
        return any(
            guess.end - guess.start == len(word) and guess.name.needs == Needs.NOTHING for guess in guesses
        )

    def _plain_matches(self, leads: set[str], folded: str) -> list[Match] | None:
        """The matches if each is one unambiguous word, as in most posts. That needs no list of words."""
        letters = f" {only_letters(folded)} "
        matches = []
        for word in leads:
            name = self.names.get(word)
            if (name.needs if name else self.guess(word)) or self._may_be_in_longer_name(word, letters):
                return None
            at = letters.find(f" {word} ") if name else -1
            while name and at >= 0:
                end = at + len(word)
                if not name.brand and _may_go_on(folded, end):
                    return None
                matches.append(Match(at, end, 0, 0, name))
                at = letters.find(f" {word} ", end + 1)
        return sorted(matches)

    def _may_be_in_longer_name(self, word: str, letters: str) -> bool:
        return any(partner in letters for partner in self._partners.get(word, ()))

    def _matches_at(
        self, index: int, words: list[str], spans: list[tuple[int, int]], folded: str
    ) -> Iterator[Match]:
        word, (start, end) = words[index], spans[index]
        for before, length in self._anchors.get(word, ()):
            first, last = index - before, index - before + length
            name = self.names.get(" ".join(words[first:last])) if first >= 0 and last <= len(words) else None
            if name and _are_joined(spans[first:last], folded) and not _ends_in_quantity(words, last):
                yield Match(spans[first][0], spans[last - 1][1], first, last, name)
        if word in self.names:
            yield Match(start, end, index, index + 1, self.names[word])
        elif guesses := self.guess(word):
            offsets = [at for at in range(start, end) if folded[at].isalpha()] + [end]
            for guess in guesses:
                yield Match(offsets[guess.start], offsets[guess.end], index, index + 1, guess.name)

    def _combine(self, left: Match, right: Match, folded: str) -> Match | None:
        """One match for the ingredients of a known product, as in "carbidopa-levodopa"."""
        if left.name.brand or right.name.brand or left.name.generic == right.name.generic:
            return None
        generic = self.combination([*left.name.generic.split("/"), right.name.generic])
        if generic and _WITHIN_COMBINATION.fullmatch(folded, left.end, right.start):
            return Match(left.start, right.end, left.first, right.last, Name(generic))
        return None


def _may_go_on(folded: str, end: int) -> bool:
    """Whether a salt or a second ingredient may follow the generic name that stops at `end`."""
    following = _NEXT_WORD.match(folded, end)
    return bool(following and (following[1] or following[2] in SALTS))


def _are_joined(spans: list[tuple[int, int]], folded: str) -> bool:
    return all(_WITHIN_NAME.fullmatch(folded, left[1], right[0]) for left, right in pairwise(spans))


def _ends_in_quantity(words: list[str], last: int) -> bool:
    """Whether a final number counts something, as in "Tylenol 3 times a day"."""
    return words[last - 1].isdigit() and last < len(words) and bool(_UNIT.fullmatch(words[last]))


def _with_salts(match: Match, words: list[str], spans: list[tuple[int, int]], folded: str) -> Match:
    last = match.last
    if match.name.brand:
        return match
    if last < len(words) and words[last] in SALTS and folded[match.end : spans[last][0]] == " ":
        return match._replace(end=spans[last][1], last=last + 1)
    return match


def _in_context(matches: list[Match], words: list[str]) -> list[Match]:
    """Drop the ambiguous names that nothing vouches for. A drug that is named once is believed throughout."""
    plain = [match for match in matches if match.name.needs == Needs.NOTHING]
    if len(plain) == len(matches):
        return matches
    places = [match.first for match in plain]
    believed = {match.name.generic for match in plain}
    for match in matches:
        if match.name.generic not in believed:
            nearest = bisect_left(places, match.first - TOPIC_WINDOW)
            nearby = nearest < len(places) and places[nearest] < match.last + TOPIC_WINDOW
            if has_context(match.name.needs, words, match.first, match.last, drug_nearby=nearby):
                believed.add(match.name.generic)
    return [match for match in matches if match.name.generic in believed]
