"""What the words around a span say: its sentence, a denial, the cue for a status."""

from typing import Protocol

from ..records import Status
from . import english

_SENTENCE_REACH, _CLAUSE_REACH = 200, 90


class Span(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def sentence(text: str, span: Span) -> range:
    before = english.SENTENCE_END.split(text[max(0, span.start - _SENTENCE_REACH) : span.start])[-1]
    after = english.SENTENCE_END.split(text[span.end : span.end + _SENTENCE_REACH], 1)[0]
    return range(span.start - len(before), span.end + len(after))


def clause_before(text: str, start: int) -> str:
    return english.CLAUSE_END.split(text[max(0, start - _CLAUSE_REACH) : start])[-1]


def is_denied(text: str, start: int) -> bool:
    return bool(english.DENIAL.search(clause_before(text, start)))


def is_no_death(text: str, span: Span) -> bool:
    """Nobody reports their own death, and "nearly died" is never one."""
    before = text[max(0, span.start - 40) : span.start]
    unreal = english.NEARLY.search(before) or english.OWN_DEATH.search(before)
    return bool(unreal or english.NO_DEATH.search(text, span.start, span.end))


def cue_for(text: str, span: Span, status: Status) -> str | None:
    """The nearest cue for this status in the mention's clause, looking before it first."""
    pattern = english.CUES[status]
    if before := pattern.findall(clause_before(text, span.start)):
        return " ".join(before[-1].split())
    after = pattern.search(english.CLAUSE_END.split(text[span.end : span.end + _CLAUSE_REACH], 1)[0])
    return " ".join(after[0].split()) if after else None
