"""Alerts and dossiers."""

from fastapi import APIRouter, Request, Response

from ...figures.reports import Page
from ...review import alerts, audit
from ...signals.alerts import Kind
from ..cards import labels_of
from ..parameters import Offset, Serial, Text
from ..rendering import render
from ..site import Reviewer, Shared, Viewer

routes = APIRouter()


@routes.get("/alerts")
def listing(
    request: Request,
    site: Shared,
    _: Viewer,
    state: alerts.State = "open",
    kind: Kind | None = None,
    offset: Offset = 0,
) -> Response:
    with site.store.read() as connection:
        page = alerts.list_alerts(connection, state, kind, offset, 25)
        recent = {alert.id: alerts.recent_counts(connection, alert) for alert in page.items}
    return render(request, "alerts", page=page, recent=recent, state=state, kind=kind)


@routes.get("/alerts/{alert_id}")
def alert(request: Request, site: Shared, user: Viewer, alert_id: Text, offset: Offset = 0) -> Response:
    evidence: Page[alerts.Evidence] = Page([], None)
    trail, dossiers = [], []
    with site.store.read() as connection:
        report = alerts.read_report(connection, alerts.find_alert(connection, alert_id))
        if user.role == "reviewer":
            evidence = alerts.read_evidence(connection, report.alert, offset)
            trail = audit.read_trail(connection, alert_id=alert_id, limit=50)
            dossiers = alerts.list_dossiers(connection, alert_id)
        labels = labels_of(connection, [item.post for item in evidence.items])
    return render(
        request, "alert", report=report, evidence=evidence, labels=labels, trail=trail, dossiers=dossiers
    )


@routes.get("/dossiers/{dossier_id}")
def dossier(request: Request, site: Shared, _: Reviewer, dossier_id: Serial, offset: Offset = 0) -> Response:
    with site.store.read() as connection:
        found = alerts.read_dossier(connection, dossier_id, offset)
        labels = labels_of(connection, [item.post for item in found.evidence.items])
    return render(request, "dossier", dossier=found, labels=labels, offset=offset)
