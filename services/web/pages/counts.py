"""The overview, drugs, reactions and patient summaries."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import RedirectResponse
from sqlalchemy import Connection

from ....config import UserError
from ...figures import reports
from ...listings import queue
from ...listings.filters import Filter
from ...listings.posts import StoredPost
from ...review import alerts
from ..accounts import User
from ..cards import labels_of
from ..parameters import Days, Offset, SummaryQuery, Text
from ..rendering import link, render
from ..site import Shared, Viewer, signed_in

routes = APIRouter(dependencies=[Depends(signed_in)])

_POSTS_SHOWN = 8
_QUEUE_COUNTED_TO = 500


@routes.get("/")
def overview(request: Request, site: Shared) -> Response:
    with site.store.read() as connection:
        found = reports.read_overview(connection)
        recent = {
            alert.id: alerts.recent_counts(connection, alert) for alert in [*found.spikes, *found.serious]
        }
        waiting = queue.count_posts(connection, Filter(review="open"), _QUEUE_COUNTED_TO)
    return render(request, "overview", found=found, recent=recent, waiting=waiting, most=_QUEUE_COUNTED_TO)


@routes.get("/find")
def find(request: Request, site: Shared, q: Annotated[Text, Query(max_length=200)] = "") -> Response:
    """Go to the drug or reaction of that name, or offer those like it."""
    if not q.strip():
        return RedirectResponse("/drugs", 303)
    if concept_id := site.names.concepts.find(q):
        return RedirectResponse(link("/reactions", concept_id), 303)
    try:
        return RedirectResponse(link("/drugs", site.names.generic(q)), 303)
    except UserError:
        alike = site.names.search_concepts(q)
        return render(request, "find", words=q, drugs=site.names.drugs.suggest(q), concepts=alike)


@routes.get("/drugs")
def drugs(request: Request, site: Shared, offset: Offset = 0) -> Response:
    with site.store.read() as connection:
        page = reports.list_drugs(connection, offset=offset)
    return render(request, "drugs", page=page)


@routes.get("/reactions")
def reactions(request: Request, site: Shared, offset: Offset = 0) -> Response:
    with site.store.read() as connection:
        page = reports.list_reactions(connection, offset=offset)
    return render(request, "reactions", page=page)


@routes.get("/drugs/{name:name}")
def drug(
    request: Request,
    site: Shared,
    user: Viewer,
    name: str,
    dataset: Text | None = None,
    days: Days = 90,
    offset: Offset = 0,
) -> Response:
    name = site.names.generic(name)
    with site.store.read() as connection:
        report = reports.read_drug(connection, name, dataset, days, offset)
        posts = _first_posts(connection, user, Filter(drug=name), dataset)
        labels, datasets = labels_of(connection, posts), reports.list_datasets(connection)
    return render(
        request,
        "drug",
        report=report,
        posts=posts,
        days=days,
        dataset=dataset,
        labels=labels,
        datasets=datasets,
    )


@routes.get("/reactions/{concept:name}")
def reaction(
    request: Request,
    site: Shared,
    user: Viewer,
    concept: Text,
    drug: str | None = None,
    dataset: Text | None = None,
    days: Days = 90,
) -> Response:
    drug = site.names.generic(drug) if drug else None
    with site.store.read() as connection:
        report = reports.read_pair(connection, site.names, drug, concept, dataset, days, site.kept)
        concept_id = report.total.concept_id
        posts = _first_posts(connection, user, Filter(drug=drug, concept=concept_id), dataset)
        suspects = [] if drug else reports.list_suspects(connection, concept_id, dataset, 10)
        labels, datasets = labels_of(connection, posts), reports.list_datasets(connection)
    return render(
        request,
        "reaction",
        report=report,
        suspects=suspects,
        posts=posts,
        labels=labels,
        days=days,
        dataset=dataset,
        datasets=datasets,
    )


@routes.get("/summaries/{drug:name}")
def summary(request: Request, site: Shared, drug: str, query: Annotated[SummaryQuery, Query()]) -> Response:
    return render(request, "summary", summary=site.summary(drug, query))


def _first_posts(connection: Connection, user: User, where: Filter, dataset: str | None) -> list[StoredPost]:
    where = where.model_copy(update={"dataset": dataset})  # validation would take the unnamed one for any
    return queue.list_posts(connection, where, limit=_POSTS_SHOWN).items if user.role == "reviewer" else []
