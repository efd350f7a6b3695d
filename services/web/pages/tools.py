"""A box to try any text, and the API's reference."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response

from ....models import Post
from ....streams.screening import repair_text
from ..problems import Mistakes
from ..reference import list_routes
from ..rendering import render
from ..site import Shared, signed_in

routes = APIRouter(dependencies=[Depends(signed_in)])


@routes.get("/try")
def blank(request: Request) -> Response:
    return render(request, "try", text="", drug="", found=None, mistake=None)


@routes.post("/try")
def attempt(
    request: Request, site: Shared, text: Annotated[str, Form()] = "", drug: Annotated[str, Form()] = ""
) -> Response:
    text, drug, found = repair_text(text).replace("\r\n", "\n"), repair_text(drug).strip(), None
    with Mistakes() as mistakes:
        if drug:
            site.names.generic(drug)
        if text.strip():
            (found,) = site.annotate([Post(id="1", text=text, drug=drug or None)])
    return render(
        request, "try", mistakes.status, text=text, drug=drug, found=found, mistake=mistakes.message
    )


@routes.get("/api")
def reference(request: Request) -> Response:
    return render(request, "api", routes=list_routes(request.app.openapi()))
