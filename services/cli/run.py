"""`sidestream run`"""

import sys
import time
from typing import TYPE_CHECKING

from ._service import WORKER_METRICS_PORT, MetricsPort, Since, SourceName, serve_metrics
from ._totals import print_run
from .alerts import print_open_alerts
from .app import Db, Device, Json, Models, Profile, app
from .output import warn

if TYPE_CHECKING:
    from ...streams.messages import Batch

_REPORT_EVERY_S = 60


@app.command()
def run(
    source: SourceName = "bluesky",
    since: Since = None,
    metrics_port: MetricsPort = None,
    db: Db = None,
    profile: Profile = None,
    device: Device = None,
    models: Models = None,
    json: Json = False,
) -> None:
    """Follow a live source into the database until Ctrl-C. The next run carries on from there."""
    from ...config import load_settings
    from ...streams.sources import open_source
    from ..running import EmbeddedRun
    from ..signals.collector import AlertCollector
    from ..signals.monitor import Monitor
    from ..store import open_store
    from ..store.retention import RetentionJob

    settings = load_settings(db=db, profile=profile, device=device, models=models, metrics_port=metrics_port)
    started = report_at = time.monotonic()

    def report(batch: "Batch", *, final: bool) -> None:
        nonlocal report_at
        if (now := time.monotonic()) >= report_at and live.totals and not final:
            warn(f"{source}: {live.totals.total():,} read, {live.totals['stored']:,} stored")
            report_at = now + _REPORT_EVERY_S

    with open_store(settings) as store:
        live = EmbeddedRun(store, f"run {source}", hooks=[report, RetentionJob(store)])
        events = open_source(source, settings, live.sink.cursor(source), live.stop, since=since)
        if sys.stderr.isatty():
            warn(f"Following {source} into {store.name}. Ctrl-C stops it.")
        with Monitor(store), AlertCollector(store).registered():
            serve_metrics(settings, WORKER_METRICS_PORT)
            live(events, live=True)
        print_run(store, live.totals, "", time.monotonic() - started, json=json)
        print_open_alerts(store, "", json=json)
