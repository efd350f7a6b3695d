"""The periodic report, which any user may read."""

from ...reports import Report, make_report
from ..parameters import Day, Text
from ..site import Shared, Viewer
from .routing import Routes

routes = Routes(tags=["Counts"])


@routes.json("GET", "/reports/{drug:name}")
def get_report(
    site: Shared,
    user: Viewer,
    drug: Text,
    since: Day = None,
    until: Day = None,
    brand: Text | None = None,
    source: Text | None = None,
    dataset: Text | None = None,
) -> Report:
    """A drug's periodic report. A viewer gets neither the list of cases nor the reasons for decisions."""
    report = make_report(
        site.store, site.names, drug, since=since, until=until, brand=brand, source=source, dataset=dataset
    )
    if user.role != "reviewer":
        report.cases = []
        for alert in report.alerts:
            alert.reason = None
    return report
