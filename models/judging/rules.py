"""The rules that may change a mention's status, in the order in which they apply."""

from collections.abc import Callable
from functools import cached_property

from ..odds import chance_of_report
from ..records import Reaction, Status
from ..spacing import Spaced
from . import english, wording
from .policy import Policy
from .quotations import quoted_passages

POSSIBLY = 0.25  # a serious concept this likely is worth a reviewer's look, even if it is not the best
_OVERRULED_SCORE = 0.8

Verdict = tuple[Status, str | None] | None
"""A status with its cue, or None from a rule that has nothing to say."""


class Context:
    """A post as the rules see it."""

    def __init__(self, text: str, policy: Policy) -> None:
        self.text, self.policy = text, policy

    @cached_property
    def spaced(self) -> Spaced:
        return Spaced(self.text)


def plain_wording(post: Context, reaction: Reaction) -> Verdict:
    view = post.spaced
    start, end = view.tidied(reaction.start), view.tidied(reaction.end)
    if wording.is_advert(view.text):
        status: Status = "not_personal"
    elif reaction.cue:  # the span took in its negation
        status = "reported"
    else:
        status = wording.overrule(view.text, start, end, reaction.status)[0]
    if (status == "reported") != (reaction.status == "reported"):
        reaction.score = _OVERRULED_SCORE if status == "reported" else min(reaction.score, 0.2)
    return status, wording.cue_for(view.text, start, end, status)


def quoted(post: Context, reaction: Reaction) -> Verdict:
    for passage in quoted_passages(post.text) if reaction.status == "reported" else ():
        if passage.start() <= reaction.start < passage.end():
            # The mark alone: the handle beside it names a person.
            return "not_personal", passage[0].partition("@")[0][:2].strip()
    return None


def grave_or_vague(post: Context, reaction: Reaction) -> Verdict:
    chance = chance_of_report(reaction.score, reaction.confidence)
    if chance >= POSSIBLY and reaction.concept_id in post.policy.serious and reaction.status != "negated":
        return "reported", None
    return ("not_personal", "no clear symptom") if reaction.status == "reported" and chance < 0.5 else None


def own_death(post: Context, reaction: Reaction) -> Verdict:
    if reaction.status == "reported" and reaction.concept_id == post.policy.death:
        before = post.text[max(0, reaction.start - 40) : reaction.start]
        if english.OWN_DEATH.search(before) or english.FIGURATIVE_DEATH.search(reaction.text):
            return "not_personal", reaction.cue
    return None


def intended_effect(post: Context, reaction: Reaction) -> Verdict:
    intended = all((drug, reaction.concept_id) in post.policy.intended for drug in reaction.drugs)
    if reaction.status != "reported" or not (reaction.drugs and intended):
        return None
    complaint = english.COMPLAINT.search(wording.around(post.text, reaction, sentences_after=0))
    return None if complaint else ("benefit", "intended effect")


RULES: list[Callable[[Context, Reaction], Verdict]] = [
    plain_wording,
    quoted,
    grave_or_vague,
    own_death,
    intended_effect,
]
