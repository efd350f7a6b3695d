"""What people run and query: the command line, the store, signals, summaries and the web page."""

from typing import TYPE_CHECKING

from ..config.exports import lazy_exports

if TYPE_CHECKING:
    from .database import Database
    from .errors import Conflict
    from .listings.filters import Filter
    from .listings.posts import StoredPost
    from .review.changes import Assessment, Decision
    from .signals.alerts import Alert
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            ".database": ["Database"],
            ".review.changes": ["Assessment", "Decision"],
            ".errors": ["Conflict"],
            ".listings.filters": ["Filter"],
            ".listings.posts": ["StoredPost"],
            ".signals.alerts": ["Alert"],
        },
    )

__all__ = ["Alert", "Assessment", "Conflict", "Database", "Decision", "Filter", "StoredPost"]
