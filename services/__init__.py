"""What people run and query: the command line, the store, signals, summaries and the web page."""

from typing import TYPE_CHECKING

from ..config.exports import lazy_exports

if TYPE_CHECKING:
    from .database import Database
    from .review.changes import Decision
    from .review.errors import Conflict
    from .review.filters import Filter
    from .review.posts import StoredPost
    from .signals.alerts import Alert
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            ".database": ["Database"],
            ".review.changes": ["Decision"],
            ".review.errors": ["Conflict"],
            ".review.filters": ["Filter"],
            ".review.posts": ["StoredPost"],
            ".signals.alerts": ["Alert"],
        },
    )

__all__ = ["Alert", "Conflict", "Database", "Decision", "Filter", "StoredPost"]
