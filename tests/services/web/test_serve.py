"""The commands as a user runs them, with the bundled models."""

import re
import signal
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import httpx
from sqlalchemy import update

from sidestream.services.signals.job import detect
from sidestream.services.store.tables import posts
from tests.fakes import ingest, post, rows
from tests.servers import eventually


def test_serve_recounts_and_expires_by_itself_and_stops_on_ctrl_c(sqlite):
    ingest(sqlite, post(1, "Zoloft seizure"), post(2, author="bo"))
    detect(sqlite)
    with sqlite.write() as connection:
        long_ago = datetime.now(UTC) - timedelta(days=400)
        connection.execute(update(posts).where(posts.c.post_id == "2").values(stored_at=long_ago))
    command = [sys.executable, "-m", "sidestream.services.cli", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            with httpx.Client(base_url=f"{address}/api/", trust_env=False, timeout=120) as api:
                seen = api.get("posts?serious=true&q=seizure").json()["items"][0]
                assert len(api.get("alerts").json()["items"]) == 1
                rejection = {"start": 7, "end": 14, "verdict": "rejected", "reason": "not_personal"}
                api.post(f"posts/{seen['key']}/decisions", json={"version": seen["version"], **rejection})
                eventually(lambda: not api.get("alerts").json()["items"])
            eventually(lambda: (None,) in rows(sqlite, posts, "text"))
            server.send_signal(signal.SIGINT)
            assert (server.wait(120), server.stderr.read()) == (0, "")
        finally:
            server.kill()


def test_reviews_survive_the_real_models_and_then_measure_them(sqlite, client_of, cli):
    ingest(sqlite, post())
    client = client_of(sqlite)
    (seen,) = client.get("/api/posts").json()["items"]
    recoding = {"version": seen["version"], "start": 17, "end": 25, "concept": "Migraine"}
    client.post(f"/api/posts/{seen['key']}/decisions", json=recoding)
    (result,) = cli("reprocess", "--json").records
    assert (result["posts"], result["failed"]) == (1, 0)
    (row,) = cli("export").records
    assert (row["concept"], row["review"], row["versions"]) == ("Migraine", "confirmed", result["versions"])
    cli("export", "--format", "labelled", "--output", "reviewed.jsonl")
    assert cli("evaluate", "replay", "reviewed.jsonl").code == 0
