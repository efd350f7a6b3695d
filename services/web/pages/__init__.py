"""The pages, rendered on the server."""

from . import alerts, counts, posts, sessions, tools

ROUTERS = [counts.routes, alerts.routes, posts.routes, tools.routes, sessions.routes]
