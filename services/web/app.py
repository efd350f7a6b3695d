"""Puts the pages, the API and `/metrics` together."""

from functools import cache, partial
from importlib.metadata import version
from urllib.parse import urlsplit

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, generate_latest

from ...streams.pipeline import StageLoader
from ..signals.collector import AlertCollector
from ..store import Store
from . import api, pages
from .api.routing import describe, refuse_unknown_parameters
from .guard import Guard, is_loopback
from .problems import handle_problems
from .rendering import FOLDER
from .site import Bearer, Shared, Site, is_local, signed_in

_operations = APIRouter(include_in_schema=False)


@_operations.get("/metrics")
def metrics(request: Request, site: Shared, bearer: Bearer) -> Response:
    if not (site.store.settings.open_metrics or is_local(request)):
        signed_in(request, site, bearer)
    alerts = CollectorRegistry()
    alerts.register(AlertCollector(site.store))
    return Response(generate_latest(REGISTRY) + generate_latest(alerts), media_type=CONTENT_TYPE_LATEST)


@_operations.get("/api/health")
def health(site: Shared) -> dict[str, bool]:
    """It needs no sign-in, and answers 503 while the database is away."""
    with site.store.read() as connection:
        connection.exec_driver_sql("SELECT 1")
    return {"ok": True}


def create_app(store: Store, stages: StageLoader | None = None) -> FastAPI:
    """The ASGI application. Run it inside `upkeep`, or decisions will not reach the counts."""
    settings = store.settings
    app = FastAPI(
        title="sidestream",
        version=version("sidestream"),
        summary="Side effects that people report in public posts: counts, alerts and their review.",
        openapi_url="/api/openapi.json",
        docs_url=None,  # both load scripts from other sites
        redoc_url=None,
    )
    app.state.site = Site(store, stages)
    for routes in api.ROUTERS:
        app.include_router(routes, prefix="/api", dependencies=[Depends(refuse_unknown_parameters)])
    for page_routes in [*pages.ROUTERS, _operations]:
        app.include_router(page_routes, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=FOLDER / "static"))
    app.openapi = cache(partial(describe, app))  # type: ignore[method-assign]
    handle_problems(app)
    hosts = [*settings.allowed_hosts, settings.host, urlsplit(settings.public_url).netloc]
    app.add_middleware(Guard, hosts=hosts, any_address=not is_loopback(settings.host))
    return app
