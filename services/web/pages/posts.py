"""The review queue, single posts and the audit trail."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from ....config import UserError
from ....streams.sink import Unavailable
from ...listings import queue
from ...listings.filters import Filter
from ...listings.posts import read_post
from ...review import audit
from ..api import posts as api
from ..parameters import PostQuery, Serial, Text
from ..rendering import labels_of, render
from ..site import Shared, reviewing

routes = APIRouter(dependencies=[Depends(reviewing)])


@routes.get("/review")
def review(request: Request, site: Shared, query: Annotated[PostQuery, Query()]) -> Response:
    page, mistake = queue.PostPage([], None), None
    try:
        page = api.list_posts(site, query)
    except Unavailable:
        raise
    except UserError as error:  # a mistyped name is shown beside the filters, which keep what was typed
        mistake = str(error)
    with site.store.read() as connection:
        labels = labels_of(connection, page.items)
    filters = query.model_dump(include=set(Filter.model_fields), exclude_defaults=True)
    return render(
        request,
        "review",
        400 if mistake else 200,
        page=page,
        labels=labels,
        query=query,
        filters=filters,
        mistake=mistake,
    )


@routes.get("/review/{kind}")
def sample(request: Request, site: Shared, kind: queue.Sample, drug: str | None = None) -> Response:
    posts = api.sample_posts(site, kind, drug)
    with site.store.read() as connection:
        labels = labels_of(connection, posts)
    return render(request, "sample", kind=kind, posts=posts, labels=labels)


@routes.get("/posts/{key}")
def post(request: Request, site: Shared, key: Text) -> Response:
    with site.store.read() as connection:
        found = read_post(connection, key)
        labels, trail = (
            labels_of(connection, [found]),
            audit.read_trail(connection, post_keys=[key], limit=200),
        )
    return render(request, "post", post=found, labels=labels, trail=trail)


@routes.get("/posts/{key}/card")
def card(request: Request, site: Shared, key: Text) -> Response:
    with site.store.read() as connection:
        found = read_post(connection, key)
        labels = labels_of(connection, [found])
    return render(request, "card", post=found, labels=labels)


@routes.get("/audit")
def trail(request: Request, site: Shared, before: Serial | None = None) -> Response:
    return render(request, "audit", page=api.list_audit(site, before=before))
