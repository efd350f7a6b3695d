"""Applies the rules, once, after the models have read a post."""

from ..records import Document, Reaction
from . import english, wording
from .policy import Policy
from .rules import POSSIBLY, RULES, Context


def judge(document: Document, policy: Policy) -> None:
    post = Context(document.post.text, policy)
    for reaction in document.reactions:
        for rule in RULES:
            if verdict := rule(post, reaction):
                reaction.rule = rule.__name__ if verdict[0] != reaction.status else reaction.rule
                reaction.status, reaction.cue = verdict
        reaction.serious = reaction.status == "reported" and _is_serious(post, reaction)
    # What is neither a report nor any concept was no mention at all.
    document.reactions = [r for r in document.reactions if r.concept_id or r.status == "reported"]


def _is_serious(post: Context, reaction: Reaction) -> bool:
    likely = [candidate.concept_id for candidate in reaction.candidates if candidate.confidence >= POSSIBLY]
    if not post.policy.serious.isdisjoint([reaction.concept_id, *likely]):
        return True
    around = english.EXTENDED_RELEASE.sub("", wording.around(post.text, reaction, sentences_after=1))
    return any(
        not english.UNREAL.search(around, 0, m.start()) for m in post.policy.admission.finditer(around)
    )
