"""How a document becomes rows."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from msgspec.structs import replace
from sqlalchemy import RowMapping

from ...models import Document, Reaction
from ...streams.identity import Keys

Values = dict[str, Any]


@lru_cache(maxsize=64)
def _digest(versions: frozenset[tuple[str, str]]) -> str:
    return blake2b(repr(sorted(versions)).encode(), digest_size=6).hexdigest()


def model_set_id(versions: dict[str, str]) -> str:
    return _digest(frozenset(versions.items()))


def counting_values(document: Document, keys: Keys) -> Values:
    """The columns that a post's rows share in all three tables."""
    post = document.post
    return {
        "source": post.source or "",
        "dataset": document.dataset,
        "day": post.created_at and post.created_at.date(),
        "author": post.author,
        "thread": post.thread,
        "wording": keys.wording(post.text),
    }


def post_row(document: Document, shared: Values, stored_at: datetime) -> Values:
    post = document.post
    row = {
        **shared,
        "key": document.key,
        "post_id": post.id,
        "created_at": post.created_at,
        "revised_at": post.revised_at,
        "stored_at": stored_at,
        "expired": False,
        "withheld": post.withheld,
        "lang": post.lang,
        "assumed_drug": document.assumed_drug,
        "drug_confirmed": post.drug_confirmed,
        "tags": document.tags,
        "model_set": model_set_id(document.versions),
        "url": post.url,
        "mentions": document.drugs,
        "text": post.text,
    }
    if post.withheld:
        row.update(post_id=None, url=None, mentions=None, text=None)
    return row


def drug_rows(document: Document, shared: Values, decisions: Sequence[RowMapping] = ()) -> list[Values]:
    brands = _brands(document)
    assumed = [document.assumed_drug] if document.assumed_drug and document.assumed_drug not in brands else []
    # A post that a reviewer has linked to a drug is part of that drug's volume.
    vouched = [
        drug
        for decision in decisions
        if decision["verdict"] == "confirmed" and not decision["reopened"]
        for drug in decision["drugs"]
    ]
    sure = {*brands, *vouched, *(assumed if document.post.drug_confirmed else ())}
    return [
        {
            **shared,
            "post_key": document.key,
            "drug": drug,
            "brand": brands.get(drug),
            "assumed": drug not in brands,
            "in_trends": shared["day"] is not None and drug in sure,
        }
        for drug in dict.fromkeys([*brands, *assumed, *vouched])
    ]


def finding_rows(document: Document, shared: Values, decisions: Sequence[RowMapping] = ()) -> list[Values]:
    post = document.post
    brands = _brands(document)
    rows: dict[tuple[int, int, str], Values] = {}
    for reaction, review in _reviewed(document, decisions):
        counted = reaction.status == "reported" and review != "rejected"
        sure_of_drug = reaction.attribution != "assumed" or post.drug_confirmed or review == "confirmed"
        for drug in reaction.drugs or [""]:
            rows[reaction.start, reaction.end, drug] = {
                **shared,
                "post_key": document.key,
                "start": reaction.start,
                "end": reaction.end,
                "drug": drug,
                "brand": brands.get(drug),
                "attribution": reaction.attribution,
                "status": reaction.status,
                "review": review,
                "counted": counted,
                "in_trends": counted and sure_of_drug and shared["day"] is not None,
                "concept_id": reaction.concept_id,
                "concept": reaction.concept,
                "serious": reaction.serious,
                "difficult": reaction.difficult,
                "score": reaction.score,
                "confidence": reaction.confidence,
                "created_at": post.created_at,
                "text": None if post.withheld else reaction.text,
                "cue": None if post.withheld else reaction.cue,
                "hard_terms": None if post.withheld else reaction.hard_terms,
                "candidates": reaction.candidates,
            }
    return list(rows.values())


def _brands(document: Document) -> dict[str, str | None]:
    """Each named drug, with the first brand under which it is named."""
    brands: dict[str, str | None] = {}
    for mention in document.drugs:
        brands[mention.name] = brands.get(mention.name) or mention.brand
    return brands


def _reviewed(document: Document, decisions: Sequence[RowMapping]) -> list[tuple[Reaction, str]]:
    """The post's reactions once people's decisions are laid over the models', each with its review state."""
    state = "reopened" if any(decision["reopened"] for decision in decisions) else "unreviewed"
    undecided = document.reactions
    decided = []
    for decision in decisions:
        if decision["reopened"]:
            continue
        start, end = decision["start"], decision["end"]
        found = [reaction for reaction in undecided if reaction.start < end and start < reaction.end]
        undecided = [reaction for reaction in undecided if reaction not in found]
        reaction = found[0] if found else Reaction(text="", start=start, end=end, status="reported")
        changes = {
            name: decision[name] for name in ("start", "end", "concept_id", "concept", "serious", "drugs")
        }
        if decision["verdict"] == "confirmed":
            changes.update(status="reported", cue=None)
        if set(decision["drugs"]) != set(reaction.drugs):
            changes["attribution"] = "named" if decision["drugs"] else "none"
        if decision["concept_id"] != reaction.concept_id:
            chances = {candidate.concept_id: candidate.confidence for candidate in reaction.candidates}
            changes["confidence"] = chances.get(decision["concept_id"], 0.0)
        text = document.post.text[start:end]
        decided.append((replace(reaction, text=text, **changes), decision["verdict"]))
    return [(reaction, state) for reaction in undecided] + decided
