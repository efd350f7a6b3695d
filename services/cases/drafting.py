"""Fills a case in from a post, as the models read it and the reviewers decided on it."""

import re
import secrets
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, get_args

from ...models.records import Criterion, Detail, DetailKind, Role, Tag
from ..listings.posts import Mention, StoredPost
from .record import MOST_WORDS, Case, CaseDrug, CaseReaction, Outcome, Patient, Reporter, Source
from .reporters import guess_reporter

# A report needs an event. Where a post names none, these MedDRA terms stand for what it does tell.
_EVENTS: dict[Criterion | Tag, str] = {
    "death": "Death",
    "hospitalisation": "Hospitalisation",
    "disability": "Disability",
    "congenital_anomaly": "Congenital anomaly",
    "emergency": "Emergency care",
    "life_threatening": "Adverse event",
    "medically_important": "Adverse event",
    "pregnancy": "Exposure during pregnancy",
    "breastfeeding": "Maternal exposure during breast feeding",
    "overdose_or_misuse": "Overdose",
    "medication_error": "Medication error",
    "lack_of_effect": "Drug ineffective",
    "withdrawal": "Withdrawal syndrome",
    "interaction": "Drug interaction",
    "compounded_or_counterfeit": "Suspected counterfeit product",
    "product_complaint": "Product complaint",
}
# Each of these situations is one of two things. Its term fits only if the post says so.
_SAID: dict[str, str] = {"overdose_or_misuse": "overdos", "compounded_or_counterfeit": "counterfeit|fake"}
_OTHER_USE = "Product use issue"
_TAKEN_FOR = "for|treat"
_HAS = rf"{_TAKEN_FOR}|(i|s?he) (also )?(have|has|had)|history of|diagnosed with|suffer\w* (from|with)"
_NO_CONDITION = ("", "other", "unknown", "n/a")  # what review sites' forms store for none
_ID_LETTERS = "BCDFGHJKMNPQRSTVWXZ"  # they spell no word, and none passes for a digit
_SENTENCE_END = re.compile(r"[.!?]+\s|\n+")
_AGE = re.compile(r"(?<![\d.])(\d{1,3})(?![\d']|\.\d|’?s\b)[ -]*(?:(month|week|day)s?\b)?", re.IGNORECASE)


def draft_case(post: StoredPost, received_on: date, brands: Mapping[str, str | None]) -> Case:
    """Its id is random, so that no two of a company's databases ever give the same one."""
    copied = ("key", "post_id", "source", "author", "url", "created_at", "revised_at", "text")
    reports = [one for one in post.reactions if one.status == "reported" and one.review != "rejected"]
    case = Case(
        id=f"{received_on.year}{''.join(secrets.choice(_ID_LETTERS) for _ in range(6))}",
        dataset=post.dataset,
        day_zero=received_on,
        due=received_on,
        reporter=Reporter(kind=guess_reporter(post, reports), identifiable=bool(post.author or post.url)),
        patient=_patient(post),
        drugs=_drugs(post),
        reactions=_reactions(post, reports) or _events(post),
        situations=list(post.tags),
        sources=[
            Source(**{name: getattr(post, name) for name in copied}, received_on=received_on, version=1)
        ],
    )
    for drug in case.drugs:
        drug.brand = brands.get(drug.name)
        drug.product = drug.product or (drug.brand or "").capitalize()
    _carry_over(post, case)
    return case


def _found(post: StoredPost, kind: DetailKind) -> list[Detail]:
    """The surest last, so that it has the last word."""
    return sorted((d for d in post.found_details if d.kind == kind and d.value), key=lambda d: d.score)


def _cut(words: str | None) -> str:
    return " ".join((words or "").split())[:MOST_WORDS]


def _patient(post: StoredPost) -> Patient:
    known: dict[str, Any] = {detail.kind: detail.value for detail in _found(post, "sex")}
    for detail in _found(post, "age"):
        # With the words that follow it: "6 months old" is not six years, and "in my 60s" is not sixty.
        age = _AGE.search((post.text or "")[detail.start : detail.end + 8] or detail.value)
        if age and age[1] == detail.value and int(age[1]) <= 120:
            known |= {"age": int(age[1]), "age_unit": f"{(age[2] or 'year').lower()}s"}
    # A report states its history as fact, so the models' guess is not enough.
    sure = [one for one in _conditions(post) if one.reason == "indication" or _follows(post, one, _HAS)]
    history = {_cut(one.text).casefold(): _cut(one.text) for one in sure}
    return Patient(**known, history="; ".join(history.values())[:2000])


def _conditions(post: StoredPost) -> list[Mention]:
    return [one for one in post.reactions if one.text and "indication" in (one.status, one.reason)]


def _follows(post: StoredPost, mention: Mention, cue: str) -> bool:
    before = (post.text or "")[: mention.start][-40:]
    return bool(re.search(rf"\b({cue})( my| his| her| an?)? $", before, re.IGNORECASE))


