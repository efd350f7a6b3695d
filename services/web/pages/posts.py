"""The review queue, single posts and the audit trail."""

from typing import Literal

from fastapi import APIRouter, Depends, Request, Response
from sqlalchemy import select

from ...listings import queue
from ...listings.filters import Filter
from ...listings.posts import StoredPost, read_post, read_posts
from ...review import audit
from ...store import tables
from ..api import posts as api
from ..cards import labels_of
from ..parameters import PostQuery, Serial, Text, TrailQuery
from ..problems import Mistakes
from ..rendering import render
from ..site import Shared, reviewing

Role = Literal["counted", "same_author", "copy"]

routes = APIRouter(dependencies=[Depends(reviewing)])


@routes.get("/review")
def review(request: Request, site: Shared) -> Response:
    page, query, muted = queue.PostPage([], None), PostQuery(), []
    with Mistakes() as mistakes:
        query = PostQuery.model_validate(dict(request.query_params))
        page = api.list_posts(site, query)
    with site.store.read() as connection:
        labels = labels_of(connection, page.items)
        if query.review == "muted":
            muted = queue.list_muted(connection)
    return render(
        request,
        "review",
        mistakes.status,
        page=page,
        labels=labels,
        query=query,
        filters=query.model_dump(include=set(Filter.model_fields), exclude_defaults=True),
        groups=site.names.groups(),
        muted=muted,
        mistake=mistakes.message,
    )


@routes.get("/review/{kind}")
def sample(
    request: Request, site: Shared, kind: queue.Sample, drug: str | None = None, drawn: Text = ""
) -> Response:
    """`drawn` has the keys of an earlier sample, with dots between."""
    posts: list[StoredPost] = []
    with Mistakes() as mistakes:
        if not drawn:
            posts = api.sample_posts(site, kind, drug)
    with site.store.read() as connection:
        posts = posts or read_posts(connection, list(dict.fromkeys(drawn.split(".")))[:200])
        labels = labels_of(connection, posts)
    return render(
        request, "sample", mistakes.status, kind=kind, posts=posts, labels=labels, mistake=mistakes.message
    )


@routes.get("/posts/{key}")
def post(request: Request, site: Shared, key: Text, first: Serial | None = None) -> Response:
    with site.store.read() as connection:
        found = read_post(connection, key)
        labels = labels_of(connection, [found])
        trail = audit.read_trail(connection, post_keys=[key], limit=200)
    return render(request, "post", post=found, labels=labels, trail=trail, first=first)


@routes.get("/posts/{key}/card")
def card(
    request: Request, site: Shared, key: Text, first: Serial | None = None, role: Role = "counted"
) -> Response:
    with site.store.read() as connection:
        found = read_post(connection, key)
        labels = labels_of(connection, [found])
    return render(request, "card", post=found, labels=labels, first=first, role=role)


@routes.get("/audit")
def trail(request: Request, site: Shared) -> Response:
    page = api.TrailPage([], None)
    with Mistakes() as mistakes:
        page = api.list_audit(site, TrailQuery.model_validate(dict(request.query_params)))
    with site.store.read() as connection:
        actors, actions = (
            sorted(connection.scalars(select(column).distinct()))
            for column in tables.audit.c["actor", "action"]
        )
    return render(
        request,
        "audit",
        mistakes.status,
        page=page,
        actors={actor: actor for actor in actors},
        actions={action: action.replace("_", " ").capitalize() for action in actions},
        mistake=mistakes.message,
    )
