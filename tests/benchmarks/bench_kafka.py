"""Real tweets from Kafka into PostgreSQL, with the bundled models and every server on this machine.

python -m tests.benchmarks.bench_kafka [--posts N] [--workers N] [--budget-s S] [--paced-s S]
"""

import argparse
import os
import secrets
import statistics
import tempfile
import time
from contextlib import closing
from datetime import datetime
from itertools import cycle, islice
from pathlib import Path

import psutil
from msgspec.structs import replace
from sqlalchemy import func, select

from deploy.local import Kafka, Postgres
from sidestream.config import load_settings
from sidestream.models import Post
from sidestream.services.scaled.sending import open_producer
from sidestream.services.store import Store, migrations, tables
from sidestream.streams.drug_filter import DrugFilter
from sidestream.streams.language import reads_foreign
from sidestream.streams.screening import skip_reason
from tests.benchmarks.measuring import hardware, real_tweets
from tests.workers import Workers, send

PACED_PER_S = 100


def drug_posts(tweets):
    """The tweets that intake sends on, with their own dates. Each further round has new ids and authors."""
    drugs = DrugFilter(load_settings().watchlist)
    posts = (Post(id="", text=t["text"], created_at=datetime.fromisoformat(t["created_at"])) for t in tweets)
    kept = [p for p in posts if not (skip_reason(p) or reads_foreign(p)) and drugs.passes(drugs.read(p))]
    print(
        f"{len(kept):,} real tweets of {statistics.mean(len(p.text) for p in kept):.0f} characters on average"
    )
    return (replace(post, id=str(n), source="bluesky", author=f"a{n}") for n, post in enumerate(cycle(kept)))


def stored(store):
    with store.read() as connection:
        return int(connection.scalar(select(func.coalesce(func.sum(tables.runs.c.stored), 0))))


def latency(store, posts, seconds):
    """From a post's creation to its row being visible, which is looked for every 50 ms."""
    created, delays = {}, []
    next_look = 0.0

    def look():
        with store.read() as connection:
            found = connection.scalars(
                select(tables.posts.c.post_id).where(tables.posts.c.post_id.in_(list(created)))
            ).all()
        now = time.monotonic()
        delays.extend(now - created.pop(post_id) for post_id in found)

    def paced():
        nonlocal next_look
        start = time.monotonic()
        for number, post in enumerate(islice(posts, int(PACED_PER_S * seconds))):
            created[post.id] = start + number / PACED_PER_S
            time.sleep(max(0.0, created[post.id] - time.monotonic()))
            yield post
            if time.monotonic() >= next_look:
                look()
                next_look = time.monotonic() + 0.05

    producer = open_producer(load_settings())
    producer.publisher.connect()
    producer.run(paced(), live=True)
    while len(created) > producer.totals.total() - producer.totals["sent"]:
        time.sleep(0.05)
        look()
    cuts = statistics.quantiles(delays, n=100)
    within = sum(delay <= 1 for delay in delays) / len(delays)
    print(f"delay at {PACED_PER_S} posts/s: p50 {cuts[49]:.2f} s, p99 {cuts[98]:.2f} s, {within:.1%} in 1 s")


def takeover(store, workers, victim, posts):
    before = stored(store)
    victim.kill()
    killed = time.monotonic()
    sent = send(islice(posts, 100))["sent"]
    workers.until(lambda: stored(store) >= before + sent)
    print(f"takeover: a killed worker's posts were stored by another after {time.monotonic() - killed:.1f} s")


def family(process):
    return [process, *process.children(recursive=True)]


def cpu_seconds(groups):
    return {name: sum(sum(p.cpu_times()[:2]) for p in group) for name, group in groups.items()}


def throughput(store, workers, posts, options):
    """From the first batch that is stored to the last, so without the workers' start."""
    started = time.monotonic()
    sent = send(islice(posts, options.posts))["sent"]
    print(f"intake into Kafka: {sent / (time.monotonic() - started):,.0f} posts/s")
    before = stored(store)
    running = [workers.start() for _ in range(options.workers)]
    workers.until(lambda: stored(store) > before)
    processes = [psutil.Process(worker.process.pid) for worker in running]
    groups = {"workers": processes, "their models": [c for p in processes for c in p.children()]}
    began, first, cpu_before = time.monotonic(), stored(store), cpu_seconds(groups)
    done = first
    while done < before + sent and time.monotonic() < began + options.budget_s:
        time.sleep(0.1)
        done = stored(store)
    rate = (done - first) / (time.monotonic() - began)
    print(f"Kafka into PostgreSQL: {rate:,.0f} posts/s, over {done - first:,} with {options.workers} workers")
    for name, seconds in cpu_seconds(groups).items():
        print(f"CPU of {name}: {1000 * (seconds - cpu_before[name]) / max(1, done - first):.2f} ms a post")
    memory = max(sum(member.memory_info().rss for member in family(process)) for process in processes)
    print(f"memory of a worker with its models: {memory / 2**20:.0f} MB")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--posts", type=int, default=30_000)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--budget-s", type=float, default=20, help="stop then, with the backlog done or not")
    parser.add_argument("--paced-s", type=float, default=6, help="0 leaves out the delay and the takeover")
    options = parser.parse_args()
    tweets = real_tweets()
    print(hardware())
    with (
        tempfile.TemporaryDirectory() as name,
        Postgres(Path(name, "postgres"), password=secrets.token_hex()) as postgres,  # so that it syncs
        Kafka(Path(name, "kafka")) as kafka,
        closing(Workers(Path(name))) as workers,
    ):
        os.environ.update(
            SIDESTREAM_KAFKA=kafka.address, SIDESTREAM_DB=postgres.url(), SIDESTREAM_KEY_FILE=f"{name}/key"
        )
        with Store(load_settings()) as store:
            with store.write() as connection:
                migrations.upgrade(connection)
            posts = drug_posts(tweets)
            if options.paced_s:  # first, because detection is busy for a while after a backlog
                first, second = workers.start(), workers.start()
                workers.until_in_group(2)
                send(islice(posts, 100))
                workers.drain()
                latency(store, posts, options.paced_s)
                takeover(store, workers, second, posts)
                first.stop()
            throughput(store, workers, posts, options)


if __name__ == "__main__":
    main()
