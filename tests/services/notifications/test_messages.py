"""E-mail against a real SMTP server, and Slack and Teams against loopback stand-ins."""

import json
import socket
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from pathlib import Path

import pytest
from aiosmtpd.controller import Controller
from apprise.plugins.slack import NotifySlack
from prometheus_client import REGISTRY

from deploy.local import free_port
from sidestream.config import Settings, UserError
from sidestream.services.notifications.deliveries import read_failures
from sidestream.services.notifications.notifier import Notifier, load_routes
from sidestream.services.signals.job import detect
from sidestream.services.store import StoreSink, open_store
from sidestream.services.store.erasure import erase
from sidestream.services.store.health import read_sources
from sidestream.streams import metrics
from sidestream.streams.events import Gap, Position
from sidestream.streams.messages import Batch
from tests.fakes import NOON, ingest, post
from tests.services.signals.scenes import Scene, listening
from tests.streams.sources.services import http_service

MINUTE = timedelta(minutes=1)
SEIZURE = "Zoloft gave me a seizure at my sister's wedding"


class Mailbox:
    def __init__(self):
        self.messages, self.refusing, self.port = [], False, free_port()

    async def handle_DATA(self, server, session, envelope):
        if self.refusing:
            return "451 Try again later"
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def url(self, name):
        return f"mailto://127.0.0.1:{self.port}?from=monitor@example.org&to={name}@example.org"

    def texts(self, name="desk"):
        own = [message for message in self.messages if f"{name}@" in message["To"]]
        return [f"{message['Subject']}\n{message.get_body(['plain']).get_content()}" for message in own]


@pytest.fixture
def mailbox():
    box = Mailbox()
    server = Controller(box, hostname="127.0.0.1", port=box.port, server_hostname="localhost")
    server.start()
    yield box
    server.stop()


@pytest.fixture
def lite():
    with open_store(Settings()) as store:
        yield store


@pytest.fixture(autouse=True)
def quick_and_local(monkeypatch):
    monkeypatch.setattr("apprise.url.URLBase.throttle", lambda *_, **__: None)
    monkeypatch.setattr(socket, "getfqdn", lambda *_: "localhost")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(NotifySlack, "webhook_url", "http://127.0.0.1:1")


def tell(**recipients):
    tables = [
        "\n".join(
            [
                "[[recipient]]",
                *(f"{key} = {json.dumps(value)}" for key, value in {"name": name, **fields}.items()),
            ]
        )
        for name, fields in recipients.items()
    ]
    Path("recipients.toml").write_text("\n".join(tables))


def store_posts(store, *posts):
    ingest(store, *posts)
    detect(store)


def test_a_serious_post_is_one_message_with_a_link_and_none_of_its_words(store, mailbox):
    tell(desk={"url": mailbox.url("desk")})
    store_posts(store, post(1, f"{SEIZURE}, and a headache, so hospital"))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: Notifier(store).send_due(NOON), range(3)))
    store_posts(store, post(2, "Prozac put me in hospital"))
    for later in (1, 60 * 24 * 40):
        assert Notifier(store).send_due(NOON + later * MINUTE) == 0
    first, second = mailbox.texts()
    assert (
        "Convulsion" in first and "sertraline" in first and "wedding" not in first and "seizure" not in first
    )
    assert "http://127.0.0.1:8000/inbox/" in first
    assert "an event with fluoxetine (hospitalisation)" in second


def test_each_recipient_gets_its_products_and_kinds(lite, mailbox):
    tell(
        rises={"url": mailbox.url("rises"), "kinds": ["rises"]},
        zoloft={"url": mailbox.url("zoloft"), "drugs": ["Zoloft"]},
        ssris={"url": mailbox.url("ssris"), "drugs": ["SSRIs"], "kinds": ["serious"]},
    )
    scene = Scene(start=NOON - timedelta(41)).usual(range(41))
    scene.add(40, "sertraline", "Rash", people=8)
    scene.add(40, "fluoxetine", "Convulsion")
    scene.add(40, "metformin", "Convulsion")
    scene.add(30, "sertraline", "Convulsion")
    scene.play(lite)
    Notifier(lite).send_due(NOON)
    found = {
        name: [text.split("\n")[0] for text in mailbox.texts(name)] for name in ("rises", "zoloft", "ssris")
    }
    assert found["rises"] == found["zoloft"] and "Spike: Rash with sertraline" in found["rises"][0]
    assert found["ssris"] == ["sidestream: Serious post: Convulsion with fluoxetine (medically important)"]


