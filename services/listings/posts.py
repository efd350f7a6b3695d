"""A stored post as a reviewer sees it."""

from collections.abc import Sequence
from datetime import datetime
from hashlib import blake2b

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, RowMapping, select

from ...models import Candidate, Document, DrugMention
from ...models.records import Attribution, Criterion, Detail, Evidence, Role, Status, Tag
from ..errors import Gone, NotFound
from ..store.documents import as_documents, by_post, read_decided, read_rows
from ..store.engines import chunks
from ..store.erasure import read_tombstones
from ..store.overlay import Decided, Reviewed, is_report, lay_over
from ..store.overlay import ReviewState as ReviewState
from ..store.tables import case_details, undo_steps
from ..vocabulary.codings import Codings, read_codings
from ..vocabulary.organ_classes import UNCLASSIFIED

_AS_STORED = (
    "post_id",
    "source",
    "dataset",
    "created_at",
    "revised_at",
    "author",
    "url",
    "text",
    "condition",
)
_AS_READ = ("start", "end", "status", "attribution", "concept_id", "concept", "confidence", "candidates")


class Mention(Struct, kw_only=True):
    """A reaction in a stored post, with any decision on it already applied."""

    start: int
    end: int
    text: str | None
    status: Status
    cue: str | None
    review: ReviewState
    counted: bool
    drugs: list[str] = []
    attribution: Attribution
    concept_id: str | None
    concept: str | None
    confidence: float
    candidates: list[Candidate]
    serious: bool
    reviewer: str | None = None
    decided_at: datetime | None = None
    reason: str | None = None
    score: float = 1.0
    suspect_score: float = 0.0
    rule: str | None = None
    organ_class: str = UNCLASSIFIED
    llt: str | None = None
    """Like the fields after it, it is null until a MedDRA release is imported."""
    llt_code: str | None = None
    pt: str | None = None
    pt_code: str | None = None
    meddra_version: str | None = None


class Details(Struct):
    """What a reviewer has read from the post, for a case report."""

    dose: str | None = None
    onset: str | None = None
    outcome: str | None = None


class Assessed(Struct):
    """A reviewer's standing decision on a whole post. Where a list is null, the models' answer holds."""

    seriousness: list[Criterion] | None
    situations: list[Tag] | None
    reviewer: str
    decided_at: datetime


class StoredPost(Struct, kw_only=True):
    """A post with what was found in it. Its text, id and link are null once `expired`, or if `withheld`."""

    key: str
    post_id: str | None
    source: str
    dataset: str
    created_at: datetime | None
    revised_at: datetime | None
    author: str | None
    url: str | None
    text: str | None
    expired: bool
    withheld: bool
    muted: bool
    drugs: list[DrugMention]
    assumed_drug: str | None
    tags: list[Tag]
    reactions: list[Mention]
    details: Details
    versions: dict[str, str]
    version: str = ""
    """Changes with anything that a decision rests on. A change must quote it."""
    condition: str | None = None
    seriousness: list[Criterion] = []
    """Like `possibly_serious`, `tags` and `suspects`, it has the decisions applied."""
    possibly_serious: bool = False
    suspects: list[str] = []
    assumed_role: Role | None = None
    found_details: list[Detail] = []
    """What the models read. `details` is what a reviewer entered."""
    evidence: list[Evidence] = []
    assessed: Assessed | None = None
    undoable_by: str | None = None
    """Who made the last change, if it can be taken back."""


def read_posts(connection: Connection, keys: Sequence[str]) -> list[StoredPost]:
    """The posts among `keys` that are still stored and not hidden, in order."""
    stored = read_rows(connection, keys)
    documents = as_documents(connection, stored)
    decided, details = read_decided(connection, documents), by_post(connection, case_details, keys)
    steps = select(*undo_steps.c["post_key", "reviewer"]).where(undo_steps.c.before.is_not(None))
    last_reviewer = {
        key: reviewer
        for chunk in chunks(keys)
        for key, reviewer in connection.execute(
            steps.where(undo_steps.c.post_key.in_(chunk)).order_by(undo_steps.c.number)
        )
    }
    chosen = [row for one in decided.values() for row in one.spans]
    concepts = [r.concept_id for d in documents for r in d.reactions] + [row["concept_id"] for row in chosen]
    codings = read_codings(connection, concepts, [row["llt_code"] for row in chosen])
    found = {
        d.key: _post(stored[d.key], d, decided[d.key], details[d.key], codings)
        for d in documents
        if not decided[d.key].hidden
    }
    for key, post in found.items():
        post.undoable_by = last_reviewer.get(key)
    return [found[key] for key in keys if key in found]


def read_post(connection: Connection, key: str) -> StoredPost:
    """Raises Gone for an erased or hidden post, and NotFound for one that was never stored."""
    for post in read_posts(connection, [key]):
        return post
    if read_rows(connection, [key]):
        raise Gone("this post is hidden while its author's account is deactivated or taken down")
    if read_tombstones(connection, [key]):
        raise Gone("this post has been erased, at its author's request or by its platform")
    raise NotFound("there is no such post; it may have been erased with its author's others")


def _post(
    row: RowMapping, document: Document, decided: Decided, details: list[RowMapping], codings: Codings
) -> StoredPost:
    reviewed, has_text = lay_over(document, decided), row["text"] is not None
    post = StoredPost(
        **{name: row[name] for name in (*_AS_STORED, "key", "expired", "withheld", "assumed_drug")},
        muted=decided.muted,
        drugs=document.drugs if has_text else [],
        tags=reviewed.tags,
        reactions=_mentions(reviewed, decided, codings, has_text),
        details=Details(*(details[0][name] for name in Details.__struct_fields__)) if details else Details(),
        versions=document.versions,
        seriousness=reviewed.seriousness,
        possibly_serious=reviewed.possibly_serious,
        suspects=reviewed.suspects,
        assumed_role=document.assumed_role,
        found_details=document.details,
        evidence=document.evidence,
    )
    if (assessment := decided.assessment) and not assessment["reopened"]:
        post.assessed = Assessed(*(assessment[name] for name in Assessed.__struct_fields__))
    judged = post.seriousness, post.possibly_serious, post.tags, post.suspects, post.assessed
    state = [post.revised_at, post.reactions, post.details, post.muted, post.expired, *judged]
    post.version = blake2b(msgspec.json.encode(state), digest_size=8).hexdigest()
    return post


def _mentions(reviewed: Reviewed, decided: Decided, codings: Codings, has_text: bool) -> list[Mention]:
    standing = {(row["start"], row["end"]): row for row in decided.spans if not row["reopened"]}
    mentions = []
    for reaction, review in sorted(reviewed.reactions, key=lambda one: (one[0].start, one[0].end)):
        fields = {name: getattr(reaction, name) for name in (*_AS_READ, "score", "suspect_score", "rule")}
        if decision := standing.get((reaction.start, reaction.end)):
            fields |= {name: decision[name] for name in ("reviewer", "decided_at", "reason")}
        fields |= codings.of(reaction.concept_id, decision["llt_code"] if decision else None)._asdict()
        mentions.append(
            Mention(
                **fields,
                text=reaction.text if has_text else None,
                cue=reaction.cue,
                review=review,
                counted=is_report(reaction, review),
                drugs=sorted(set(reaction.drugs)),
                serious=reaction.serious,
            )
        )
    return mentions
