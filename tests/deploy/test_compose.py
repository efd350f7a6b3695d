"""What can be checked of the containers without a Docker engine."""

import re
from pathlib import Path

import pytest
import yaml

from deploy.healthcheck import PATIENCE_S, problem

DEPLOY = Path(__file__).parents[2] / "deploy"
SERVICES = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]


@pytest.mark.parametrize("name", SERVICES)
def test_a_service_is_pinned_watched_and_private(name, cli):
    service = SERVICES[name]
    if "build" in service:
        assert cli(*service["command"], "--help").code == 0
    else:
        assert re.search(r":v?\d+\.\d+", service["image"])
    assert service["restart"] == "no" or service["healthcheck"]["test"]
    assert all(port.startswith("127.0.0.1:") for port in service.get("ports", []))
    for variable, value in service.get("environment", {}).items():
        assert "PASSWORD" not in variable or re.fullmatch(r"\$\{\w+:\?.*\}", value)
    for volume in service.get("volumes", []):
        assert not volume.startswith(".") or (DEPLOY / volume.partition(":")[0]).exists()


def test_grafana_gets_every_variable_that_its_files_read():
    files = "".join(path.read_text() for path in DEPLOY.glob("grafana/provisioning/*/*.yml"))
    assert set(re.findall(r"\$\{?([A-Z_]{2,})", files)) <= set(SERVICES["grafana"]["environment"])


@pytest.mark.parametrize(
    ("metrics", "healthy"),
    [
        ({"kafka_lag_messages": 0, "last_batch_timestamp_seconds": 0}, True),
        ({"kafka_lag_messages": 9, "last_batch_timestamp_seconds": 999}, True),
        ({"kafka_lag_messages": 9, "last_batch_timestamp_seconds": 1}, False),
        ({"source_last_event_timestamp_seconds": 999}, True),
        ({"source_last_event_timestamp_seconds": 1}, False),
        ({}, False),
    ],
)
def test_health_means_progress(metrics, healthy):
    page = "".join(f"sidestream_{name} {value}\n" for name, value in metrics.items())
    assert (problem(page, now=2 * PATIENCE_S + 400) is None) == healthy
