"""Product labels."""

from fastapi import APIRouter, Request, Response

from ..api import labels
from ..parameters import Offset, Text
from ..rendering import render
from ..site import Shared, Viewer

routes = APIRouter()

_SECTIONS = {"boxed_warning": "Boxed warning", "warnings": "Warnings", "adverse_reactions": "Side effects"}


@routes.get("/labels")
def listing(request: Request, site: Shared, user: Viewer, drug: Text = "", offset: Offset = 0) -> Response:
    return render(request, "labels", page=labels.list_labels(site, user, drug, offset), drug=drug)


@routes.get("/labels/{label_id}")
def label(request: Request, site: Shared, user: Viewer, label_id: Text) -> Response:
    report = labels.get_label(site, user, label_id)
    return render(request, "label", label=report.label, effects=report.effects, sections=_SECTIONS)
