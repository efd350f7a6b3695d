"""The JSON API. The pages make their changes through it too."""

from . import alerts, counts, labels, models, posts, reports

ROUTERS = [counts.routes, alerts.routes, labels.routes, posts.routes, models.routes, reports.routes]
