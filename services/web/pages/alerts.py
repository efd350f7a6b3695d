"""Alerts and dossiers."""

from fastapi import APIRouter, Depends, Request, Response

from ...figures.reports import Page
from ...review import alerts, audit
from ...signals.alerts import Alert, Kind
from ..api import alerts as api
from ..cards import labels_of
from ..parameters import Cursor, Offset, Serial, Text
from ..problems import Mistakes
from ..rendering import render
from ..site import Reviewer, Shared, Viewer, recounting

routes = APIRouter()


@routes.get("/alerts")
def listing(
    request: Request,
    site: Shared,
    user: Viewer,
    state: alerts.State = "open",
    kind: Kind | None = None,
    drug: Text = "",
    concept: Text = "",
    dataset: Text | None = None,
    offset: Offset = 0,
    cursor: Cursor = "",
) -> Response:
    page: Page[Alert] = Page([], None)
    with Mistakes() as mistakes:
        page = api.list_alerts(site, user, state, kind, drug, concept, dataset, offset, 25, cursor)
    with site.store.read() as connection:
        recent = {alert.id: alerts.recent_counts(connection, alert) for alert in page.items}
    return render(
        request,
        "alerts",
        mistakes.status,
        page=page,
        recent=recent,
        state=state,
        kind=kind,
        mistake=mistakes.message,
    )


@routes.get("/alerts/{alert_id}", dependencies=[Depends(recounting)])
def alert(
    request: Request, site: Shared, user: Viewer, alert_id: Text, offset: Offset = 0, cursor: Cursor = ""
) -> Response:
    evidence: Page[alerts.Evidence] = Page([], None)
    trail, dossiers = [], []
    with site.store.read() as connection:
        report = alerts.read_report(connection, alerts.find_alert(connection, alert_id))
        if user.role == "reviewer":
            evidence = alerts.read_evidence(connection, report.alert, offset, cursor=cursor)
            trail = audit.read_trail(connection, alert_id=alert_id, limit=50)
            dossiers = alerts.list_dossiers(connection, alert_id)
        labels = labels_of(connection, [item.post for item in evidence.items])
    return render(
        request, "alert", report=report, evidence=evidence, labels=labels, trail=trail, dossiers=dossiers
    )


@routes.get("/dossiers/{dossier_id}")
def dossier(request: Request, site: Shared, _: Reviewer, dossier_id: Serial) -> Response:
    """It is one page however long, so that all of it is printed."""
    with site.store.read() as connection:
        found = alerts.read_dossier(connection, dossier_id, limit=None)
        labels = labels_of(connection, [item.post for item in found.evidence.items])
    return render(request, "dossier", dossier=found, labels=labels)
