"""Posts, decisions on them, the audit trail and exports. All of it is for reviewers."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated

from fastapi import Depends, Query
from fastapi.responses import StreamingResponse
from msgspec import Struct

from ...exports import Format, export
from ...listings import queue
from ...listings.filters import Filter
from ...listings.posts import StoredPost, read_post
from ...listings.queue import PostPage, Sample
from ...review import audit, decisions
from ...review.changes import Assessment, CaseDetails, Decision, Muting, Undo
from ..parameters import Limit, PostQuery, Text, TrailQuery
from ..site import Reviewer, Shared, reviewing
from .routing import Routes

routes = Routes(tags=["Posts, for reviewers"], dependencies=[Depends(reviewing)])

_FILES: dict[Format, tuple[str, str]] = {
    "csv": ("csv", "text/csv; charset=utf-8"),
    "xlsx": ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "jsonl": ("jsonl", "application/jsonl"),
    "labelled": ("labelled.jsonl", "application/jsonl"),
}


class TrailPage(Struct):
    items: list[audit.Entry]
    next: int | None
    """The `before` of the next page."""


@routes.json("GET", "/posts")
def list_posts(site: Shared, query: Annotated[PostQuery, Query()]) -> PostPage:
    """Posts with a reported reaction: serious first, then unlabelled. `review=open` is the review queue."""
    where = query.resolved(site.names)
    with site.store.read() as connection:
        return queue.list_posts(connection, where, cursor=query.cursor, limit=query.limit)


@routes.json("GET", "/samples/{kind}")
def sample_posts(site: Shared, kind: Sample, drug: str | None = None, limit: Limit = 20) -> list[StoredPost]:
    """Posts at random, with an `excluded` mention or `empty` of any, to see what is being missed."""
    drug = site.names.generic(drug) if drug else None
    with site.store.read() as connection:
        return queue.sample_posts(connection, kind, drug, limit)


@routes.json("GET", "/posts/{key}")
def get_post(site: Shared, key: Text) -> StoredPost:
    """One post. An erased one answers 410."""
    with site.store.read() as connection:
        return read_post(connection, key)


@routes.json("POST", "/posts/{key}/decisions")
def decide(site: Shared, user: Reviewer, key: Text, decision: Decision) -> StoredPost:
    """Confirm, reject, recode, relink or add a reaction. A stale `version` answers 409."""
    return decisions.decide(site.store, site.names, key, decision, user.name)


@routes.json("POST", "/posts/{key}/assessment")
def assess(site: Shared, user: Reviewer, key: Text, assessment: Assessment) -> StoredPost:
    """Set or clear the post's criteria of seriousness, or its special situations."""
    return decisions.assess(site.store, key, assessment, user.name)


@routes.json("POST", "/posts/{key}/undo")
def undo(site: Shared, user: Reviewer, key: Text, change: Undo) -> StoredPost:
    """Take back your last decision or assessment on the post, or all that was decided on one span."""
    return decisions.undo(site.store, key, change, user.name)


@routes.json("POST", "/posts/{key}/details")
def enter_details(site: Shared, user: Reviewer, key: Text, details: CaseDetails) -> StoredPost:
    """Record the dose, onset and outcome."""
    return decisions.enter_details(site.store, key, details, user.name)


@routes.json("POST", "/posts/{key}/mute")
def mute_author(site: Shared, user: Reviewer, key: Text, muting: Muting) -> StoredPost:
    """Take the post's author out of the counts, or put them back."""
    return decisions.mute(site.store, key, muting, user.name)


@routes.json("GET", "/muted")
def list_muted(site: Shared) -> list[queue.Muted]:
    """The muted authors, each with one of their posts."""
    with site.store.read() as connection:
        return queue.list_muted(connection)


@routes.json("GET", "/audit")
def list_audit(site: Shared, query: Annotated[TrailQuery, Query()]) -> TrailPage:
    """The audit trail, newest first."""
    limit = query.limit
    drug = site.names.generic(query.drug) if query.drug else None
    concept = site.names.concept_id(query.concept) if query.concept else None
    with site.store.read() as connection:
        entries = audit.read_trail(
            connection,
            post_keys=[query.post] if query.post else None,
            alert_id=query.alert,
            before_id=query.before,
            limit=limit + 1,
            drug=drug,
            concept=concept,
            **query.model_dump(include={"actor", "action", "since", "until"}),
        )
    return TrailPage(entries[:limit], entries[limit - 1].id if len(entries) > limit else None)


@routes.get("/export/{format}", response_class=StreamingResponse, operation_id="export")
def download(site: Shared, format: Format, where: Annotated[Filter, Query()]) -> StreamingResponse:
    """The line listing as a file, or the reviewed posts as `labelled` data."""
    return as_file(format, export(site.store, format, where.resolved(site.names), bom=True))


def as_file(format: Format, pieces: Iterator[bytes]) -> StreamingResponse:
    suffix, media_type = _FILES[format]
    name = f"sidestream-{datetime.now(UTC):%Y-%m-%d}.{suffix}"
    return StreamingResponse(
        pieces,
        media_type=media_type,
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )
