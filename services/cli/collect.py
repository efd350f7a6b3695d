"""`sidestream collect`"""

import logging
import time
from functools import partial
from typing import TYPE_CHECKING

from ._service import COLLECTOR_METRICS_PORT, MetricsPort, Since, SourceName, serve_metrics, start_log
from ._totals import print_sent
from .app import Db, Json, app

if TYPE_CHECKING:
    from ...streams.messages import Batch

log = logging.getLogger(__name__)

_REPORT_EVERY_S = 60


@app.command()
def collect(
    source: SourceName = "bluesky",
    since: Since = None,
    metrics_port: MetricsPort = None,
    db: Db = None,
    json: Json = False,
) -> None:
    """Follow a live source into Kafka until Ctrl-C. The next run carries on from there."""
    from ...config import load_settings
    from ...streams.sink import wait_out
    from ...streams.sources import open_source
    from ..scaled.sending import open_producer, saved_cursor, send

    settings = load_settings(db=db, metrics_port=metrics_port)
    started = report_at = time.monotonic()

    def report(batch: "Batch", *, final: bool) -> None:
        nonlocal report_at
        if (now := time.monotonic()) >= report_at and producer.totals.total():
            log.info("%s: %d read, %d sent", source, producer.totals.total(), producer.totals["sent"])
            report_at = now + _REPORT_EVERY_S

    start_log()
    producer = open_producer(settings, hooks=[report])
    cursor = wait_out(partial(saved_cursor, settings, source), producer.stop)
    events = open_source(source, settings, cursor, producer.stop, since=since)
    serve_metrics(settings, COLLECTOR_METRICS_PORT)
    wait_out(producer.publisher.connect, producer.stop)
    send(producer, events, live=True)
    print_sent(producer.totals, time.monotonic() - started, json=json)
