"""Finding names in a text: exact, then guessed, then checked against their context."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

from .context import TOPIC_WINDOW, has_context
from .dictionary import SALTS, Dictionary, Name, Needs
from .disguises import may_hold_disguise, unmask
from .spelling import LONGEST, SHORTEST, Guess, Speller
from .text import letter_runs, split_words

# Each branch starts at a fixed mark or at the start of a run, which keeps the search linear.
_LINK_OR_HANDLE = re.compile(
    r"(?:https?://|\bwww\.)\S+"
    r"|(?<![\w.+-])[\w.+-]++@[\w-]++\.[\w.-]+"
    r"|(?<![\w@])@[\w-]++(?:[.@][\w-]++)*"
    r"|(?<![\w/])/?u/[\w-]+"
    r"|(?<![\w.-])(?:[\w-]++\.){1,4}(?:com|org|net|gov|edu|info|io|co\.uk|ly|(?:co|be|me|app)(?=/))\b(?:/\S*)?"
)
_MAY_HOLD_LINK = re.compile(r"[@/]|\.\w")
_PLAIN_LINK = re.compile(r"https?://\S+")
_UNIT = re.compile(r"x|(?:time|hour|hr|day|night|week|month|year)s?")
_WITHIN_NAME = re.compile(r"(?:[ \t]\x7f*){0,2}(?:[-/+_'#&]\x7f*)?[ \t]{0,2}|(?<=st)\. ?")
_WITHIN_COMBINATION = re.compile(r" ?[-/+] ?")


class Match(NamedTuple):
    """A name at `start:end` of the text, which is `first:last` of its words."""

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
            self._anchors[anchor] = [*self._anchors.get(anchor, []), (words.index(anchor), len(words))]
        common_words = frozenset(dictionary.common_words)
        self._ordinary = common_words.union(dictionary.lookalikes)
        self._dull = {word for word in self._ordinary if word not in self.names} - self._anchors.keys()
        familiar = {key: self.names[key] for key in [*own_names, *dictionary.familiar] if key.isalpha()}
        self._guess = lru_cache(maxsize=20_000)(Speller(familiar, common_words, dictionary.rivals).guess)
        self._combinations: dict[frozenset[str], str] = {
            frozenset(name.generic.split("/")): name.generic
            for name in self.names.values()
            if "/" in name.generic
        }

    def match(self, text: str, folded: str) -> list[Match]:
        """The names in `text`, which is also given folded, in order and without overlaps."""
        # Most posts end here. The letters of a link would each be a new word to guess at, so they go first.
        prose = _PLAIN_LINK.sub("", folded) if "://" in folded else folded
        if may_hold_disguise(text, prose):
            folded = unmask(text, folded, self._is_plain_name)
            prose = _PLAIN_LINK.sub("", folded)
        leads = {
            word
            for word in filterfalse(self._dull.__contains__, letter_runs(prose))
            if word in self.names or word in self._anchors or (len(word) >= SHORTEST and self.guess(word))
        }
        if not leads:
            return []
        if _MAY_HOLD_LINK.search(folded):
            folded = _LINK_OR_HANDLE.sub(lambda link: "|" * len(link[0]), folded)
        words, spans = split_words(folded)
        found = [
            match
            for index, word in enumerate(words)
            if word in leads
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

    def guess(self, word: str) -> tuple[Guess, ...]:
        """The names in a word that is not itself one. An ordinary word holds none."""
        return () if len(word) > LONGEST or word in self._ordinary else self._guess(word)

    def combination(self, generics: Iterable[str]) -> str | None:
        """The product with exactly these ingredients, in any order."""
        return self._combinations.get(frozenset(generics))

    def _is_plain_name(self, word: str) -> bool:
        if name := self.names.get(word):
            return name.needs <= Needs.TOPIC
        guesses = self.guess(word) if len(word) > SHORTEST else ()
        return any(
            guess.end - guess.start == len(word) and guess.name.needs == Needs.NOTHING for guess in guesses
        )

    def _matches_at(
        self, index: int, words: list[str], spans: list[tuple[int, int]], folded: str
    ) -> Iterator[Match]:
        word, (start, end) = words[index], spans[index]
        for before, length in self._anchors.get(word, ()):
            first, last = index - before, index - before + length
            name = self.names.get(" ".join(words[first:last])) if first >= 0 and last <= len(words) else None
            gaps = (
                _WITHIN_NAME.fullmatch(folded, spans[i][1], spans[i + 1][0]) for i in range(first, last - 1)
            )
            if name and all(gaps) and not _ends_in_quantity(words, last):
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
    places = [match.first for match in plain]
    believed = {match.name.generic for match in plain}
    for match in matches:
        if match.name.generic not in believed:
            nearest = bisect_left(places, match.first - TOPIC_WINDOW)
            nearby = nearest < len(places) and places[nearest] < match.last + TOPIC_WINDOW
            if has_context(match.name.needs, words, match.first, match.last, drug_nearby=nearby):
                believed.add(match.name.generic)
    return [match for match in matches if match.name.generic in believed]
