"""How a document becomes rows."""

from datetime import datetime
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from ...models import Document, Reaction
from ...streams.identity import Keys
from .answers import pack_answer, pack_words
from .overlay import Reviewed, ReviewState, is_report
from .places import place_of

Values = dict[str, Any]


@lru_cache(maxsize=64)
def _digest(versions: frozenset[tuple[str, str]]) -> str:
    return blake2b(repr(sorted(versions)).encode(), digest_size=6).hexdigest()


def model_set_id(versions: dict[str, str]) -> str:
    return _digest(frozenset(versions.items()))


def counting_values(document: Document) -> Values:
    """The columns that a post's rows share in every table."""
    post = document.post
    return {
        "source": post.source or "",
        "dataset": document.dataset,
        "day": post.created_at and post.created_at.date(),
        "author": post.author,
    }


def post_row(
    document: Document, shared: Values, reviewed: Reviewed, keys: Keys, stored_at: datetime
) -> Values:
    post = document.post
    row = {
        **shared,
        **answer_values(document),
        **reviewed_values(reviewed),
        "key": document.key,
        "post_id": post.id,
        "thread": post.thread,
        "wording": keys.wording(post.text),
        "created_at": post.created_at,
        "revised_at": post.revised_at,
        "stored_at": stored_at,
        "expired": False,
        "withheld": post.withheld,
        "lang": post.lang,
        "drug_confirmed": post.drug_confirmed,
        "url": post.url,
        "condition": post.condition,
        "text": post.text,
    }
    if post.withheld:
        row.update(post_id=None, url=None, condition=None, words=None, text=None)
    return row


def answer_values(document: Document) -> Values:
    """The columns of `posts` that the models fill."""
    return {
        "assumed_drug": document.assumed_drug,
        "model_set": model_set_id(document.versions),
        "answer": pack_answer(document),
        "words": pack_words(document),
    }


def reviewed_values(reviewed: Reviewed) -> Values:
    """The columns of `posts` that a decision can change."""
    return {
        "tags": reviewed.tags,
        "seriousness": reviewed.seriousness,
        "possibly_serious": reviewed.possibly_serious,
        "excluded": len(reviewed.reactions) - sum(_is_listed(*one) for one in reviewed.reactions),
    }


def drug_rows(document: Document, shared: Values, reviewed: Reviewed) -> list[Values]:
    brands = _brands(document)
    roles = {mention.name: mention.role for mention in document.drugs}
    subject = document.assumed_drug
    sure = _sure_of(document, reviewed)
    return [
        {
            **shared,
            "post_key": document.key,
            "drug": drug,
            "brand": brands.get(drug),
            "assumed": drug not in brands,
            "role": (drug == subject and document.assumed_role) or roles.get(drug),
            "suspect": drug in reviewed.suspects,
            "counted": not reviewed.muted,
            "in_trends": drug in sure,
        }
        # A post that a reviewer has linked to a drug is part of that drug's volume.
        for drug in dict.fromkeys([*brands, *([subject] if subject else ()), *reviewed.vouched])
    ]


def finding_rows(document: Document, shared: Values, reviewed: Reviewed) -> list[Values]:
    listed = [one for one in reviewed.reactions if _is_listed(*one)]
    if not listed:
        return []
    post, brands, own = document.post, _brands(document), _placed(document, shared)
    rows: dict[tuple[int, int, str], Values] = {}
    for reaction, review in listed:
        counted = is_report(reaction, review)
        sure_of_drug = reaction.attribution != "assumed" or post.drug_confirmed or review == "confirmed"
        for drug in reaction.drugs or [""]:
            rows[reaction.start, reaction.end, drug] = {
                **own,
                "start": reaction.start,
                "end": reaction.end,
                "drug": drug,
                "brand": brands.get(drug),
                "attribution": reaction.attribution,
                "status": reaction.status,
                "review": review,
                "counted": counted,
                "in_trends": counted and sure_of_drug and post.created_at is not None,
                "concept_id": reaction.concept_id,
                "concept": reaction.concept,
                "serious": reaction.serious,
                "difficult": reaction.difficult,
                "confidence": reaction.confidence,
            }
    return list(rows.values())


def flag_rows(document: Document, shared: Values, reviewed: Reviewed) -> list[Values]:
    kinds: dict[str, list[str]] = dict.fromkeys(reviewed.tags, reviewed.suspects)
    if reviewed.seriousness:
        kinds |= dict.fromkeys(["serious", *reviewed.seriousness], reviewed.serious_suspects)
    if reviewed.possibly_serious:
        kinds["possibly_serious"] = reviewed.suspects
    if reviewed.muted:
        kinds["muted"] = [row["drug"] for row in drug_rows(document, shared, reviewed)]
    if not kinds:
        return []
    brands, own, sure = _brands(document), _placed(document, shared), _sure_of(document, reviewed)
    return [
        {
            **own,
            "created_at": document.post.created_at,
            "kind": kind,
            "drug": drug,
            "brand": brands.get(drug),
            "serious": bool(reviewed.seriousness) and drug in (reviewed.serious_suspects or [""]),
            "review": reviewed.review,
            "counted": not reviewed.muted,
            "in_trends": drug in sure,
        }
        for kind, drugs in kinds.items()
        for drug in drugs or [""]
    ]


def _is_listed(reaction: Reaction, review: ReviewState) -> bool:
    return reaction.status == "reported" or review not in ("unreviewed", "reopened")


def _placed(document: Document, shared: Values) -> Values:
    key, created_at = document.key, document.post.created_at
    return {**shared, "post_key": key, "place": place_of(created_at, key)}


def _sure_of(document: Document, reviewed: Reviewed) -> set[str | None]:
    """The drugs in whose trends the post is. The empty name is that of no drug."""
    post = document.post
    if reviewed.muted or post.created_at is None:
        return set()
    named = (mention.name for mention in document.drugs)
    return {"", *named, *reviewed.vouched, document.assumed_drug if post.drug_confirmed else None}


def _brands(document: Document) -> dict[str, str | None]:
    """Each named drug, with the first brand under which it is named."""
    brands: dict[str, str | None] = {}
    for mention in document.drugs:
        brands[mention.name] = brands.get(mention.name) or mention.brand
    return brands
