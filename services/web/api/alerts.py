"""Alerts and their dossiers."""

from ...figures.reports import Page, is_single
from ...review import alerts
from ...review.alerts import AlertReport, Dossier, Evidence, Reviewed, State
from ...review.changes import AlertDecision
from ...signals.alerts import Alert, Kind
from ..accounts import User
from ..parameters import Cursor, Limit, Offset, Serial, Text
from ..site import Reviewer, Shared, Viewer
from .routing import Routes

routes = Routes(tags=["Alerts"])


def for_user(user: User, *found: Alert) -> None:
    """A reviewer's reason may quote a post, so a viewer does not get it."""
    if user.role != "reviewer":
        for alert in found:
            alert.reason = None


@routes.json("GET", "/alerts")
def list_alerts(
    site: Shared,
    user: Viewer,
    state: State = "open",
    kind: Kind | None = None,
    drug: Text = "",
    concept: Text = "",
    dataset: Text | None = None,
    offset: Offset = 0,
    limit: Limit = 50,
    cursor: Cursor = "",
) -> Page[Alert]:
    """Alerts, newest evidence first."""
    drug, concept = drug.strip(), concept.strip()
    generic = site.names.generic(drug) if drug else None
    concept_id = site.names.concept_id(concept) if concept and is_single(concept) else concept or None
    with site.store.read() as connection:
        page = alerts.list_alerts(
            connection,
            state,
            kind,
            offset,
            limit,
            drug=generic,
            concept_id=concept_id,
            dataset=dataset,
            cursor=cursor,
        )
    for_user(user, *page.items)
    return page


@routes.json("GET", "/alerts/{alert_id}")
def get_alert(site: Shared, user: Viewer, alert_id: Text) -> AlertReport:
    """An alert with its trend and disproportionality."""
    with site.store.read() as connection:
        report = alerts.read_report(connection, alerts.find_alert(connection, alert_id))
    for_user(user, report.alert)
    return report


@routes.json("GET", "/alerts/{alert_id}/evidence")
def list_evidence(
    site: Shared, _: Reviewer, alert_id: Text, offset: Offset = 0, limit: Limit = 20, cursor: Cursor = ""
) -> Page[Evidence]:
    """The posts behind an alert: a spike's oldest first, a serious one's newest first. For reviewers."""
    with site.store.read() as connection:
        alert = alerts.find_alert(connection, alert_id)
        return alerts.read_evidence(connection, alert, offset, limit, cursor=cursor)


@routes.json("POST", "/alerts/{alert_id}/review")
def review_alert(site: Shared, user: Reviewer, alert_id: Text, decision: AlertDecision) -> Reviewed:
    """Acknowledge, dismiss, escalate or reopen an alert. Escalating makes a dossier. For reviewers."""
    return alerts.decide_alert(site.store, alert_id, decision, user.name)


@routes.json("GET", "/dossiers/{dossier_id}")
def get_dossier(
    site: Shared, _: Reviewer, dossier_id: Serial, offset: Offset = 0, limit: Limit = 100
) -> Dossier:
    """An alert's figures when it was escalated, with its evidence and decisions. For reviewers."""
    with site.store.read() as connection:
        return alerts.read_dossier(connection, dossier_id, offset, limit)
