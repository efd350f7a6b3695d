"""The four servers together, with their data in one folder."""

import json
import os
import secrets
import shlex
import sys
from contextlib import ExitStack
from pathlib import Path

from sidestream.config import Settings, UserError, load_settings
from sidestream.config.files import write_whole
from sidestream.services.cli._service import COLLECTOR_METRICS_PORT, WORKER_METRICS_PORT
from sidestream.services.store import Store, migrations
from sidestream.services.store.database import key_path
from sidestream.streams.identity import load_keys
from sidestream.streams.kafka.admin import ensure_topics

from .kafka import Kafka
from .monitoring import Alertmanager, Prometheus
from .postgres import Postgres
from .programs import Missing
from .server import HOST, Server

DATABASE = "sidestream"
PORTS = {
    "KAFKA_PORT": 9092,
    "KAFKA_CONTROLLER_PORT": 9192,
    # Installing Debian's packages starts their servers on the usual ports, so these three differ.
    "POSTGRES_PORT": 15432,
    "PROMETHEUS_PORT": 19090,
    "ALERTMANAGER_PORT": 19093,
}


class Stack:
    """A port comes from its variable, then from the last `up`, then from PORTS."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def up(self) -> None:
        """Start what is not running. If that fails, stop what this call started."""
        settings = load_settings()
        self._folder.mkdir(exist_ok=True)
        self._folder.chmod(0o700)
        ports = self._ports()
        postgres = Postgres(self._folder / "postgres", ports["POSTGRES_PORT"], self._password())
        kafka = Kafka(self._folder / "kafka", ports["KAFKA_PORT"], ports["KAFKA_CONTROLLER_PORT"])
        webhook = os.environ.get("ALERT_WEBHOOK_URL")
        alertmanager = Alertmanager(self._folder / "alertmanager", ports["ALERTMANAGER_PORT"], webhook)
        targets = {
            "worker": [f"{HOST}:{WORKER_METRICS_PORT}"],
            "collector": [f"{HOST}:{COLLECTOR_METRICS_PORT}"],
        }
        prometheus = Prometheus(self._folder / "prometheus", ports["PROMETHEUS_PORT"], targets, alertmanager)
        servers = [postgres, kafka, alertmanager, prometheus]
        self._claim(ports, servers)

        with ExitStack() as undo:
            for server in servers:
                if not server.process():
                    undo.callback(server.stop)
                try:
                    server.start()
                except Missing as error:
                    if server in (postgres, kafka):
                        raise
                    print(f"Going on without {server.name}: {error}", file=sys.stderr)
                else:
                    print(f"{server.name:<13} {server.address}", flush=True)
            self._provision(settings, postgres, kafka)
            undo.pop_all()
        print(f"\nTo use them in this shell: set -a; . {self._folder / 'env'}; set +a")

    def down(self) -> None:
        stopped = False
        for kind in (Prometheus, Alertmanager, Kafka, Postgres):
            if kind(self._folder / kind.name).stop():
                print(f"Stopped {kind.name}.")
                stopped = True
        if not stopped:
            print("Nothing was running.")

    def _provision(self, settings: Settings, postgres: Postgres, kafka: Kafka) -> None:
        if not postgres.execute(f"SELECT 1 FROM pg_database WHERE datname = '{DATABASE}'"):
            postgres.execute(f"CREATE DATABASE {DATABASE}")
        values = {"kafka": kafka.address, "db": postgres.url(DATABASE)}
        settings = settings.model_copy(update=values)
        values["key_file"] = str(key_path(settings).resolve())
        with Store(settings) as store, store.write() as connection:
            migrations.upgrade(connection)
        load_keys(key_path(settings))
        ensure_topics(settings)
        lines = [f"SIDESTREAM_{name.upper()}={shlex.quote(value)}\n" for name, value in values.items()]
        write_whole(self._folder / "env", "".join(lines).encode())

    def _password(self) -> str:
        path = self._folder / "postgres-password"
        if not path.exists():
            write_whole(path, secrets.token_hex(16).encode())
        return path.read_text().strip()

    def _last_ports(self) -> dict[str, int]:
        path = self._folder / "ports.json"
        return PORTS | (json.loads(path.read_text()) if path.exists() else {})

    def _ports(self) -> dict[str, int]:
        ports = self._last_ports()
        for variable in PORTS:
            if given := os.environ.get(variable):
                if not (given.isdecimal() and 0 < int(given) < 2**16):
                    raise UserError(f"{variable} must be a number from 1 to 65535, not {given!r}")
                ports[variable] = int(given)
        if len(set(ports.values())) < len(ports):
            raise UserError(f"two servers have the same port: {ports}")
        return ports

    def _claim(self, ports: dict[str, int], servers: list[Server]) -> None:
        """Check every port before anything starts, and remember them."""
        last = self._last_ports()
        for server in servers:
            if not server.process():
                server.check_ports()
            elif any(last[variable] != port for variable, port in server.ports().items()):
                raise UserError(f"{server.name} is running on another port; run `make down` first")
        write_whole(self._folder / "ports.json", json.dumps(ports).encode())
