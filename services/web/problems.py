"""Errors as answers: JSON for the API, and a page for people."""

import logging
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from starlette.exceptions import HTTPException

from ...config import UserError
from ...streams.screening import repair_text
from ...streams.sink import Unavailable
from ..errors import Conflict, Gone, NotFound
from ..store.database import Refused
from .rendering import link, render_problem

log = logging.getLogger(__name__)

_STATUSES: dict[type[Exception], int] = {Gone: 410, NotFound: 404, Conflict: 409}


def handle_problems(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, UserError, Refused):
        app.add_exception_handler(kind, _answer)


def _answer(request: Request, error: Exception) -> Response:
    status, message = _explain(error)
    message = repair_text(message)
    headers = getattr(error, "headers", None) or {}
    path = request.scope["path"]
    if path.startswith("/api/") or path == "/metrics":
        return JSONResponse({"error": message}, status, headers)
    if status == 401:
        query = request.scope["query_string"].decode("latin-1")
        return RedirectResponse(link("/sign-in", next=quote(path) + (query and f"?{query}")), 303)
    return render_problem(request, status, message, headers)


def _explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return (
            error.status_code,
            "there is nothing at this address" if error.status_code == 404 else error.detail,
        )
    if isinstance(error, RequestValidationError):
        # The value is left out: it may be a post, or a password.
        problem = error.errors()[0]
        if problem["type"] == "json_invalid":
            return 400, "the body is not valid JSON"
        if problem["loc"] == ("body",):
            return 400, "send a JSON object as the body, with Content-Type: application/json"
        name = ".".join(map(str, problem["loc"][1:]))[:100]
        if problem["type"].startswith("date_"):
            return 400, f"{name}: give a day like 2026-03-01"
        return 400, f"{name}: {problem['msg']}"
    if isinstance(error, Unavailable):
        log.warning("%s", error)
        return 503, "the database is not answering; try again in a moment"
    if isinstance(error, Refused):
        return 400, "the database cannot hold one of those values"
    return _STATUSES.get(type(error), 400), str(error)
