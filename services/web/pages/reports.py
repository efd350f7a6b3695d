"""A drug's periodic report, as a file to save."""

import re

from fastapi import APIRouter, Response

from ...reports import MEDIA_TYPES, Format, write_report
from ..api.reports import get_report
from ..parameters import Day, Text
from ..site import Shared, Viewer

routes = APIRouter()


@routes.get("/drugs/{drug:name}/report")
def download(
    site: Shared,
    user: Viewer,
    drug: Text,
    format: Format = "docx",
    since: Day = None,
    until: Day = None,
    brand: Text | None = None,
    source: Text | None = None,
    dataset: Text | None = None,
) -> Response:
    report = get_report(site, user, drug, since, until, brand, source, dataset)
    parts = ["report", report.brand or report.drug, since, until]
    name = re.sub(r"[^a-z0-9]+", "-", "-".join(str(part) for part in parts if part))[:100]
    # HTML is saved too: the site's policy would strip its styles.
    saving = {"Content-Disposition": f'attachment; filename="{name}.{format}"'}
    return Response(write_report(report, format), media_type=MEDIA_TYPES[format], headers=saving)
