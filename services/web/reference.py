"""The OpenAPI document, as the rows of the API page."""

from collections.abc import Iterator
from typing import Any, NamedTuple

Schema = dict[str, Any]

_KINDS = {"boolean": "true or false", "integer": "a number", "number": "a number", "date": "a day"}


class Input(NamedTuple):
    name: str
    values: str
    required: bool
    description: str


class Route(NamedTuple):
    tag: str
    method: str
    path: str
    description: str
    inputs: list[Input]


_UNLISTED = [
    Route("Running", "GET", "/api/health", "Whether the database answers. It needs no token.", []),
    Route("Running", "GET", "/api/openapi.json", "The OpenAPI document. It needs no token.", []),
    Route("Running", "GET", "/metrics", "Prometheus metrics. From this machine, it needs no token.", []),
]


def list_routes(document: Schema) -> list[Route]:
    known = document["components"]["schemas"]
    listed = [
        Route(one["tags"][0], method.upper(), path, one.get("description", ""), list(_inputs(one, known)))
        for path, methods in document["paths"].items()
        for method, one in methods.items()
    ]
    return listed + _UNLISTED


def _inputs(operation: Schema, known: dict[str, Schema]) -> Iterator[Input]:
    for one in operation.get("parameters", ()):
        if one["in"] == "query" or "enum" in one["schema"]:
            values = _values(one["schema"], known)
            yield Input(one["name"], values, one["required"], one.get("description", ""))
    for content in operation.get("requestBody", {}).get("content", {}).values():
        body = _resolved(content["schema"], known)
        for name, field in body.get("properties", {}).items():
            required = name in body.get("required", ())
            yield Input(name, _values(field, known), required, field.get("description", ""))


def _values(schema: Schema, known: dict[str, Schema]) -> str:
    schema = _resolved(schema, known)
    if "anyOf" in schema:
        return " or ".join(_values(one, known) for one in schema["anyOf"] if one.get("type") != "null")
    if choices := schema.get("enum") or ("const" in schema and [schema["const"]]):
        return ", ".join(f"`{choice}`" for choice in choices)
    if "items" in schema:
        return f"a list, each {_values(schema['items'], known)}"
    if schema.get("type") == "object":
        return f"an object ({schema.get('title', 'any')} in the OpenAPI document)"
    kind = _KINDS.get(schema.get("format") or schema.get("type", ""), "text")
    if schema.get("maximum", 10**6) < 10**6:  # a larger limit only guards the database
        return f"{schema.get('minimum', 0):,.0f} to {schema['maximum']:,.0f}"
    return kind


def _resolved(schema: Schema, known: dict[str, Schema]) -> Schema:
    return known[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
