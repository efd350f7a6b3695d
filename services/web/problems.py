"""Errors as answers: JSON for the API, and a page for people."""

import logging
from typing import Self
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from ...config import UserError
from ...streams.screening import repair_text
from ...streams.sink import Unavailable
from ..errors import Conflict, Gone, NotFound
from ..store.database import Refused
from .rendering import link, render_problem

log = logging.getLogger(__name__)

_STATUSES: dict[type[Exception], int] = {Gone: 410, NotFound: 404, Conflict: 409}


class Mistakes:
    """Catches what is wrong with a page's filters, to be shown beside them. They keep what was typed."""

    message: str | None = None
    status = 200

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        if isinstance(error, ValidationError | UserError) and not isinstance(error, Unavailable):
            self.status, message = _explain(error)
            self.message = repair_text(message)
        return self.message is not None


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
    if isinstance(error, RequestValidationError | ValidationError):
        # The value is left out: it may be a post, or a password.
        problem = error.errors()[0]
        if problem["type"] == "json_invalid":
            return 400, "the body is not valid JSON"
        if problem["loc"] == ("body",):
            return 400, "send a JSON object as the body, with Content-Type: application/json"
        path = problem["loc"][isinstance(error, RequestValidationError) :]  # less "query" or "body"
        name = ".".join(map(str, path))[:100]
        if problem["type"] == "extra_forbidden":
            return 400, f"{name}: there is no such parameter or field"
        if problem["type"].startswith("date_"):
            return 400, f"{name}: give a day like 2026-03-01"
        return 400, f"{name}: {problem['msg']}"
    if isinstance(error, Unavailable):
        log.warning("%s", error)
        return 503, "the database is not answering; try again in a moment"
    if isinstance(error, Refused):
        return 400, "the database cannot hold one of those values"
    return _STATUSES.get(type(error), 400), str(error)
