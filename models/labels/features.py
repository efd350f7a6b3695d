"""Describing each mention by the words around it, for the network to judge."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from .lexicon import Mention
from .records import Section
from .scopes import TERM, ruled_out
from .words import FILLERS, NUMBER, Tokens

_IN_A_LIST = {TERM, NUMBER, ",", "and", "or", "(", ")", "<", ">", ";"}
_AROUND = 10


class Context:
    """One passage, with all its mentions. `priors` says how often labels list each concept, from 0 up."""

    def __init__(
        self, section: Section, tokens: Tokens, mentions: list[Mention], priors: Mapping[str, int]
    ) -> None:
        self._section, self._tokens, self._priors = section, tokens, priors
        whole = [one for one in mentions if self._shape(one) == "whole"]
        self._holding: dict[int, list[Mention]] = defaultdict(list)
        self._masked = list(tokens.stems)
        for mention in whole:
            for place in mention.places:
                self._holding[place].append(mention)
                self._masked[place] = TERM
        self._times = Counter(one.concept for one in whole)
        self._described = Counter(one.concept for one in whole if tokens.stems[one.places[0] - 1] == "with")
        self._starts = [sentence.start for sentence in tokens.sentences]
        self._outer = [at for at, one in enumerate(self._masked) if one not in _IN_A_LIST]
        self._outer_words = [self._masked[at] for at in self._outer]
        self._ruled_out = ruled_out(tokens, self._masked)

    def rule(self, mention: Mention) -> str | None:
        """The name of the rule that says that this is no effect, if any."""
        return self._ruled_out.get(mention.places[0]) and self._ruled_out.get(mention.places[-1])

    def sentence(self, mention: Mention) -> range:
        return self._tokens.sentences[bisect_right(self._starts, mention.places[0]) - 1]

    def features(self, mention: Mention) -> set[str]:
        return {*self._of_term(mention), *self._of_shape(mention), *self._of_surroundings(mention)}

    def _of_term(self, mention: Mention) -> Iterator[str]:
        stems, concept, origin = mention.term
        times = self._times[concept]
        yield f"term {' '.join(stems)} {concept}"
        yield f"concept {concept}"
        yield f"origin {origin} {min(len(stems), 3)}"
        yield f"prior {self._priors.get(concept, 0)}"
        yield f"times {min(times.bit_length(), 5)}"
        yield f"described {3 * self._described[concept] // (times + 1)} {min(self._described[concept], 3)}"
        yield self._section
        yield from (f"has {one}" for one in stems)

    def _shape(self, mention: Mention) -> str:
        if mention.term.origin == "part":
            return "part"
        if mention.gap:
            return "split"
        # "Rash" above "Injection site pain" is no injection site rash, but titles have capitals too.
        return "astride" if self._crossed(mention) and not self._in_order(mention) else "whole"

    def _crossed(self, mention: Mention) -> bool:
        return any(self._tokens.capitals[mention.places[0] + 1 : mention.places[-1] + 1])

    def _in_order(self, mention: Mention) -> bool:
        return tuple(map(self._tokens.stems.__getitem__, mention.places)) == mention.term.stems

    def _of_shape(self, mention: Mention) -> Iterator[str]:
        """How its words lie, and which other terms have a claim on them."""
        (_, concept, origin), places, gap = mention
        tokens, own = self._tokens, set(places)
        shape, in_order, crossed = self._shape(mention), self._in_order(mention), self._crossed(mention)
        yield f"{shape} {in_order} {crossed}"
        for other in (other for place in places for other in self._holding.get(place, ())):
            if other is not mention:
                theirs = set(other.places)
                how = "same" if theirs == own else "in" if theirs > own else "over" if theirs < own else "cut"
                trusted = other.term.origin in ("name", "synonym")
                yield f"{shape} {how} {other.concept == concept} {trusted}"
        inside = {tokens.stems[place] for place in range(places[0], places[-1]) if place not in own}
        if gap:
            between = self._masked[gap.start : gap.stop]
            yield f"gap {min(len(gap).bit_length(), 4)} {_IN_A_LIST.issuperset(between)} {crossed}"
            yield f"gap from {tokens.stems[gap.start - 1]} {in_order}"
            yield f"gap to {tokens.stems[gap.stop]} {in_order}"
            yield f"gap starts {between[0]}"
            yield f"gap ends {between[-1]}"
            yield from (f"gap has {one}" for one in set(between))
        else:
            yield from (f"inside {one}" for one in inside)
        if origin == "part":
            after = tokens.stems[places[-1] + 1 : places[-1] + 6]
            yield from (f"part before {one}" for one in set(after) - FILLERS)

    def _of_surroundings(self, mention: Mention) -> list[str]:
        first, end = mention.places[0], mention.places[-1] + 1
        sentence, masked, capitals = self.sentence(mention), self._masked, self._tokens.capitals
        before = masked[max(sentence.start, first - _AROUND) : first][::-1]
        after = masked[end : min(sentence.stop, end + _AROUND)]
        # What leads into a list, or follows it, speaks for each of its items.
        low, left, right, high = (
            bisect_left(self._outer, at) for at in (sentence.start, first, end, sentence.stop)
        )
        leading = self._outer_words[max(low, left - _AROUND) : left][::-1]
        following = self._outer_words[right : min(high, right + _AROUND)]
        return [
            f"capitals {capitals[first]} {any(capitals[end : end + 1])}",
            *(["alone"] if self._is_alone(first, end) else []),
            f"between {''.join(before[:1])} {''.join(after[:1])}",
            *_of_side("before ", before, leading),
            *_of_side("after ", after, following),
        ]

    def _is_alone(self, first: int, end: int) -> bool:
        """Whether it looks like a whole cell, item or heading."""
        stems, capitals = self._tokens.stems, self._tokens.capitals
        ends = end == len(stems) or capitals[end] or stems[end] == NUMBER or len(stems[end]) == 1
        return capitals[first] and ends and not any(capitals[first + 1 : end])


def _of_side(side: str, words: list[str], outer: list[str]) -> list[str]:
    """Both lists start at the mention. `outer` leaves out the other items of its list."""
    one, two, *_ = *words[:2], ".", "."
    first, second, third, *_ = *outer[:3], ".", ".", "."
    return [
        f"{side}1 {one}",
        f"{side}2 {two}",
        f"{side}12 {one} {two}",
        f"{side}list 1 {first}",
        f"{side}list 12 {first} {second}",
        f"{side}list 123 {first} {second} {third}",
        f"{side}terms {words.count(TERM) // 2}",
        *map(side.__add__, outer),
    ]
