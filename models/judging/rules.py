"""The rules that set a report aside. The first that fits decides, so none can undo another.

Language is the taggers' to learn. A rule is for policy: whose words count, and what is a side effect.
"""

import re
from collections.abc import Callable
from functools import cached_property

from ..odds import chance_of_report
from ..records import Reaction, Status
from . import english, wording
from .policy import Policy
from .quotations import quoted_passages

_GRAVE_ENOUGH = 0.25  # missing a serious event costs more than reviewing a false one
_UNSUPPORTED = 0.8  # but the normaliser alone must not make one of "want to" or "not fit"

Verdict = tuple[Status, str | None] | None
"""A status with its cue, or None from a rule that does not fit."""


class Context:
    """A post as the rules see it."""

    def __init__(self, text: str, policy: Policy, *, grave: bool = True) -> None:
        self.text, self.policy = text, policy
        self.listed = policy.serious if grave else policy.added
        """The concepts that make a report serious here. The tagger was taught the bundled list's kinds, so
        it overrules them where it sees nothing `grave`. It knows nothing of what a team has added."""

    @cached_property
    def pitch(self) -> re.Match[str] | None:
        """An advert addresses the reader, and tells no story."""
        return None if english.OWN_VOICE.search(self.text) else english.PITCH.search(self.text)

    @cached_property
    def _passages(self) -> list[re.Match[str]]:
        return quoted_passages(self.text)

    def quotation_at(self, start: int) -> re.Match[str] | None:
        return next((passage for passage in self._passages if passage.start() <= start < passage.end()), None)


def quoted(post: Context, report: Reaction) -> Verdict:
    passage = post.quotation_at(report.start)
    # The cue is the mark alone: the handle beside it names a person.
    return ("not_personal", passage[0].partition("@")[0][:2].strip()) if passage else None


def advert(post: Context, _report: Reaction) -> Verdict:
    return ("not_personal", post.pitch[0]) if post.pitch else None


def no_clear_symptom(post: Context, report: Reaction) -> Verdict:
    """Most false spans fit no concept well."""
    least = 0.5
    if report.concept_id in post.policy.serious:
        least = _GRAVE_ENOUGH if report.concept_id in post.listed else _UNSUPPORTED
    return (
        ("not_personal", "no clear symptom")
        if chance_of_report(report.score, report.confidence) < least
        else None
    )


def no_death(post: Context, report: Reaction) -> Verdict:
    unreal = report.concept_id == post.policy.death and wording.is_no_death(post.text, report)
    return ("not_personal", None) if unreal else None


def intended_effect(post: Context, report: Reaction) -> Verdict:
    """A drug's purpose is no side effect, unless the sentence complains of it."""
    if not (report.drugs and all((drug, report.concept_id) in post.policy.intended for drug in report.drugs)):
        return None
    around = wording.sentence(post.text, report)
    return (
        None
        if english.COMPLAINT.search(post.text, around.start, around.stop)
        else ("benefit", "intended effect")
    )


RULES: list[Callable[[Context, Reaction], Verdict]] = [
    quoted,
    advert,
    no_clear_symptom,
    no_death,
    intended_effect,
]
