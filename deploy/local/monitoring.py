"""Prometheus and Alertmanager, with the files in deploy/prometheus/ and loopback addresses."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import httpx
import yaml

from .programs import ALERTMANAGER, PROMETHEUS, find
from .server import Server

FILES = Path(__file__).parents[1] / "prometheus"


class _WebServer(Server):
    @property
    def url(self) -> str:
        return f"http://{self.address}"

    def answers(self) -> bool:
        try:
            return httpx.get(f"{self.url}/-/ready", trust_env=False).is_success
        except httpx.TransportError:
            return False

    def _common_flags(self, config: dict[str, Any]) -> list[str]:
        path = self.folder / f"{self.name}.yml"
        path.write_text(yaml.safe_dump(config))
        return [
            f"--config.file={path}",
            f"--web.listen-address={self.address}",
            f"--web.external-url={self.url}",
        ]


class Alertmanager(_WebServer):
    """`webhook`, if given, is called by every receiver in place of its own.

    `timing` replaces `group_wait` and the like in every route.
    """

    name = "alertmanager"

    def __init__(
        self,
        folder: Path,
        port: int | None = None,
        webhook: str | None = None,
        timing: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(folder, port)
        self._webhook = webhook
        self._timing = timing or {}

    def launch(self) -> None:
        config = yaml.safe_load((FILES / "alertmanager.yml").read_text())
        if self._webhook:
            for receiver in config["receivers"]:
                receiver["webhook_configs"] = [{"url": self._webhook, "send_resolved": False}]
        routes = [config["route"]]
        for route in routes:
            route.update(self._timing)
            routes += route.get("routes", [])
        flags = [f"--storage.path={self.folder / 'data'}", "--cluster.listen-address="]
        self.spawn([find(ALERTMANAGER), *self._common_flags(config), *flags])


class Prometheus(_WebServer):
    """`targets` names the jobs to scrape, each with its `host:port` addresses.

    `interval`, such as `1s`, replaces the intervals of scrapes and rules.
    """

    name = "prometheus"

    def __init__(
        self,
        folder: Path,
        port: int | None = None,
        targets: Mapping[str, Sequence[str]] | None = None,
        alertmanager: Alertmanager | None = None,
        interval: str | None = None,
    ) -> None:
        super().__init__(folder, port)
        self._targets = targets or {}
        self._alertmanager = alertmanager
        self._interval = interval

    def query(self, expression: str) -> list[dict[str, Any]]:
        """The series of an instant query. Raises httpx.HTTPStatusError for a bad one."""
        response = httpx.post(f"{self.url}/api/v1/query", data={"query": expression}, trust_env=False)
        series: list[dict[str, Any]] = response.raise_for_status().json()["data"]["result"]
        return series

    def launch(self) -> None:
        config = yaml.safe_load((FILES / "prometheus.yml").read_text())
        config["rule_files"] = [str(FILES / Path(name).name) for name in config["rule_files"]]
        config["scrape_configs"] = [
            {"job_name": job, "static_configs": [{"targets": list(addresses)}]}
            for job, addresses in self._targets.items()
        ]
        receivers = [self._alertmanager.address] if self._alertmanager else []
        config["alerting"] = {"alertmanagers": [{"static_configs": [{"targets": receivers}]}]}
        if self._interval:
            names = ("scrape_interval", "scrape_timeout", "evaluation_interval")
            config.setdefault("global", {}).update(dict.fromkeys(names, self._interval))
        storage = f"--storage.tsdb.path={self.folder / 'data'}"
        self.spawn([find(PROMETHEUS), *self._common_flags(config), storage])