def test_a_digest_is_one_message_a_day_of_what_is_still_so(lite, mailbox):
    tell(desk={"url": mailbox.url("desk"), "digest": "7:30"})
    for number, drug in enumerate(["Zoloft", "Prozac", "Ozempic"]):
        store_posts(lite, post(number, f"{drug} gave me a seizure", author=drug))
        Notifier(lite).send_due(NOON + number * MINUTE)
    erase(lite, authors=[lite.keys.author("bluesky", "Prozac")])
    morning = (NOON + timedelta(1)).replace(hour=7, minute=30)
    Notifier(lite).send_due(morning - MINUTE)
    assert mailbox.texts() == []
    for later in (0, 1, 24 * 60):
        Notifier(lite).send_due(morning + later * MINUTE)
    (digest,) = mailbox.texts()
    assert digest.startswith("sidestream: 2 serious posts") and "fluoxetine" not in digest


def test_a_weekly_import_is_news_for_those_who_ask(lite, mailbox):
    tell(desk={"url": mailbox.url("desk")}, weekly={"url": mailbox.url("weekly"), "within_days": 8})
    store_posts(lite, post(1, SEIZURE))
    for days in (6, 7):
        Notifier(lite).send_due(NOON + timedelta(days))
    assert (len(mailbox.texts("desk")), len(mailbox.texts("weekly"))) == (0, 1)


def test_a_failure_shows_and_is_retried_after_a_restart_for_that_recipient_alone(store, mailbox):
    with listening() as chat:
        tell(desk={"url": mailbox.url("desk")}, chat={"url": chat.url.replace("http", "json")})
        store_posts(store, post(1, SEIZURE))
        mailbox.refusing = True
        assert Notifier(store).send_due(NOON) == 1
        with store.read() as connection:
            (failure,) = read_failures(connection, NOON)
        assert (failure.recipient, failure.waiting, failure.given_up) == ("desk", 1, 0) and failure.error
        mailbox.refusing = False
        assert Notifier(store).send_due(NOON + timedelta(5)) == 0  # its post is no longer fresh
    assert len(mailbox.texts()) == len(chat.calls) == 1
    with store.read() as connection:
        assert read_failures(connection, NOON) == []


