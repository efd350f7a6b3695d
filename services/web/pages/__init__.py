"""The pages, rendered on the server."""

from . import alerts, cases, counts, inbox, labels, posts, reports, sessions, tools

# A drug's name may hold a slash, so its report's route comes before its page's.
ROUTERS = [
    reports.routes,
    counts.routes,
    alerts.routes,
    labels.routes,
    posts.routes,
    inbox.routes,
    cases.routes,
    tools.routes,
    sessions.routes,
]
