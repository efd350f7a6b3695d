"""Reviewed posts in the format that `train` and `evaluate replay` read."""

from collections.abc import Iterator

import msgspec
from sqlalchemy import Connection, select

from ...models.corpora.labelled import Gold, LabelledPost
from ...models.records import STATUSES, Status
from ..listings.filters import Filter
from ..listings.posts import Mention, StoredPost, read_posts
from ..store.tables import decisions, findings
from ..vocabulary.meddra.terms import MEDDRA_PREFIX


def labelled_posts(connection: Connection, where: Filter) -> Iterator[LabelledPost]:
    """The posts in which every reported reaction has been decided, so that no label is the model's own."""
    matches = select(findings.c.post_key).where(findings.c.post_key == decisions.c.post_key)
    query = (
        select(decisions.c.post_key)
        .where(matches.where(*where.conditions(findings)).exists())
        .distinct()
        .order_by(decisions.c.post_key)
    )
    last = ""
    while keys := connection.scalars(query.where(decisions.c.post_key > last).limit(200)).all():
        last = keys[-1]
        yield from filter(None, map(_labelled, read_posts(connection, keys)))


def _labelled(post: StoredPost) -> LabelledPost | None:
    decided = [mention for mention in post.reactions if mention.reviewer]
    undecided = [mention for mention in post.reactions if not mention.reviewer]
    if post.text is None or post.muted or not decided or any(mention.counted for mention in undecided):
        return None
    return LabelledPost(
        id=post.post_id or post.key,
        text=post.text,
        drug=post.assumed_drug,
        condition=post.condition,
        reactions=[_gold(mention) for mention in decided if mention.reason != "not_a_reaction"],
        complete=not undecided,
    )


def _gold(mention: Mention) -> Gold:
    # A duplicate is rejected for the counts' sake, but its words are still a report.
    status = msgspec.convert(mention.reason if mention.reason in STATUSES else "reported", Status)
    # A rejection says nothing of the concept, and the models cannot learn a term that only MedDRA has.
    coded = mention.review == "confirmed" and not (mention.concept_id or "").startswith(MEDDRA_PREFIX)
    return Gold(
        start=mention.start,
        end=mention.end,
        status=status,
        concept_id=mention.concept_id if coded else None,
        concept=mention.concept if coded else None,
        drugs=mention.drugs,
    )
