"""What the words around a mention say: its sentence, a denial, the cue for a status."""

from ..records import Reaction, Status
from ..spacing import Spaced
from . import english

_REACH = 90  # characters before a mention that are looked at


def is_advert(text: str) -> bool:
    return not english.OWN_VOICE.search(text) and bool(english.PITCH.search(text))


def only_says_it_goes_on(phrase: str) -> bool:
    """In "can't stop shaking" the symptom is the shaking, and the rest is no second one."""
    return bool(english.CARRYING_ON.fullmatch(phrase))


def overrule(text: str, start: int, end: int, status: Status) -> tuple[Status, int]:
    """The mention's status, and its start, which takes in a negation that is part of the symptom."""
    if status not in ("reported", "negated"):
        return status, start
    reach = max(0, start - _REACH)
    if (own := english.OWN_NEGATION.match(text, start, end)) and english.WANTED.fullmatch(
        text, own.end(), end
    ):
        return "reported", start
    if negation := english.NEGATION.search(text, reach, start):
        if negation[0].lower().startswith("without") and english.UNABLE.search(text, reach, negation.start()):
            return status, start
        if english.WANTED.fullmatch(text, start, end) and not english.CAUSING.search(negation[0]):
            return "reported", negation.start()
        if english.UNTIL_NOW.match(text, end):
            return "reported" if negation[0].lower().startswith("never") else status, start
        return status if english.ABILITY.match(text, start) else "negated", start
    if status == "negated":
        return "reported" if english.EXCEPTION.search(text, reach, start) else status, start
    if english.DENIED_AFTER.match(text, end) and not english.UNTIL_NOW.match(text, end):
        return "negated", start
    if english.DENIED_CAUSE.search(text, reach, start) and not english.ABILITY.match(text, start):
        return status if english.UNTIL_NOW.match(text, end) else "negated", start
    return "hypothetical" if english.SUPPOSITION.search(text, reach, start) else status, start


def cue_for(text: str, start: int, end: int, status: Status) -> str | None:
    """The nearest cue for this status in the mention's clause, looking before it first."""
    pattern = english.CUES.get(status)
    if pattern is None:
        return None
    before = pattern.findall(english.CLAUSE_END.split(text[max(0, start - _REACH) : start])[-1])
    after = pattern.findall(english.CLAUSE_END.split(text[end : end + _REACH])[0])
    return next(iter([*reversed(before), *after]), None)


def around(text: str, reaction: Reaction, sentences_after: int) -> str:
    before = english.SENTENCE_END.split(text[max(0, reaction.start - 200) : reaction.start])[-1]
    after = english.SENTENCE_END.split(text[reaction.end : reaction.end + 200])[: sentences_after + 1]
    return Spaced(before + reaction.text + ".".join(after)).text
