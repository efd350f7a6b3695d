"""Lays people's decisions over the models' answer. The result depends on those two alone."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import RowMapping

from ...models.records import Criterion, Document, Reaction, Tag

ReviewState = Literal["unreviewed", "reopened", "confirmed", "rejected", "muted"]


class Decided(Struct, frozen=True):
    """What people have said about a post."""

    spans: Sequence[RowMapping] = ()
    """Its rows of `decisions`, in the order of the text."""
    assessment: RowMapping | None = None
    muted: bool = False
    hidden: bool = False
    """Its platform has deactivated or taken down its author's account."""


class Reviewed(Struct, kw_only=True, gc=False):
    """A post as it now stands."""

    reactions: list[tuple[Reaction, ReviewState]]
    seriousness: list[Criterion]
    possibly_serious: bool
    tags: list[Tag]
    suspects: list[str]
    serious_suspects: list[str]
    """The drugs that the serious event is blamed on."""
    vouched: list[str]
    """The drugs that a reviewer has linked to the post."""
    review: ReviewState
    """Of the seriousness and the situations."""
    muted: bool
    hidden: bool


def lay_over(document: Document, decided: Decided) -> Reviewed:
    assessment = decided.assessment
    review: ReviewState = "confirmed" if assessment else "unreviewed"
    if assessment and assessment["reopened"]:
        assessment, review = None, "reopened"
    criteria = assessment["seriousness"] if assessment else None
    situations = assessment["situations"] if assessment else None

    reactions = _reactions(document, decided.spans, assessment["reactions_serious"] if assessment else None)
    reports = [reaction for reaction, state in reactions if is_report(reaction, state)]
    grave = [reaction for reaction in reports if reaction.serious]
    seriousness = _model_criteria(document, grave) if criteria is None else criteria
    if grave and not seriousness:
        seriousness = ["death" if any(r.concept == "Death" for r in grave) else "medically_important"]
    possibly_serious = document.possibly_serious and not seriousness and criteria is None
    tags = document.tags if situations is None else situations
    suspects = _suspects(document, reactions, reports)
    if not suspects and (seriousness or possibly_serious or tags):
        suspects = likely_drugs(document)  # or it would reach nobody who watches a drug
    return Reviewed(
        reactions=[(reaction, "muted") for reaction, _ in reactions] if decided.muted else reactions,
        seriousness=seriousness,
        possibly_serious=possibly_serious,
        tags=tags,
        suspects=suspects,
        serious_suspects=sorted({drug for reaction in grave for drug in reaction.drugs}) or suspects,
        vouched=[drug for reaction, state in reactions if state == "confirmed" for drug in reaction.drugs],
        review="muted" if decided.muted else review,
        muted=decided.muted,
        hidden=decided.hidden,
    )


def is_report(reaction: Reaction, state: ReviewState) -> bool:
    return reaction.status == "reported" and state not in ("rejected", "muted")


def likely_drugs(document: Document) -> list[str]:
    """Whom to blame when the models blame none: the post's subject, or the drugs with no other part."""
    if document.assumed_drug:
        return [document.assumed_drug]
    unexplained = {mention.name for mention in document.drugs if mention.role == "mentioned"}
    return sorted(unexplained or {mention.name for mention in document.drugs})


def _reactions(
    document: Document, decisions: Sequence[RowMapping], serious: bool | None
) -> list[tuple[Reaction, ReviewState]]:
    """`serious`, unless it is None, holds for each report that has no decision of its own."""
    state: ReviewState = "unreviewed"
    undecided = document.reactions
    decided = []
    for decision in decisions:
        if decision["reopened"]:
            state = "reopened"
            continue
        start, end = decision["start"], decision["end"]
        found = [reaction for reaction in undecided if reaction.start < end and start < reaction.end]
        undecided = [reaction for reaction in undecided if reaction not in found]
        reaction = found[0] if found else Reaction(text="", start=start, end=end, status="reported")
        decided.append((_as_decided(reaction, decision, document.post.text), decision["verdict"]))
    if serious is not None:
        undecided = [replace(r, serious=serious and r.status == "reported") for r in undecided]
    return [(reaction, state) for reaction in undecided] + decided


def _as_decided(reaction: Reaction, decision: RowMapping, text: str) -> Reaction:
    changes = {name: decision[name] for name in ("start", "end", "concept_id", "concept", "serious", "drugs")}
    if decision["verdict"] == "confirmed":
        changes.update(status="reported", cue=None)
    if set(decision["drugs"]) != set(reaction.drugs):
        changes["attribution"] = "named" if decision["drugs"] else "none"
    if decision["concept_id"] != reaction.concept_id:
        chances = {candidate.concept_id: candidate.confidence for candidate in reaction.candidates}
        changes["confidence"] = chances.get(decision["concept_id"], 0.0)
    return replace(reaction, text=text[decision["start"] : decision["end"]], **changes)


def _model_criteria(document: Document, grave: list[Reaction]) -> list[Criterion]:
    """The models' criteria fall with the last of the serious reactions that they belonged to."""
    overruled = not grave and any(reaction.serious for reaction in document.reactions)
    return [] if overruled else document.seriousness


def _suspects(
    document: Document, reactions: list[tuple[Reaction, ReviewState]], reports: list[Reaction]
) -> list[str]:
    suspects = {mention.name for mention in document.drugs if mention.role == "suspect"}
    if document.assumed_drug and document.assumed_role == "suspect":
        suspects.add(document.assumed_drug)
    if suspects:  # a reviewer who moves all of a drug's reactions to another has cleared it
        blamed = {drug for r in document.reactions if r.status == "reported" for drug in r.drugs}
        suspects -= blamed - {drug for r, _ in reactions if r.status == "reported" for drug in r.drugs}
    return sorted(suspects.union(*(reaction.drugs for reaction in reports)))
