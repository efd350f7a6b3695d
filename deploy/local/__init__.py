"""Kafka, PostgreSQL, Prometheus and Alertmanager on loopback, without Docker: for `make up` and the tests."""

from .kafka import Kafka
from .monitoring import Alertmanager, Prometheus
from .postgres import Postgres
from .programs import Missing
from .server import Server, free_port

__all__ = ["Alertmanager", "Kafka", "Missing", "Postgres", "Prometheus", "Server", "free_port"]
