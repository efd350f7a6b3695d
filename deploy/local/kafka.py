"""One Apache Kafka node in KRaft mode, run from Apache's jars."""

import base64
import os
import socket
import struct
from collections.abc import Mapping
from pathlib import Path

from .programs import JAVA, find, kafka_jars
from .server import HOST, Server, free_port

_QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
# Metadata, version 1, for no topic. The answer lists the broker only once it may serve clients.
_METADATA_REQUEST = struct.pack(">ihhihi", 14, 3, 1, 0, -1, 0)


class Kafka(Server):
    """`properties` are laid over the broker's own; a `listeners` among them is added to the plain one."""

    name = "kafka"

    def __init__(
        self,
        folder: Path,
        port: int | None = None,
        controller_port: int | None = None,
        properties: Mapping[str, object] | None = None,
    ) -> None:
        super().__init__(folder, port)
        self._controller_port = controller_port or free_port()
        self._properties = dict(properties or {})

    def ports(self) -> dict[str, int]:
        return {**super().ports(), "KAFKA_CONTROLLER_PORT": self._controller_port}

    def answers(self) -> bool:
        try:
            with socket.create_connection((HOST, self.port), timeout=5) as connection:
                connection.sendall(_METADATA_REQUEST)
                return HOST.encode() in connection.recv(4096)
        except OSError:
            return False

    def launch(self) -> None:
        java: list[str | Path] = [find(JAVA), *_QUICK_START, "-Xmx512m", "-cp", kafka_jars() / "*"]
        java += [
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-Dorg.slf4j.simpleLogger.showDateTime=true",
            "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ss",
        ]
        config = self.folder / "server.properties"
        config.write_text("".join(f"{name}={_escape(value)}\n" for name, value in self._config().items()))
        if not (self.folder / "data/meta.properties").exists():
            cluster = base64.urlsafe_b64encode(os.urandom(16)).decode().rstrip("=")
            self.prepare(
                [*java, "kafka.tools.StorageTool", "format", f"--cluster-id={cluster}", "-c", config]
            )
        self.spawn([*java, "kafka.Kafka", config])

    def _config(self) -> dict[str, object]:
        extra = dict(self._properties)
        controller = f"{HOST}:{self._controller_port}"
        listeners = ",".join(filter(None, [f"PLAINTEXT://{self.address}", str(extra.pop("listeners", ""))]))
        return {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@{controller}",
            "controller.listener.names": "CONTROLLER",
            "listeners": f"{listeners},CONTROLLER://{controller}",
            "advertised.listeners": listeners,
            "listener.security.protocol.map": "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL",
            "log.dirs": self.folder / "data",
            "log.retention.check.interval.ms": 60_000,
            "log.cleaner.dedupe.buffer.size": 8 * 2**20,
            "auto.create.topics.enable": "false",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "group.initial.rebalance.delay.ms": 0,
            **extra,
        }


def _escape(value: object) -> str:
    """Java reads a properties file as Latin-1, and a path may hold any character."""
    units = str(value).encode("utf-16-be")
    codes = struct.unpack(f">{len(units) // 2}H", units)
    return "".join(
        chr(code) if 32 <= code < 127 and chr(code) != "\\" else f"\\u{code:04x}" for code in codes
    )
