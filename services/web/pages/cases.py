"""The cases, and the screening log."""

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import FileResponse, HTMLResponse

from ...cases import duplicates, storage, wording
from ...cases.changes import FOUND, NOT_A_CASE
from ...cases.formats.batch import start_batch
from ...cases.formats.cioms import STYLESHEET, write_cioms
from ...cases.listing import CaseFilter, CasePage
from ...cases.record import CLOSED, OPEN
from ...errors import Gone
from ...listings.posts import read_posts
from ..api import cases as api
from ..api.screening import screening_log
from ..parameters import Text
from ..problems import Mistakes
from ..rendering import render
from ..site import Shared, reviewing

routes = APIRouter(dependencies=[Depends(reviewing)])


@routes.get("/cases")
def cases(request: Request, site: Shared) -> Response:
    page, query = CasePage([], None), api.CaseQuery()
    with Mistakes() as mistakes:
        query = api.CaseQuery.model_validate(dict(request.query_params))
        page = api.list_cases(site, query)
    return render(
        request, "cases/list", mistakes.status, page=page, query=query, mistake=mistakes.message, OPEN=OPEN
    )


@routes.get("/cases/cioms.css")
def cioms_styles() -> Response:
    return FileResponse(STYLESHEET)


@routes.get("/cases/{case_id}")
def case(request: Request, site: Shared, case_id: Text) -> Response:
    with site.store.read() as connection:
        found = storage.read_case(connection, storage.tidy_id(case_id))
        live = found.state not in CLOSED
        history = storage.read_history(connection, found.id)
        matches = duplicates.match_case(connection, found) if live else []
        later = duplicates.later_posts(connection, found) if live else []
        posts = read_posts(connection, list({source.key for source in found.sources}))
    shown = {"history": history, "matches": matches, "later": later, "live": live, "posts": posts}
    return render(request, "cases/case", 200, case=found, wording=wording, OPEN=OPEN, **shown)


@routes.get("/cases/{case_id}/cioms")
def cioms_preview(site: Shared, case_id: Text) -> Response:
    found = api.get_case(site, case_id)
    if found.state == "erased":
        raise Gone(f"case {found.id} has been erased")
    return HTMLResponse(b"".join(write_cioms(start_batch(site.store.settings, [found]), "/cases/cioms.css")))


@routes.get("/screening")
def screening(request: Request, site: Shared) -> Response:
    log = None
    with Mistakes() as mistakes:
        period = CaseFilter.model_validate(dict(request.query_params))
        log = screening_log(site, period.since, period.until)
    words = {"NOT_A_CASE": NOT_A_CASE, "FOUND": FOUND}
    return render(request, "cases/screening", mistakes.status, log=log, mistake=mistakes.message, **words)
