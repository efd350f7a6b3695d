"""A container's health, from its own metrics: python healthcheck.py PORT

A live process proves nothing. A worker is healthy while it has no lag or finishes batches, and a
collector while its source shows signs of life.
"""

import sys
import time
from urllib.request import ProxyHandler, build_opener

from prometheus_client.parser import text_string_to_metric_families

PATIENCE_S = 300


def problem(metrics: str, now: float) -> str | None:
    highest = {
        family.name: max(sample.value for sample in family.samples)
        for family in text_string_to_metric_families(metrics)
        if family.samples
    }
    lag = highest.get("sidestream_kafka_lag_messages")
    if lag is None:
        heard_at = highest.get("sidestream_source_last_event_timestamp_seconds", 0)
        return "nothing has come from Kafka or a source" if now - heard_at > PATIENCE_S else None
    if lag and now - highest["sidestream_last_batch_timestamp_seconds"] > PATIENCE_S:
        return f"{lag:.0f} messages wait, and no batch has finished in {PATIENCE_S} s"
    return None


if __name__ == "__main__":
    with build_opener(ProxyHandler({})).open(
        f"http://127.0.0.1:{int(sys.argv[1])}/metrics", timeout=5
    ) as page:
        sys.exit(problem(page.read().decode(), time.time()))
