"""The JSON API. The pages make their changes through it too."""

from . import alerts, cases, counts, inbox, labels, models, posts, reports, screening

ROUTERS = [counts.routes, alerts.routes, labels.routes, posts.routes, models.routes, reports.routes]
ROUTERS += [inbox.routes, cases.routes, screening.routes]
