"""Applies the rules, once, after the models have read a post."""

from msgspec.structs import replace

from ..records import TAGS, Document, Reaction
from . import wording
from .policy import Policy
from .rules import RULES, Context
from .seriousness import judge_seriousness


def judge(document: Document, policy: Policy) -> None:
    """Settle each mention's status, and the post's situations, seriousness and suspects."""
    if not (document.reactions or document.evidence):
        document.seriousness, document.possibly_serious = [], False
        return
    post = Context(document.post.text, policy, grave=any(e.kind == "serious" for e in document.evidence))
    for reaction in document.reactions:
        _settle(reaction, post)
    # What is neither a report nor any concept was no mention at all.
    document.reactions = [r for r in document.reactions if r.concept_id or r.status == "reported"]
    evidence = [item for item in document.evidence if not (post.quotation_at(item.start) or post.pitch)]
    if evidence:
        document.tags = [tag for tag in TAGS if any(e.kind == tag and e.score >= 0.5 for e in evidence)]
    judge_seriousness(document, post, evidence)
    _name_suspects(document)


def _settle(reaction: Reaction, post: Context) -> None:
    reaction.serious = False
    if reaction.status != "reported":
        reaction.cue = reaction.cue or wording.cue_for(post.text, reaction, reaction.status)
        return
    for rule in RULES:
        if verdict := rule(post, reaction):
            (reaction.status, reaction.cue), reaction.rule = verdict, rule.__name__
            return


def _name_suspects(document: Document) -> None:
    """Whatever a report is blamed on is a suspect. A serious post always has one, if it has a drug."""
    blamed = {name for report in document.reactions if report.status == "reported" for name in report.drugs}
    roles = {document.assumed_role, *(drug.role for drug in document.drugs)}
    if document.seriousness and not blamed and "suspect" not in roles:
        blamed = {document.assumed_drug} if document.assumed_drug else {d.name for d in document.drugs[:1]}
    if document.assumed_drug in blamed:
        document.assumed_role = "suspect"
    document.drugs = [
        replace(drug, role="suspect", role_score=round(1 - drug.role_score, 3))
        if drug.name in blamed and drug.role != "suspect"
        else drug
        for drug in document.drugs
    ]
