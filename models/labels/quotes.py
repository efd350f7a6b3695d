"""The words of a label that show an effect."""

from .lexicon import Mention
from .words import NUMBER, Tokens

_LONGEST = 320
_MARGIN = 110
_UNFINISHED = {"a", "an", "the", "of", "in", "to", "for", "with", "and", "or", "receiving", ",", "("}


def quote(text: str, tokens: Tokens, mention: Mention, sentence: range) -> str:
    """Its sentence, or its own part of a table or a long list, with single spaces."""
    first, last = mention.places[0], mention.places[-1]
    stems, found = tokens.stems, tokens.matches

    def starts_item(at: int) -> bool:
        """A capital on a new line, or after a row's figures."""
        if not found[at][0][0].isupper() or stems[at - 1] in _UNFINISHED:
            return False
        return stems[at - 1] == NUMBER or "\n" in text[found[at - 1].end() : found[at].start()]

    def length(low: int, high: int) -> int:
        return found[high].end() - found[low].start()

    low, high = first, last
    while low > sentence.start and not starts_item(low) and length(low, first) < _LONGEST:
        low -= 1
    while high + 1 < sentence.stop and not starts_item(high + 1) and length(last, high) < _LONGEST:
        high += 1
    if length(low, high) > _LONGEST:
        low = next((at for at in range(low, first) if length(at, first) <= _MARGIN), first)
        high = next((at for at in range(high, last, -1) if length(last, at) <= _MARGIN), last)
    if stems[high + 1 : high + 2] == ["."]:
        high += 1
    return " ".join(text[found[low].start() : found[high].end()].split()).lstrip(",;:) ")
