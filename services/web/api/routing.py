"""Routes that return msgspec records, and their part in the OpenAPI document."""

from collections.abc import Callable
from functools import wraps
from typing import Any, get_type_hints

import msgspec
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.openapi.utils import get_openapi

from ....config import UserError

Endpoint = Callable[..., Any]

_RETURNS: dict[str, Any] = {}


class Problem(msgspec.Struct):
    """Why a request was refused."""

    error: str


class Routes(APIRouter):
    def json(self, method: str, path: str) -> Callable[[Endpoint], Endpoint]:
        """Add a route whose answer is encoded, and documented, from its return type."""

        def add(endpoint: Endpoint) -> Endpoint:
            @wraps(endpoint)
            def respond(**arguments: Any) -> Response:
                return Response(msgspec.json.encode(endpoint(**arguments)), media_type="application/json")

            _RETURNS[endpoint.__name__] = get_type_hints(endpoint)["return"]
            self.add_api_route(
                path, respond, methods=[method], response_model=None, operation_id=endpoint.__name__
            )
            return endpoint

        return add


async def refuse_unknown_parameters(request: Request) -> None:
    """A filter that was ignored would pass for one that had been applied."""
    given = request.query_params
    if not given:
        return
    known = [
        parameter["name"]
        for path in request.app.openapi()["paths"].values()
        for operation in path.values()
        if operation["operationId"] == request.scope["route"].operation_id
        for parameter in operation.get("parameters", ())
        if parameter["in"] == "query"
    ]
    for name in given:
        if name not in known:
            raise UserError(
                f"unknown parameter {name[:100]!r}; this route takes {', '.join(known) or 'none'}"
            )
        if len(given.getlist(name)) > 1:
            raise UserError(f"{name} is given more than once; ask for one at a time")


def describe(app: FastAPI) -> dict[str, Any]:
    document = get_openapi(title=app.title, version=app.version, summary=app.summary, routes=app.routes)
    (problem, *schemas), components = msgspec.json.schema_components(
        [Problem, *_RETURNS.values()], ref_template="#/components/schemas/{name}"
    )
    answers = dict(zip(_RETURNS, schemas, strict=True))
    for path in document["paths"].values():
        for operation in path.values():
            responses = operation["responses"]
            responses.pop("422", None)
            responses["4XX"] = {
                "description": "Refused",
                "content": {"application/json": {"schema": problem}},
            }
            if schema := answers.get(operation["operationId"]):
                responses["200"]["content"] = {"application/json": {"schema": schema}}
    known = document["components"]["schemas"]
    for unused in ("HTTPValidationError", "ValidationError"):
        known.pop(unused, None)
    known.update(components)
    return document
