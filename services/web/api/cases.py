"""Cases and their export. All of it is for reviewers."""

import io
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Query, Response
from pydantic import Field

from ...cases import duplicates, editing, listing, opening, storage
from ...cases.changes import CaseChange, CaseEdit, ExportRequest, FollowUp, Opening, Pairing
from ...cases.duplicates import Match
from ...cases.exporting import export_cases
from ...cases.listing import CaseFilter, CasePage
from ...cases.record import Case, CaseEvent, Format
from ..parameters import Text
from ..site import Reviewer, Shared, reviewing
from .routing import Routes

routes = Routes(tags=["Cases, for reviewers"], dependencies=[Depends(reviewing)])

_FILES: dict[Format, tuple[str, str]] = {
    "e2b": ("xml", "application/xml"),
    "cioms": ("html", "text/html; charset=utf-8"),
    "json": ("json", "application/json"),
}
_MOST_WARNED = 1000  # characters: proxies refuse long headers


class CaseQuery(CaseFilter):
    cursor: str | None = Field(default=None, description="The `next` of the page before.")
    limit: int = Field(default=50, ge=1, le=200)


@routes.json("GET", "/cases")
def list_cases(site: Shared, query: Annotated[CaseQuery, Query()]) -> CasePage:
    """The cases, the soonest due first."""
    where = query.resolved(site.names)
    with site.store.read() as connection:
        return listing.list_cases(connection, where, cursor=query.cursor, limit=query.limit)


@routes.json("POST", "/cases")
def open_case(site: Shared, user: Reviewer, body: Opening) -> Case:
    """Open a case from a post. A post that has one gives that case, with any edit added as a follow-up."""
    return opening.open_case(site.store, site.names, body, user.name)


@routes.post("/cases/export", response_class=Response, operation_id="export_cases")
def download_cases(site: Shared, user: Reviewer, request: ExportRequest) -> Response:
    """An E2B(R3) batch, CIOMS I forms or JSON. The header `Sidestream-Warnings` says what it lacks."""
    file = io.BytesIO()
    done = export_cases(site.store, site.names, request, user.name, file.writelines)
    suffix, media_type = _FILES[request.format]
    name = done.cases[0] if len(done.cases) == 1 else done.batch
    headers = {
        "Content-Disposition": f'attachment; filename="{request.format}-{name}.{suffix}"',
        "Sidestream-Warnings": quote(" ".join(done.warnings)[:_MOST_WARNED], safe=" ,.;:()'`"),
    }
    return Response(file.getvalue(), media_type=media_type, headers=headers)


@routes.json("GET", "/cases/{case_id}")
def get_case(site: Shared, case_id: Text) -> Case:
    """One case, with its own copy of its posts."""
    with site.store.read() as connection:
        return storage.read_case(connection, storage.tidy_id(case_id))


@routes.json("GET", "/cases/{case_id}/history")
def case_history(site: Shared, case_id: Text) -> list[CaseEvent]:
    """Every change with its values, newest first."""
    case = get_case(site, case_id)
    with site.store.read() as connection:
        return storage.read_history(connection, case.id)


@routes.json("GET", "/cases/{case_id}/duplicates")
def case_duplicates(site: Shared, case_id: Text) -> list[Match]:
    """The cases by the same author, or in nearly the same words."""
    case = get_case(site, case_id)
    with site.store.read() as connection:
        return duplicates.match_case(connection, case)


@routes.json("POST", "/cases/{case_id}")
def edit_case(site: Shared, user: Reviewer, case_id: Text, change: CaseEdit) -> Case:
    """Correct a case. One that was handed on becomes an amendment. A stale `revision` answers 409."""
    return editing.edit(site.store, site.names, case_id, change, user.name)


@routes.json("POST", "/cases/{case_id}/complete")
def complete_case(site: Shared, user: Reviewer, case_id: Text, change: CaseChange) -> Case:
    """Say that it may be handed on."""
    return editing.complete(site.store, case_id, change, user.name)


@routes.json("POST", "/cases/{case_id}/nullify")
def nullify_case(site: Shared, user: Reviewer, case_id: Text, change: CaseChange) -> Case:
    """Withdraw it for good. The `note` is the reason."""
    return editing.nullify(site.store, case_id, change, user.name)


@routes.json("POST", "/cases/{case_id}/follow-up")
def follow_up_case(site: Shared, user: Reviewer, case_id: Text, change: FollowUp) -> Case:
    """Add a later post, or an edit, as a new version."""
    return opening.follow_up(site.store, site.names, case_id, change, user.name)


@routes.json("POST", "/cases/{case_id}/link")
def link_cases(site: Shared, user: Reviewer, case_id: Text, pairing: Pairing) -> Case:
    """Mark two cases as related."""
    return editing.link(site.store, case_id, pairing, user.name)


@routes.json("POST", "/cases/{case_id}/unlink")
def unlink_cases(site: Shared, user: Reviewer, case_id: Text, pairing: Pairing) -> Case:
    """Take a link back."""
    return editing.link(site.store, case_id, pairing, user.name, linked=False)


@routes.json("POST", "/cases/{case_id}/merge")
def merge_cases(site: Shared, user: Reviewer, case_id: Text, pairing: Pairing) -> Case:
    """Take the `other` case into this one, and withdraw it as a duplicate."""
    return editing.merge(site.store, site.names, case_id, pairing, user.name)