def test_slack_and_teams_get_it_and_a_name_cannot_ping_them(lite, monkeypatch):
    subject = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "key.pem"]
    subprocess.run(
        ["openssl", "req", "-x509", *key, *subject, "-out", "own.pem"], check=True, capture_output=True
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("own.pem", "key.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", "own.pem")
    with listening() as slack, listening(tls=tls) as teams:
        monkeypatch.setattr(NotifySlack, "webhook_url", slack.url)
        tell(
            slack={"url": "https://hooks.slack.com/services/T1JJ3T3L2/B1BRTD4JD/TIiajkdnlazkcOXrIdevi7"},
            teams={"url": f"workflows://127.0.0.1:{teams.server_port}/flow/signature"},
        )
        scene = Scene(start=NOON - timedelta(1))
        scene.add(0, "<!channel> [a](http://b.example) @here", "Convulsion")
        scene.play(lite)
        assert Notifier(lite).send_due(NOON) == 0
    for server in (slack, teams):
        ((_, body),) = server.calls
        text = json.dumps(body)
        assert "Convulsion" in text and "http://127.0.0.1:8000/inbox/" in text
        assert not any(markup in text for markup in ("!channel", "@here", "[a]", "b.example"))


def test_a_case_is_told_when_nearly_due_and_when_overdue(cli, lite, mailbox):
    tell(desk={"url": mailbox.url("desk"), "kinds": ["cases"]})
    store_posts(lite, post(1, SEIZURE))
    assert cli("cases", "open", "1").code == 0
    (case,) = cli("cases", "list", "--json").records
    due = datetime.fromisoformat(case["due"]).replace(tzinfo=UTC)
    for days in (-4, -3, -1, 0, 1, 2):
        Notifier(lite).send_due(due + timedelta(days))
    soon, late = mailbox.texts()
    assert f"is due on {case['due']}" in soon and "overdue" in late and f"/cases/{case['id']}" in late


@pytest.mark.parametrize(
    ("heard", "reason", "cause", "remedy"),
    [
        (None, "the connection failed", "never given a post: the connection failed", "keeps trying"),
        (None, "the instance has closed its live feeds", "live feeds", "whose live feeds are open"),
        (30, "connected, but no posts have come", "gone silent", "rules"),
        (30, None, "not running", "sidestream run mastodon"),
    ],
)
def test_a_silent_source_has_a_cause_and_a_remedy_everywhere(
    cli, lite, mailbox, heard, reason, cause, remedy
):
    tell(desk={"url": mailbox.url("desk"), "kinds": ["sources"]})
    now = datetime.now(UTC)
    batch = Batch(
        gaps=[Gap(source="mastodon", started_at=now - 30 * MINUTE, ended_at=now, reason=reason)]
        if reason
        else [],
        positions=[Position(source="mastodon", at=now - heard * MINUTE)] if heard else [],
    )
    StoreSink(lite, "test").write(batch)
    assert [cli("notify", "send").code for _ in range(2)] == [0, 0]
    (record,) = cli("status", "--json").records[0]["sources"]
    for text in (
        *mailbox.texts(),
        cli("status").out,
        cli("alerts").err,
        f"{record['cause']} {record['remedy']}",
    ):
        assert cause in text and remedy in text
    assert len(mailbox.texts()) == 1
    StoreSink(lite, "test").write(Batch(positions=[Position(source="mastodon", at=now)]))
    with lite.read() as connection:
        assert [(source.alive, source.cause) for source in read_sources(connection)] == [(True, None)]


@pytest.mark.parametrize(("status", "remedy"), [(401, "credentials"), (404, "address")])
def test_a_collector_that_gives_up_leaves_its_cause_until_it_is_retired(cli, monkeypatch, status, remedy):
    def silent():
        return cli("status", "--json").records[0]["sources"]

    with http_service(status, status, routes={"instance": lambda *_: (200, {})}) as server:
        monkeypatch.setenv("SIDESTREAM_MASTODON_URL", server.url)
        monkeypatch.setenv("SIDESTREAM_MASTODON_TOKEN", "secret")
        for _ in range(2):  # the second try brings it back from retirement
            assert cli("run", "mastodon", "--metrics-port", "0").code == 2
            (source,) = silent()
            assert f"HTTP {status}" in source["cause"] and "stopped" in source["cause"]
            assert remedy in source["remedy"] and "keeps trying" not in source["remedy"]
            assert "secret" not in str(source)
            assert "there is mastodon" in cli("retire", "bluesky").err
            assert cli("retire", "mastodon").code == 0 and silent() == []


def test_a_source_that_never_connects_has_the_series_that_fires_its_rule():
    for minutes in (1, 2):
        gap = Gap(source="never", started_at=NOON, ended_at=NOON + minutes * MINUTE, reason="HTTP 401")
        metrics.record_batch(Batch(gaps=[gap]), {})
    name = "sidestream_source_last_event_timestamp_seconds"
    assert REGISTRY.get_sample_value(name, {"source": "never"}) == NOON.timestamp()
    metrics.SOURCE_LAST_EVENT.remove("never")


def test_the_test_command_says_what_arrived(cli, mailbox, monkeypatch):
    assert "nobody is told" in cli("notify", "test").err
    monkeypatch.setenv("DESK", mailbox.url("desk"))
    tell(
        desk={"url_variable": "DESK"},
        away={"url": f"mailto://me:secret@127.0.0.1:{free_port()}?from=b@example.org&to=a@example.org"},
    )
    with listening() as webhook:
        monkeypatch.setenv("SIDESTREAM_WEBHOOK_URL", webhook.url)
        result = cli("notify", "test")
    assert (result.code, len(mailbox.texts()), webhook.calls[0][1]["kind"]) == (1, 1, "test")
    assert "desk: sent" in result.out and "away: not delivered (Connection error" in result.out
    assert cli("notify", "test", "desk").code == 0
    assert "secret" not in result.out + result.err + cli("notify", "list").out


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"url": "pigeon://secret"}, "one whole address"),
        ({"url": ""}, "needs a url"),
        ({"url_variable": "NOT_SET"}, "NOT_SET"),
        ({"drugs": ["Zolofft tablet x"]}, "not a known drug"),
        ({"kinds": ["spikes"]}, "serious, rises"),
        ({"digest": "dawn"}, "time of day"),
        ({"within_days": 0}, "within_days"),
        ({"products": []}, "unknown field"),
    ],
)
def test_a_bad_file_is_refused_without_showing_an_address(fields, cause):
    tell(desk={"url": "json://127.0.0.1/secret", **fields})
    with pytest.raises(UserError, match=cause) as refusal:
        load_routes(Settings())
    assert "secret" not in str(refusal.value)
