import json
import re
import subprocess
import sys
import threading
from collections import Counter
from datetime import UTC, datetime, timedelta, timezone
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import pytest
from sqlalchemy import func, select

from sidestream.config import Settings
from sidestream.services.demo import sample
from sidestream.services.demo.sample import first_day, sample_posts
from sidestream.services.signals.alerts import evidence
from sidestream.services.store import open_store
from sidestream.services.store.tables import daily_counts, daily_volumes, posts
from tests.fakes import fake_stages

NOW = datetime(2026, 3, 4, 15, 30, tzinfo=UTC)


@pytest.fixture(autouse=True)
def one_process(isolated, monkeypatch):
    monkeypatch.setenv("SIDESTREAM_WORKERS", "1")


@pytest.fixture
def quick(monkeypatch):
    """A week of the sample and stand-in models, for tests that are not about what is found."""
    stages = {**fake_stages(), "difficulty": lambda documents: documents}
    monkeypatch.setattr("sidestream.streams.pipeline.load_stage", lambda name, settings: stages[name])
    monkeypatch.setattr(sample, "DAYS", 7)


@pytest.fixture
def webhook(monkeypatch):
    """The requests that reach the configured webhook."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(self.path)
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("SIDESTREAM_WEBHOOK_URL", f"http://127.0.0.1:{server.server_port}/")
        yield requests
        server.shutdown()


@pytest.fixture
def served(webhook):
    """The whole demo in a process of its own: what it printed, and a client of its page."""
    command = [sys.executable, "-m", "sidestream.services.cli", "demo", "--json", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            found = json.loads(process.stdout.readline() or pytest.fail(process.stderr.read()))
            address = re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as page:
                yield found, page
        finally:
            process.terminate()


def rows(query):
    with open_store(Settings()) as store, store.read() as connection:
        return connection.execute(query).all()


def replay_a_real_post(cli):
    Path("real.jsonl").write_text(json.dumps({"id": "real", "text": "dizzy on Zoloft"}))
    assert cli("replay", "real.jsonl").code == 0


@pytest.mark.parametrize(
    "now", [NOW, NOW.replace(hour=0, minute=0), datetime(2027, 1, 1, 1, tzinfo=timezone(timedelta(hours=9)))]
)
def test_the_sample_is_the_same_nine_weeks_ending_now(now):
    written = sample_posts(now)
    times = [post.created_at for post in written]
    assert times == sorted(times)
    assert times[-1] <= now
    assert (times[0].date(), times[-1].date()) == (first_day(now), now.astimezone(UTC).date())
    assert len({time.date() for time in times}) == 63
    assert [(p.id, p.author, p.text) for p in written] == [
        (p.id, p.author, p.text) for p in sample_posts(NOW)
    ]


def test_the_posts_are_finished_distinct_and_marked_as_synthetic():
    written = sample_posts(NOW)
    assert 2800 < len(written) == len({post.id for post in written}) < 3200
    assert all(post.source == "synthetic" and re.fullmatch(r"demo-\d{4}", post.author) for post in written)
    assert [post.text for post in written if re.search(r"[{}\[\]|]|  ", post.text)] == []
    texts = Counter(post.text for post in written if not post.repost)
    assert all("hair fall out" in text for text, copies in texts.items() if copies > 1)


def test_the_real_models_find_what_was_planted_and_ignore_the_decoys(served, webhook):
    found, page = served
    assert found["read"] == found["stored"] + found["filtered"] + found["skipped"]
    assert min(found["filtered"], found["skipped"]) > 0

    (spike,) = (alert for alert in found["alerts"] if alert["kind"] == "spike")
    assert (spike["drug"], spike["concept"]) == ("loratadine", "Hiccups")
    assert spike["observed"] >= 18 > 3 > spike["expected"]
    assert "copy" not in {row.role for row in rows(evidence(spike["id"]))}
    serious = {(alert["drug"], alert["concept"]) for alert in found["alerts"] if alert["kind"] == "serious"}
    assert serious >= {("lisinopril", "Angioedema"), ("semaglutide", "Pancreatitis")}

    count, volume = daily_counts.c, daily_volumes.c
    flood = select(count.posts, count.people).where(count.drug == "metformin", count.posts >= 50)
    assert {people for _, people in rows(flood)} == {1}
    *_, busy, news = rows(select(volume.people).where(volume.drug == "semaglutide").order_by(volume.people))
    assert news.people > 5 * busy.people

    assert ("semaglutide", "Nausea") in {(pair["drug"], pair["concept"]) for pair in found["top_pairs"]}
    statuses = {reaction["status"] for example in found["examples"] for reaction in example["reactions"]}
    assert statuses >= {"reported", "negated", "indication"}

    assert "Demo data" in page.get("/").text
    alert_page = page.get(f"/alerts/{spike['id']}").text
    assert ("pickle" in alert_page, "too little data" in alert_page) == (True, False)
    assert "Hiccups" not in page.get("/metrics").raise_for_status().text
    assert webhook == []


def test_it_tells_people_what_it_found_and_what_to_try(cli, quick):
    result = cli("demo", "--no-serve")
    assert result.code == 0
    for words in (
        "synthetic",
        "so not counted",
        "Most reported",
        "sertraline",
        "sidestream annotate",
        "Inbox",
    ):
        assert words in result.out


def test_it_has_an_inbox_and_one_finished_case_whatever_the_models_read(cli, quick):
    cli("demo", "--no-serve")
    (found,) = cli("demo", "--no-serve", "--json").records
    assert min(found["inbox"][tier] for tier in ("serious", "situation", "other")) > 0
    assert [(c["state"], c["valid"], c["serious"], c["drugs"]) for c in found["cases"]] == [
        ("complete", True, True, ["rivaroxaban"])
    ]
    assert cli("cases", "export", "--format", "cioms", "--output", "case.html").code == 0
    replay_a_real_post(cli)
    assert cli("cases", "list", "--json").records == []


def test_a_second_run_changes_no_post(cli, quick):
    (first,) = cli("demo", "--no-serve", "--json").records
    before = rows(select(posts).order_by(posts.c.key))
    (second,) = cli("demo", "--no-serve", "--json").records
    assert (second["stored"], second["duplicate"]) == (0, first["stored"])
    assert (second["top_pairs"], second["alerts"]) == (first["top_pairs"], first["alerts"])
    assert rows(select(posts).order_by(posts.c.key)) == before


def test_a_run_on_a_later_day_moves_the_sample_and_doubles_nothing(cli, quick, monkeypatch, db_url):
    monkeypatch.setenv("SIDESTREAM_DB", db_url)

    class LastWeek(datetime):
        @classmethod
        def now(cls, tz):
            return datetime.now(tz) - timedelta(days=7)

    with monkeypatch.context() as earlier:
        earlier.setattr("sidestream.services.cli.demo.datetime", LastWeek)
        (first,) = cli("demo", "--no-serve", "--json").records
    (second,) = cli("demo", "--no-serve", "--json").records
    assert second["top_pairs"] == first["top_pairs"] != []
    assert rows(select(func.count(), func.min(posts.c.day))) == [
        (first["stored"], first_day(datetime.now(UTC)))
    ]


def test_it_refuses_a_database_with_real_posts(cli, quick):
    replay_a_real_post(cli)
    result = cli("demo", "--no-serve")
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert rows(select(posts.c.post_id)) == [("real",)]
    remedy = re.search(r"--db (\S+)", result.err)[1]
    assert cli("demo", "--no-serve", "--db", remedy).code == 0


def test_the_first_real_post_replaces_it(cli, quick):
    cli("demo", "--no-serve")
    replay_a_real_post(cli)
    assert rows(select(posts.c.post_id)) == [("real",)]
    assert rows(select(daily_counts).where(daily_counts.c.dataset == "demo")) == []


@pytest.mark.parametrize("watchlist", ['[[drug]]\nname = "warfarin"', "not a watchlist"])
def test_it_ignores_the_users_watchlist(cli, quick, watchlist):
    Path("watchlist.toml").write_text(watchlist)
    (found,) = cli("demo", "--no-serve", "--json").records
    assert found["stored"] > 0.9 * found["read"]
    assert Path("watchlist.toml").read_text() == watchlist
