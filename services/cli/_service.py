"""What the commands that run for ever share: their options, a log with times, and `/metrics`."""

import logging
from typing import TYPE_CHECKING, Annotated

import typer

from ...config import UserError
from .output import warn

if TYPE_CHECKING:
    from ...config import Settings

WORKER_METRICS_PORT = 9464
COLLECTOR_METRICS_PORT = 9465

MetricsPort = Annotated[int | None, typer.Option(metavar="PORT", help="Serve /metrics here; 0 for nowhere.")]
SourceName = Annotated[str, typer.Argument(metavar="[SOURCE]", help="bluesky (needs no key), x or mastodon.")]
Since = Annotated[
    str | None,
    typer.Option(metavar="WHEN", help="First search Bluesky for the watchlist since 2026-03-01, or for 30d."),
]


def start_log() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("sidestream").setLevel(logging.INFO)


def serve_metrics(settings: "Settings", default_port: int) -> None:
    """A port that was asked for must be free. The default may be taken by another of our processes."""
    from prometheus_client import start_http_server

    if settings.metrics_port == 0:
        return
    port = settings.metrics_port or default_port
    try:
        start_http_server(port, settings.metrics_host)
    except OSError as error:
        problem = f"cannot serve metrics on {settings.metrics_host}:{port}: {error.strerror}"
        if settings.metrics_port:
            raise UserError(f"{problem}; choose another metrics_port") from None
        warn(f"{problem}; going on without them, unless you give --metrics-port")
