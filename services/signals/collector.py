"""Open alerts as Prometheus metrics, read from the database at each scrape."""

from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import REGISTRY, Collector

from ...config import UserError
from ...streams.metrics import ALERT_EVIDENCE, ALERTS_READABLE, OPEN_ALERTS, UNDELIVERED, Scraped
from ..notifications.deliveries import read_failures
from ..store import Store
from ..store.tables import alerts
from .alerts import KINDS, MAY_NOTIFY, count_open, read_alerts

MOST_ALERTS_OF_A_KIND = 100


class AlertCollector(Collector):
    """Register it in any process that has the database. The rules merge the copies of several."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @contextmanager
    def registered(self) -> Iterator[None]:
        REGISTRY.register(self)
        try:
            yield
        finally:
            REGISTRY.unregister(self)

    def describe(self) -> Iterator[GaugeMetricFamily]:
        return map(_family, (ALERTS_READABLE, OPEN_ALERTS, ALERT_EVIDENCE, UNDELIVERED))

    def collect(self) -> Iterator[GaugeMetricFamily]:
        readable, totals, newest, undelivered = self.describe()
        try:
            with self._store.read() as connection:
                counts = count_open(connection)
                undelivered.add_metric([], sum(failure.waiting for failure in read_failures(connection)))
                # Each kind has its own cap, so that many serious reports cannot crowd out a spike.
                found = [
                    alert
                    for kind in KINDS
                    for alert in read_alerts(
                        connection, MAY_NOTIFY, alerts.c.kind == kind, limit=MOST_ALERTS_OF_A_KIND
                    )
                ]
        except UserError:  # an outage must not take the process's other metrics with it
            readable.add_metric([], 0)
            yield readable
            return
        readable.add_metric([], 1)
        for kind, count in counts.items():
            totals.add_metric([kind], count)
        for alert in found:
            assert alert.last_at is not None
            labels = [
                alert.kind,
                alert.drug or "all drugs",
                alert.concept or "Uncoded reaction",
                f"{alert.id}-{alert.episode}",
                alert.link(self._store.settings.public_url),
            ]
            newest.add_metric(labels, alert.last_at.timestamp())
        yield from (readable, totals, newest, undelivered)


def _family(metric: Scraped) -> GaugeMetricFamily:
    return GaugeMetricFamily(metric.name, metric.description, labels=metric.labels)
