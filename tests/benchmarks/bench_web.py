"""How long each page and API list takes, from a real `serve`, while a replay is writing.

python -m tests.benchmarks.bench_web [POSTS] [sqlite|postgres]
"""

import itertools
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx

from deploy.local import Postgres, free_port
from sidestream.config import Settings
from sidestream.services.running import EmbeddedRun
from sidestream.services.store import Store, migrations, open_store
from sidestream.services.store.places import place_of
from sidestream.services.web.rendering import link
from tests.benchmarks.large_database import fill
from tests.fakes import fake_stages, post
from tests.screenshots import addresses

ROUNDS = 20
TARGET_MS = 300
REPLAY_POSTS_A_SECOND = 500


def replay(settings):
    """Real intake and the real sink. The models are stand-ins, so that the cores are left to the server."""

    def posts():
        started = time.monotonic()
        for number in itertools.count():
            time.sleep(max(0, started + number / REPLAY_POSTS_A_SECOND - time.monotonic()))
            words = f"Zoloft, day {number}: {'headache' if number % 50 == 0 else 'all well'}"
            yield post(f"new {number}", words, author=f"new {number}", created_at=datetime.now(UTC))

    with open_store(settings) as store:
        EmbeddedRun(store, "benchmark", stages=fake_stages)(posts())


@contextmanager
def served(settings):
    port = free_port()
    command = [
        sys.executable,
        "-m",
        "sidestream.services.cli",
        "serve",
        "--db",
        settings.db,
        "--port",
        str(port),
    ]
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120)
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server, client:
        try:
            while server.poll() is None:
                with suppress(httpx.ConnectError):
                    client.get("/api/health")
                    break
                time.sleep(0.2)
            yield client
        finally:
            server.kill()


def paths_to_measure(client):
    def get(path):
        return client.get(path).json()

    spike = next(one for one in get("/api/alerts?kind=spike")["items"] if one["drug"])
    alert = link("/api/alerts", spike["id"])
    client.post(f"{alert}/review", json={"review": "escalated", "revision": spike["revision"]})
    client.post(f"{alert}/review", json={"review": "open", "revision": spike["revision"] + 1})
    concept = get("/api/reactions")["items"][0]["concept_id"]
    pages = {name: path for name, path in addresses(get).items() if name not in ("try", "api", "sign-in")}
    lists = [
        "overview",
        "drugs",
        "reactions",
        "reactions?drug=sertraline",
        "alerts",
        "audit",
        "posts?review=open",
    ]
    return pages | {
        "commonest pair": link("/reactions", concept, drug="sertraline"),
        "commonest reaction, a year": link("/reactions", concept, days=365),
        "review, one drug": "/review?review=open&drug=sertraline",
        "review, a rare drug": link(
            "/review", review="open", drug=get("/api/drugs?offset=150")["items"][0]["drug"]
        ),
        "review, confirmed": "/review?review=confirmed",
        "review, deep page": link(
            "/review", review="open", cursor=f"3_{place_of(datetime.now(UTC) - timedelta(200), '')}_0"
        ),
        "search, common word": "/review?q=nurse",
        "search, absent word": "/review?q=marzipan",
        "nothing found": "/review/empty",
        "nothing found, one drug": "/review/empty?drug=sertraline",
        "excluded, one drug": "/review/excluded?drug=sertraline",
        "API evidence": f"{alert}/evidence",
        **{f"API {name}": f"/api/{name}" for name in lists},
    }


def measure(name, url, folder, count):
    settings = Settings(db=url, key_file=folder / "bench.key", workers=1)
    started = time.monotonic()
    with Store(settings) as store:
        with store.write() as connection:
            migrations.upgrade(connection)
        fill(store, count)
    print(f"\n{name}: {count:,} posts, filled in {time.monotonic() - started:.0f} s")
    writer = multiprocessing.get_context("spawn").Process(target=replay, args=(settings,))
    writer.start()
    try:
        with served(settings) as client:
            paths = paths_to_measure(client)
            while client.get("/api/overview").json()["posts"] == count and writer.is_alive():
                time.sleep(0.5)
            times = {title: [] for title in paths}
            for _, (title, path) in itertools.product(range(1 + ROUNDS), paths.items()):
                times[title].append(client.get(path).raise_for_status().elapsed.total_seconds() * 1000)
            written = client.get("/api/overview").json()["posts"] - count
        assert writer.is_alive(), "the replay stopped before the end"
    finally:
        writer.kill()
        writer.join()
    print(f"{'milliseconds':<34}{'first':>7}{'median':>8}{'p95':>7}")
    for title, (first, *rest) in times.items():
        p95 = statistics.quantiles(rest, n=20, method="inclusive")[-1]
        over = "  over the target" if p95 > TARGET_MS else ""
        print(f"{title:<34}{first:>7.0f}{statistics.median(rest):>8.0f}{p95:>7.0f}{over}")
    print(f"The replay stored at least {written:,} posts meanwhile.")


def main(count, databases):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if "sqlite" in databases:
            measure("SQLite", f"sqlite:///{folder}/bench.db", folder, count)
        if "postgres" in databases:
            with Postgres(folder / "postgres") as server:
                measure("PostgreSQL", server.url(), folder, count)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, sys.argv[2:] or ["sqlite", "postgres"])
