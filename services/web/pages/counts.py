"""The overview, drugs, reactions and patient summaries."""

from collections.abc import Mapping
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import RedirectResponse

from ....config import UserError
from ...figures import reports
from ...figures.totals import SITUATION_PREFIX
from ...listings import queue
from ...listings.filters import Filter
from ...listings.posts import StoredPost
from ...review import alerts
from ...vocabulary.labels.status import GROUP_PREFIX
from ..accounts import User
from ..api.counts import get_unlabelled
from ..cards import Labels, labels_of
from ..parameters import Cursor, Days, Label, Offset, SummaryQuery, Text
from ..rendering import link, render
from ..site import Shared, Site, Viewer, recounting, signed_in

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
def drugs(request: Request, site: Shared, offset: Offset = 0, cursor: Cursor = "") -> Response:
    with site.store.read() as connection:
        page = reports.list_drugs(connection, offset=offset, cursor=cursor)
    return render(request, "drugs", page=page)


@routes.get("/reactions")
def reactions(request: Request, site: Shared, offset: Offset = 0, cursor: Cursor = "") -> Response:
    with site.store.read() as connection:
        page = reports.list_reactions(connection, offset=offset, cursor=cursor)
        situations, groups = (
            reports.list_series(connection, one) for one in (SITUATION_PREFIX, GROUP_PREFIX)
        )
    return render(request, "reactions", page=page, situations=situations, groups=groups)


@routes.get("/drugs/{name:name}", dependencies=[Depends(recounting)])
def drug(
    request: Request,
    site: Shared,
    user: Viewer,
    name: str,
    dataset: Text | None = None,
    days: Days = 90,
    label: Label = None,
    within: Text = "",
    offset: Offset = 0,
    cursor: Cursor = "",
) -> Response:
    name = site.names.generic(name)
    with site.store.read() as connection:
        report = reports.read_drug(connection, name, dataset, days, offset, label=label, cursor=cursor)
        datasets = reports.list_datasets(connection)
    filters = {"drug": name, "label": label, "dataset": dataset}
    posts, labels = _first_posts(site, user, filters)
    return render(
        request,
        "drug",
        report=report,
        ranking=get_unlabelled(site, name, within, dataset),
        posts=posts,
        filters=filters,
        days=days,
        dataset=dataset,
        labels=labels,
        datasets=datasets,
    )


@routes.get("/reactions/{concept:name}", dependencies=[Depends(recounting)])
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
        concept_id, suspects = report.total.concept_id, []
        if report.drugs or not drug:
            suspects = reports.list_suspects(connection, concept_id, dataset, 10, report.drugs)
        datasets = reports.list_datasets(connection)
    filters = {"drug": drug, **_as_filter(report), "dataset": dataset}
    posts, labels = _first_posts(site, user, filters)
    return render(
        request,
        "reaction",
        report=report,
        suspects=suspects,
        posts=posts,
        filters=filters,
        labels=labels,
        days=days,
        dataset=dataset,
        datasets=datasets,
    )


@routes.get("/summaries/{drug:name}")
def summary(request: Request, site: Shared, drug: str, query: Annotated[SummaryQuery, Query()]) -> Response:
    return render(request, "summary", summary=site.summary(drug, query))


def _as_filter(report: reports.PairReport) -> dict[str, str]:
    total = report.total
    if total.concept_id.startswith(SITUATION_PREFIX):
        return {"situation": total.concept_id.removeprefix(SITUATION_PREFIX)}
    return {"group": total.concept} if report.members else {"concept": total.concept_id}


def _first_posts(
    site: Site, user: User, filters: Mapping[str, str | None]
) -> tuple[list[StoredPost], Labels]:
    if user.role != "reviewer":
        return [], {}
    where = Filter.model_validate(filters).resolved(site.names)
    where = where.model_copy(
        update={"dataset": filters["dataset"]}
    )  # validation takes the unnamed one for any
    with site.store.read() as connection:
        posts = queue.list_posts(connection, where, limit=_POSTS_SHOWN).items
        return posts, labels_of(connection, posts)
