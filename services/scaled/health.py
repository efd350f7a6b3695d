"""What `status` says of Kafka."""

from typing import Any

from msgspec.structs import asdict

from ...config import Settings, UserError
from ...streams.kafka.admin import read_backlogs
from ...streams.kafka.connection import brokers
from ...streams.kafka.wire import SCHEMA


def read_kafka(settings: Settings) -> dict[str, Any]:
    """A broker that cannot be used is one of the `problems`, and leaves the lag unknown."""
    report: dict[str, Any] = {
        "brokers": None,
        "reachable": False,
        "schema": SCHEMA,
        "lag": None,
        "topics": [],
    }
    try:
        report["brokers"] = ",".join(brokers(settings))  # a malformed setting may hold a password
        backlogs = read_backlogs(settings)
    except UserError as error:
        return {**report, "problems": [str(error)]}
    return {
        **report,
        "reachable": True,
        "lag": sum(backlog.lag for backlog in backlogs),
        "topics": list(map(asdict, backlogs)),
        "problems": [problem for backlog in backlogs for problem in backlog.problems()],
    }
