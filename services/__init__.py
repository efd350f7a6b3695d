"""What people run and query: the command line, the store, signals, summaries and the web page."""

from typing import TYPE_CHECKING

from ..config.exports import lazy_exports

if TYPE_CHECKING:
    from .cases.casework import Casework
    from .cases.record import Case, CaseDrug, CaseReaction, Patient, Reporter
    from .database import Database
    from .errors import Conflict
    from .listings.filters import Filter
    from .listings.posts import StoredPost
    from .reports import Report
    from .review.changes import Assessment, Decision
    from .signals.alerts import Alert
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            ".cases.casework": ["Casework"],
            ".cases.record": ["Case", "CaseDrug", "CaseReaction", "Patient", "Reporter"],
            ".database": ["Database"],
            ".reports": ["Report"],
            ".review.changes": ["Assessment", "Decision"],
            ".errors": ["Conflict"],
            ".listings.filters": ["Filter"],
            ".listings.posts": ["StoredPost"],
            ".signals.alerts": ["Alert"],
        },
    )

__all__ = [
    "Alert",
    "Assessment",
    "Case",
    "CaseDrug",
    "CaseReaction",
    "Casework",
    "Conflict",
    "Database",
    "Decision",
    "Filter",
    "Patient",
    "Report",
    "Reporter",
    "StoredPost",
]