def _drugs(post: StoredPost) -> list[CaseDrug]:
    roles: dict[str, Role] = (
        {post.assumed_drug: post.assumed_role or "mentioned"} if post.assumed_drug else {}
    )
    roles |= {mention.name: mention.role for mention in post.drugs}
    unexplained = [name for name, role in roles.items() if role == "mentioned"]
    suspects = post.suspects or (unexplained[:1] if post.assumed_drug else unexplained) or list(roles)
    drugs = {name: CaseDrug(name=_cut(name)) for name in suspects}
    for name, role in roles.items():
        drugs.setdefault(name, CaseDrug(name=_cut(name), role="mentioned" if role == "suspect" else role))
    for mention in sorted(post.drugs, key=lambda one: not one.brand):
        drugs[mention.name].product = drugs[mention.name].product or _cut(mention.text)

    def suspect_at(start: int) -> CaseDrug:
        named = [mention for mention in post.drugs if mention.name in suspects]
        return drugs[min(named, key=lambda one: abs(one.start - start)).name if named else suspects[0]]

    if suspects:
        kinds: tuple[DetailKind, ...] = ("dose", "action", "rechallenge")
        for kind in kinds:
            for detail in _found(post, kind):
                setattr(suspect_at(detail.start), kind, _cut(detail.value))
        for one in _conditions(post):  # the others may only have been there before
            if _follows(post, one, _TAKEN_FOR):
                before = [mention for mention in post.drugs if mention.end <= one.start]
                drug = drugs[before[-1].name] if before else suspect_at(one.start)
                drug.indication = drug.indication or _cut(one.text)
        if _cut(post.condition).casefold() not in _NO_CONDITION:
            drugs[post.assumed_drug or suspects[0]].indication = _cut(post.condition)
    return list(drugs.values())


def _reactions(post: StoredPost, reports: Sequence[Mention]) -> list[CaseReaction]:
    """One for each concept, in the writer's first words for it."""
    marked = any(mention.serious for mention in reports)
    reactions: dict[str, CaseReaction] = {}
    placed = []
    for mention in reports:
        fresh = CaseReaction(
            words=_cut(mention.text),
            concept=mention.concept or "",
            concept_id=mention.concept_id,
            chosen_llt=mention.llt_code,
        )
        reaction = reactions.setdefault(mention.concept_id or fresh.words.casefold(), fresh)
        if mention.serious or not marked:
            reaction.criteria = list(post.seriousness)
        placed.append((mention.start, reaction))
    _add_course(post, placed)
    return list(reactions.values())


def _events(post: StoredPost) -> list[CaseReaction]:
    gravest = [kind for kind in _EVENTS if kind in post.seriousness][:1]
    if post.possibly_serious:
        gravest = ["medically_important"]
    events = []
    for kind in [*gravest, *post.tags]:
        shown = [one for one in post.evidence if one.kind == kind]
        shown += [one for one in post.evidence if one.kind == "serious" and kind in gravest]
        words = (post.text or "")[shown[0].start : shown[0].end] if shown else ""
        criteria = list(post.seriousness) if kind in gravest else []
        fits = re.search(_SAID.get(kind, ""), post.text or "", re.IGNORECASE)
        events.append(
            CaseReaction(words=_cut(words), concept=_EVENTS[kind] if fits else _OTHER_USE, criteria=criteria)
        )
    _add_course(post, [(0, event) for event in events[: len(gravest)]])
    return events


def _add_course(post: StoredPost, placed: list[tuple[int, CaseReaction]]) -> None:
    """An onset or an outcome belongs to the reactions of the nearest sentence, the earlier of two."""
    ends = [match.end() for match in _SENTENCE_END.finditer(post.text or "")]
    sentences = [(sum(end <= start for end in ends), reaction) for start, reaction in placed]
    kinds: tuple[DetailKind, ...] = ("onset", "outcome")
    for detail in (detail for kind in kinds if placed for detail in _found(post, kind)):
        own = sum(end <= detail.start for end in ends)
        _, nearest = min((abs(sentence - own), sentence) for sentence, _ in sentences)
        for sentence, reaction in sentences:
            if sentence == nearest:
                setattr(reaction, detail.kind, _cut(detail.value))
    for _, reaction in placed:
        if "death" in reaction.criteria:
            reaction.outcome = "fatal"
        elif reaction.outcome == "fatal":  # the judge, or a reviewer, has found that nobody died of it
            reaction.outcome = "unknown"


def _carry_over(post: StoredPost, case: Case) -> None:
    """The details that a reviewer entered on the post beat the models'."""
    entered = post.details
    for drug in case.suspects[:1]:
        drug.dose = entered.dose or drug.dose
    written = "_".join(re.findall(r"\w+", (entered.outcome or "").lower()))
    coded: list[Outcome] = [one for one in get_args(Outcome) if f"{written}_".startswith(f"{one}_")]
    for reaction in case.reactions:
        reaction.onset = entered.onset or reaction.onset
        reaction.outcome = max(coded, key=len, default=reaction.outcome)
    homeless = {
        "Dose": not case.suspects and entered.dose,
        "Onset": not case.reactions and entered.onset,
        "Outcome": not (case.reactions and written in coded) and entered.outcome,
    }
    case.comments = "\n".join(
        f"{name}, as entered on the post: {one}" for name, one in homeless.items() if one
    )
