"""Throwaway servers on loopback. PostgreSQL and Kafka are started once for a test session."""

import os
import signal
import subprocess
import time
import uuid
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

import pytest

from deploy.local import Alertmanager, Kafka, Missing, Postgres, Prometheus, free_port
from deploy.local.programs import JAVA, find

PATIENCE_S = 240


def missing(what):
    """Skip for want of a program, except in CI, where a skip would hide a gap."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")


@contextmanager
def installed():
    try:
        yield
    except Missing as error:
        missing(f"a program: {error}")


@contextmanager
def running(server):
    with installed(), server:
        yield server


def eventually(check, patience_s=PATIENCE_S, every_s=0.2):
    """Poll until `check` gives something true, and return that. The wait suits a very busy machine."""
    deadline = time.monotonic() + patience_s
    while not (result := check()):
        assert time.monotonic() < deadline, f"still {result!r} after {patience_s} s"
        time.sleep(every_s)
    return result


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    with running(Postgres(tmp_path_factory.mktemp("postgres"))) as server:
        yield server


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    """Apache Kafka. `broker.secure` describes its second listener, which demands TLS and a password."""
    folder = tmp_path_factory.mktemp("kafka")
    secure = SimpleNamespace(
        address=f"127.0.0.1:{free_port()}", user="ada", password=uuid.uuid4().hex, ca_file=folder / "ca.pem"
    )
    with installed():
        keytool = [
            find(JAVA).with_name("keytool"),
            "-keystore",
            folder / "keys",
            "-storepass",
            secure.password,
        ]
    identity = ["-keyalg", "EC", "-dname", "CN=broker", "-ext", "SAN=ip:127.0.0.1"]
    for step in (["-genkeypair", *identity], ["-exportcert", "-rfc", "-file", secure.ca_file]):
        subprocess.run([*keytool, *step], check=True, capture_output=True)
    properties = {
        "listeners": f"SASL_SSL://{secure.address}",
        "ssl.keystore.location": folder / "keys",
        "ssl.keystore.password": secure.password,
        "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-512",
        "listener.name.sasl_ssl.plain.sasl.jaas.config": (
            "org.apache.kafka.common.security.plain.PlainLoginModule required"
            f' user_{secure.user}="{secure.password}";'
        ),
        "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": (
            "org.apache.kafka.common.security.scram.ScramLoginModule required;"
        ),
    }
    with running(Kafka(folder, properties=properties)) as server:
        server.secure = secure
        yield server
        server.stop(signal.SIGKILL)


@pytest.fixture
def kafka(broker, monkeypatch):
    """The broker, with settings that give this test and its processes topics of their own."""
    monkeypatch.setenv("SIDESTREAM_KAFKA", broker.address)
    monkeypatch.setenv("SIDESTREAM_KAFKA_PREFIX", f"test-{uuid.uuid4().hex[:8]}")
    monkeypatch.setenv("SIDESTREAM_KAFKA_PARTITIONS", "2")
    return broker


@pytest.fixture
def monitoring(tmp_path):
    """Start Prometheus and Alertmanager with the shipped files, on free ports and a one-second cycle.

    `prometheus, alertmanager = monitoring({"worker": ["127.0.0.1:9464"]}, webhook=url)`
    """
    with ExitStack() as servers:

        def start(targets, webhook=None):
            timing = {"group_wait": "1s", "group_interval": "1s"}
            alertmanager = Alertmanager(tmp_path / "alertmanager", webhook=webhook, timing=timing)
            prometheus = Prometheus(tmp_path / "prometheus", None, targets, alertmanager, interval="1s")
            servers.enter_context(running(alertmanager))
            return servers.enter_context(running(prometheus)), alertmanager

        yield start


@pytest.fixture
def postgres_url(postgres):
    """A new database, without tables."""
    name = f"test_{uuid.uuid4().hex}"
    postgres.execute(f"CREATE DATABASE {name}")
    yield postgres.url(name)
    postgres.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def empty_db_url(request, tmp_path):
    """A database of each kind, without tables."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'test.db'}"
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def db_url(empty_db_url):
    """A database of each kind, with the tables and no rows."""
    from sidestream.config import Settings
    from sidestream.services.store import Store, migrations

    with Store(Settings(db=empty_db_url)) as store, store.write() as connection:
        migrations.upgrade(connection)
    return empty_db_url


@pytest.fixture
def store(db_url):
    """An open database of each kind."""
    from sidestream.config import Settings
    from sidestream.services.store import open_store

    with open_store(Settings(db=db_url)) as opened:
        yield opened


@pytest.fixture
def workers(kafka, tmp_path):
    """Starts `sidestream worker` processes, and ends them with the test."""
    from tests.workers import Workers

    with closing(Workers(tmp_path)) as started:
        yield started
