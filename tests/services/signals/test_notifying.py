import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from prometheus_client import CollectorRegistry

from sidestream.config import Settings, UserError
from sidestream.services.notifications.notifier import Notifier
from sidestream.services.signals import collector, monitor
from sidestream.services.signals.alerts import review_alert
from sidestream.services.store import Store, StoreSink, open_store
from sidestream.streams.messages import Batch
from tests.servers import eventually
from tests.services.signals.scenes import START, Scene, listening

DAY_41 = START + timedelta(41)


@pytest.fixture
def receiver():
    with listening() as server:
        yield server


def notifier(store, url):
    store.settings = Settings(db=store.settings.db, webhook_url=url)
    return Notifier(store)


def test_an_episode_is_retried_and_sent_once(store, scene, receiver):
    scene.add(40, "sertraline", "Rash", people=8)
    (alert,) = scene.play(store)
    webhook = notifier(store, receiver.url)
    receiver.statuses = [503]
    assert webhook.send_due(DAY_41) == webhook.send_due(DAY_41) == 1
    assert len(receiver.calls) == 1  # it backs off
    assert webhook.send_due(DAY_41 + timedelta(seconds=5)) == 0
    scene.add(41, "sertraline", "Rash", people=8)
    scene.play(store)
    assert notifier(store, receiver.url).send_due(DAY_41 + timedelta(1)) == 0

    assert [headers["Idempotency-Key"] for headers, _ in receiver.calls] == [f"{alert.id}-1"] * 2
    body = receiver.calls[-1][1]
    assert (body["drug"], body["concept"]) == ("sertraline", "Rash")
    assert body["link"] == f"http://127.0.0.1:8000/alerts/{alert.id}"
    assert scene.documents[-9].post.text not in json.dumps(body)


@pytest.mark.parametrize(
    ("day", "dataset", "calls"), [(39, "", 1), (37, "", 0), (None, "", 0), (40, "demo", 0)]
)
def test_only_fresh_real_evidence_notifies(lite, receiver, day, dataset, calls):
    scene = Scene()
    scene.add(day, "bupropion", "Convulsion", dataset=dataset)
    scene.play(lite)
    notifier(lite, receiver.url).send_due(DAY_41)
    assert len(receiver.calls) == calls


def test_a_reopened_alert_is_a_new_episode_and_names_stay_text(lite, receiver):
    scene, webhook = Scene(), notifier(lite, receiver.url)
    for review in ("open", "acknowledged", "open"):
        scene.add(40, "<!channel>", "Convulsion")
        (alert,) = scene.play(lite)
        webhook.send_due(DAY_41)
        with lite.write() as connection:
            review_alert(connection, alert.id, review, revision=alert.revision, reviewer="ada")
    assert [body["episode"] for _, body in receiver.calls] == [1, 2]
    assert "&lt;!channel&gt;" in receiver.calls[0][1]["text"]


@pytest.mark.parametrize("url", ["hooks", "ftp://127.0.0.1/secret", "http://127.0.0.1:port/secret"])
def test_a_bad_address_is_refused_without_being_shown(lite, url):
    with pytest.raises(UserError, match="webhook_url") as refusal:
        notifier(lite, url)
    assert "secret" not in str(refusal.value)


def test_the_monitor_notifies_while_a_run_goes_on(receiver, monkeypatch):
    monkeypatch.setattr(monitor, "INTERVAL_S", 0.05)
    scene = Scene(start=datetime.now(UTC) - timedelta(1))
    with open_store(Settings(webhook_url=receiver.url)) as store, monitor.Monitor(store):
        StoreSink(store, "test").write(Batch(documents=scene.add(0, "bupropion", "Convulsion")))
        eventually(lambda: receiver.calls)
    assert len(receiver.calls) == 1


def scrape(store):
    registry = CollectorRegistry()
    registry.register(collector.AlertCollector(store))
    return [sample for family in registry.collect() for sample in family.samples]


def test_the_gauge_is_capped_and_keeps_the_newest(store, monkeypatch):
    monkeypatch.setattr(collector, "MOST_ALERTS_OF_A_KIND", 2)
    scene = Scene()
    for day in range(4):
        scene.add(day, f"drug{day}", "Convulsion")
    scene.play(store)
    samples = scrape(store)
    assert [s.labels["drug"] for s in samples if "drug" in s.labels] == ["drug3", "drug2"]
    assert [s.value for s in samples if s.labels == {"kind": "serious"}] == [4]


def test_an_outage_is_a_metric():
    with Store(Settings(db="sqlite:///no/such/folder.db")) as store:
        assert [(s.name, s.value) for s in scrape(store)] == [("sidestream_database_up", 0)]


def test_alerts_lists_the_open_ones_or_all(cli, lite, scene):
    scene.add(40, "sertraline", "Rash", people=8)
    scene.add(41, "bupropion", "Convulsion", source="mastodon")
    spike, serious = scene.play(lite)
    assert all(words in cli("alerts").out for words in ("Spikes", "sertraline", "2026-02-14", "Convulsion"))
    with lite.write() as connection:
        review_alert(connection, serious.id, "dismissed", revision=0, reviewer="ada")
    result = cli("alerts", "--json")
    (record,) = result.records
    assert {"kind", "drug", "concept_id", "concept", "started_at", "observed", "expected"} < record.keys()
    assert (record["id"], len(record["post_ids"]), record["disproportionality"]["reports"]) == (
        spike.id,
        8,
        8,
    )
    assert result.err == "Warming up (mastodon): 21 days left before spikes can be detected.\n"
    assert [record["state"] for record in cli("alerts", "--all", "--json").records] == ["dismissed", "open"]


def test_a_replay_ends_with_detection_and_the_webhook(cli, receiver, monkeypatch):
    from sidestream.streams import runner
    from tests.fakes import fake_stages

    monkeypatch.setattr(runner, "load_stages", fake_stages)
    monkeypatch.setenv("SIDESTREAM_WEBHOOK_URL", receiver.url)
    receiver.statuses = [500]
    post = {"id": "1", "text": "Zoloft gave me a seizure", "created_at": datetime.now(UTC).isoformat()}
    Path("posts.jsonl").write_text(json.dumps(post))
    result = cli("replay", "posts.jsonl")
    assert "Serious reports" in result.out and "21 days left" in result.err
    assert cli("replay", "posts.jsonl").code == 0
    assert [body["concept"] for _, body in receiver.calls] == ["Convulsion"] * 2
