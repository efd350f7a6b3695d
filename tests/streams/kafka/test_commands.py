"""The commands that talk to Kafka, against the real broker."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from kafka.admin import ConfigResource, ScramMechanism, UserScramCredentialUpsertion
from websockets.sync.server import serve

from sidestream.config import UserError, load_settings
from sidestream.services.store import tables
from sidestream.streams.events import Position
from sidestream.streams.kafka import connection
from sidestream.streams.kafka.admin import ensure_topics, read_backlogs, read_spans
from sidestream.streams.kafka.publisher import Publisher
from sidestream.streams.kafka.topics import topic_names
from sidestream.streams.messages import Batch, DeadLetter
from tests.fakes import NOON, ingest, post, rows
from tests.servers import eventually, free_port
from tests.workers import ordinary_posts, send

HEALTHCHECK = Path(__file__).parents[3] / "deploy/healthcheck.py"


@pytest.fixture
def archive(tmp_path):
    lines = ['{"id": 1, "text": "Zoloft gave me a headache"}', '{"id": 2, "text": "hello"}', '{"id": 3']
    (tmp_path / "posts.jsonl").write_text("\n".join(lines) + "\n")
    return "posts.jsonl"


def test_replay_status_and_retrying_dead_letters(database, workers, cli, archive):
    (totals,) = cli("replay", archive, "--kafka", "--json").records
    assert [totals[name] for name in ("read", "sent", "filtered", "dead_lettered")] == [3, 1, 1, 1]
    waiting = cli("status", "--json").records[0]["kafka"]
    assert waiting["lag"] == 2
    assert waiting["problems"] == [f"no worker is reading {topic_names(load_settings())[0]}"]

    ingest(database, post(4, "Zoloft is POISON"))  # which only the stand-in models fail on
    assert cli("dead-letters", "retry", "--kafka", "--json").records == [{"retried": 1}]
    port = free_port()
    workers.start("--metrics-port", port)
    workers.drain()
    assert sorted(rows(database, tables.posts, "post_id")) == [("1",), ("4",)]
    assert [letter["line"] for letter in cli("dead-letters", "--json").records] == [3]
    (status,) = cli("status", "--json").records
    assert (status["kafka"]["lag"], status["dead_letters"]) == (0, 1)
    assert status["last_batch_at"] and status["schema"] and status["versions"]["spans"]
    assert "message schema 1" in cli("status").out
    workers.until(lambda: subprocess.run([sys.executable, HEALTHCHECK, str(port)]).returncode == 0)
    workers.until(lambda: rows(database, tables.daily_volumes))  # it runs detection


def test_retention_is_a_setting_and_half_of_it_is_a_warning(database, kafka):
    def retention_ms():
        with connection.admin_client(settings) as admin:
            configs = admin.describe_configs([ConfigResource("TOPIC", topic)])["topic"][topic]
        return int(configs["retention.ms"]["value"])

    settings = load_settings()
    topic = topic_names(settings)[0]
    send(ordinary_posts(range(3)))
    assert retention_ms() == 3 * 86_400_000
    assert read_backlogs(settings)[0].at_risk == 0
    ensure_topics(load_settings(kafka_retention_days=1))
    eventually(lambda: retention_ms() == 86_400_000)
    ensure_topics(settings)  # a process without the setting leaves it alone
    assert retention_ms() == 86_400_000

    backlog = read_backlogs(settings, clock=lambda: time.time() + 13 * 3600)[0]
    assert f"3 unread messages in {topic} are past half of its retention" in backlog.problems()


def test_a_cursor_is_not_sent_when_its_posts_were_refused(kafka):
    settings = load_settings()
    topic = topic_names(settings)[0]
    ensure_topics(settings)
    with connection.admin_client(settings) as admin:
        admin.alter_configs([ConfigResource("TOPIC", topic, {"max.message.bytes": "300"})])
    letter = DeadLetter(id="1", origin="x", reason="bad", raw=" ".join(map(str, range(5000))))

    def is_refused():
        before = read_spans(settings, topic)
        try:
            publisher.publish(
                Batch(dead_letters=[letter], positions=[Position(source="x", at=NOON, cursor="9")])
            )
        except UserError as error:
            assert "MessageSizeTooLarge" in str(error)
            assert read_spans(settings, topic) == before
            return True
        return False  # the broker has yet to learn the limit

    with Publisher(settings, topic) as publisher:
        eventually(is_refused)


@pytest.mark.parametrize("mechanism", ["PLAIN", "SCRAM-SHA-512"])
def test_both_clients_use_tls_and_sasl(mechanism, database, kafka, workers, monkeypatch):
    secure = kafka.secure
    with connection.admin_client(load_settings()) as admin:
        user = UserScramCredentialUpsertion(secure.user, ScramMechanism.SCRAM_SHA_512, secure.password)
        assert admin.alter_user_scram_credentials([user]) == {secure.user: None}
    monkeypatch.setenv("SIDESTREAM_KAFKA", secure.address)
    for name in ("ca_file", "user", "password"):
        monkeypatch.setenv(f"SIDESTREAM_KAFKA_{name.upper()}", str(getattr(secure, name)))
    monkeypatch.setenv("SIDESTREAM_KAFKA_SASL", mechanism)
    worker = workers.start()
    send(ordinary_posts(range(3)))
    workers.drain()
    assert len(rows(database, tables.posts)) == 3
    assert not worker.said(secure.password)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"PASSWORD": "wrong-secret"}, "kafka_user and kafka_password|SaslAuthenticationFailed"),
        ({"CA_FILE": "", "TLS": "true"}, "is not trusted"),
        ({"CA_FILE": "absent.pem"}, "cannot use absent.pem"),
        ({"PASSWORD": ""}, "set both"),
    ],
)
def test_bad_credentials_are_named(changes, cause, database, kafka, cli, archive, monkeypatch):
    secure = kafka.secure
    monkeypatch.setattr(connection, "CONNECT_TIMEOUT_S", 3)
    monkeypatch.setenv("SIDESTREAM_KAFKA", secure.address)
    for name, value in {
        "CA_FILE": secure.ca_file,
        "USER": secure.user,
        "PASSWORD": secure.password,
        **changes,
    }.items():
        monkeypatch.setenv(f"SIDESTREAM_KAFKA_{name}", str(value))
    # On a busy machine, a handshake can outlast the short timeout.
    result = eventually(
        lambda: re.search(cause, (found := cli("replay", archive, "--kafka")).err) and found, 60
    )
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert "wrong-secret" not in result.err


def test_what_is_unreachable_or_unset_is_named(cli, archive, monkeypatch):
    def refusal(*arguments):
        result = cli(*arguments)
        assert (result.code, result.err.count("\n")) == (2, 1)
        return result.err

    assert "set SIDESTREAM_KAFKA" in refusal("replay", archive, "--kafka")
    assert "set SIDESTREAM_KAFKA" in refusal("worker")
    assert "there is no stage 'spam'" in refusal("worker", "--stage", "spam")
    monkeypatch.setenv("SIDESTREAM_KAFKA", "ada:secret@broker")
    assert "secret" not in refusal("worker")
    nobody = f"127.0.0.1:{free_port()}"
    monkeypatch.setenv("SIDESTREAM_KAFKA", nobody)
    assert "set SIDESTREAM_DB" in refusal("replay", archive, "--kafka")
    assert f"cannot reach Kafka at {nobody}" in refusal(
        "replay", archive, "--kafka", "--db", "sqlite:///a.db"
    )
    assert f"cannot reach Kafka at {nobody}" in refusal("status", "--db", "sqlite:///a.db")
    both = refusal("status", "--db", f"postgresql://ada:secret@{nobody}/db")
    assert "cannot use postgresql://" in both and "cannot reach Kafka" in both and "secret" not in both


def test_status_does_not_print_a_password_in_the_brokers(store, cli, monkeypatch):
    monkeypatch.setenv("SIDESTREAM_KAFKA", "ada:secret@127.0.0.1")
    result = cli("status", "--json", "--db", store.settings.db)
    assert (result.code, result.records[0]["kafka"]["brokers"]) == (2, None)
    assert "secret" not in result.out + result.err


def test_a_sink_never_falls_back_to_the_default_database():
    command = [sys.executable, "-m", "sidestream.services.cli", "worker", "--metrics-port", "0"]
    variables = os.environ | {"SIDESTREAM_KAFKA": f"127.0.0.1:{free_port()}"}
    done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "set SIDESTREAM_DB" in done.stderr
    assert not Path("sidestream.db").exists()


def test_restoring_and_rewinding_recovers_what_came_after_the_backup(database, workers, cli, postgres):
    assert cli("backup", "saved").code == 0
    worker = workers.start()
    send(ordinary_posts(range(6)))
    workers.drain()
    assert cli("forget", "--post", "2", "--yes").code == 0
    assert cli("backup", "saved", "--erasures-only").code == 0
    expected = rows(database, tables.posts)
    assert "stop its workers first" in cli("restore", "saved", "--rewind").err
    worker.stop()
    workers.until_in_group(0)

    name = database.engine.url.database
    postgres.execute(f"DROP DATABASE {name} WITH (FORCE)")
    postgres.execute(f"CREATE DATABASE {name}")
    assert cli("restore", "saved", "--rewind", "--json").records[0]["rewound"] == 6
    workers.start()
    workers.drain()
    assert rows(database, tables.posts) == expected
    assert len(expected) == 5


def test_collect_sends_posts_deletions_and_gaps_and_resumes(database, workers, monkeypatch):
    now_us = int(time.time() * 1e6)
    cursors, done = [], threading.Event()

    def event(rkey, text=None):
        commit = {
            "operation": "create" if text else "delete",
            "collection": "app.bsky.feed.post",
            "rkey": rkey,
        }
        if text:
            commit["record"] = {"text": text, "createdAt": datetime.now(UTC).isoformat()}
        return json.dumps({"did": "did:plc:ada", "time_us": now_us, "kind": "commit", "commit": commit})

    def jetstream(socket):
        cursors.append(parse_qs(urlsplit(socket.request.path).query).get("cursor"))
        if len(cursors) == 1:  # this connection drops, which is a gap
            for message in (event("a", "Zoloft gave me a headache"), event("b", "Zoloft again"), event("b")):
                socket.send(message)
        else:
            done.wait()

    def collect_until(check):
        command = [sys.executable, "-m", "sidestream.services.cli", "collect", "bluesky", "--json"]
        with subprocess.Popen([*command, "--metrics-port", "0"], stdout=subprocess.PIPE) as collector:
            try:
                workers.until(lambda: collector.poll() is not None or check())
            finally:
                collector.terminate()
            assert collector.wait(120) == 0
            return json.load(collector.stdout)

    with serve(jetstream, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("SIDESTREAM_BLUESKY_URL", f"ws://127.0.0.1:{server.socket.getsockname()[1]}")
        workers.start()
        try:
            assert collect_until(lambda: rows(database, tables.gaps))["sent"] == 3
            workers.drain()
            before = len(cursors)
            collect_until(lambda: len(cursors) > before)
        finally:
            done.set()
    assert rows(database, tables.posts, "text") == [("Zoloft gave me a headache",)]
    assert cursors[0] is None
    assert now_us - 10**7 < int(cursors[-1][0]) <= now_us


def test_a_worker_that_faust_gives_up_on_starts_itself_again():
    script = """
from pathlib import Path
from sidestream.services.cli import main
from sidestream.services.scaled import working
from sidestream.streams.kafka.consumer import Disconnected

def run_worker(*_):
    if not Path("ran").exists():
        Path("ran").touch()
        raise Disconnected("cut off")
    print("second life")

working.run_worker = run_worker
main()
"""
    command = [sys.executable, "-c", script, "worker", "--metrics-port", str(free_port())]
    variables = os.environ | {"SIDESTREAM_KAFKA": f"127.0.0.1:{free_port()}"}
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "second life\n")
    assert "cut off; starting again" in done.stderr
