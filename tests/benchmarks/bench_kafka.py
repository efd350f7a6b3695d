"""Kafka into PostgreSQL with the bundled models, and every server on this machine.

python -m tests.benchmarks.bench_kafka [--posts N] [--workers N] [--budget-s S] [--paced-s S]
"""

import argparse
import os
import secrets
import statistics
import tempfile
import time
from contextlib import closing
from datetime import timedelta
from itertools import cycle, islice
from pathlib import Path

import psutil
from sqlalchemy import func, select

from deploy.local import Kafka, Postgres
from sidestream.config import load_settings
from sidestream.models import Post
from sidestream.models.corpora.invented import read_invented
from sidestream.services.scaled.sending import open_producer
from sidestream.services.store import Store, migrations, tables
from sidestream.streams.drug_filter import DrugFilter
from tests.fakes import NOON
from tests.workers import Workers, send

PACED_PER_S = 100
LONGEST_POST = 300


def drug_posts():
    """Short invented posts that each name a drug, in turn, with ids and authors of their own."""
    drugs = DrugFilter(load_settings().watchlist)
    short = (post.text for post in read_invented() if len(post.text) <= LONGEST_POST)
    texts = [text for text in short if drugs.passes(drugs.read(Post(id="", text=text)))]
    print(f"{len(texts):,} different texts of {statistics.mean(map(len, texts)):.0f} characters on average")
    return (
        Post(
            id=str(n),
            source="bluesky",
            author=f"a{n}",
            created_at=NOON + timedelta(seconds=10 * n),
            text=text,
        )
        for n, text in enumerate(cycle(texts))
    )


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
    print(f"at {PACED_PER_S} posts/s: p50 {cuts[49]:.2f} s, p99 {cuts[98]:.2f} s, {within:.1%} in 1 s")


def takeover(store, workers, victim, posts):
    before = stored(store)
    victim.kill()
    killed = time.monotonic()
    sent = send(islice(posts, 100))["sent"]
    workers.until(lambda: stored(store) >= before + sent)
    print(f"a killed worker's posts were stored by another after {time.monotonic() - killed:.1f} s")


def cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def throughput(store, workers, posts, options, deadline):
    started = time.monotonic()
    sent = send(islice(posts, options.posts))["sent"]
    print(f"filtered and produced {sent:,} posts at {sent / (time.monotonic() - started):,.0f} posts/s")
    before = stored(store)
    processes = [psutil.Process(workers.start().process.pid) for _ in range(options.workers)]
    workers.until(lambda: stored(store) > before)
    samples, cpu_before = [], cpu_seconds(processes)
    while not samples or (samples[-1][1] < sent and time.monotonic() < deadline):
        time.sleep(0.5 * bool(samples))
        memory = max(process.memory_info().rss for process in processes) / 2**20
        samples.append((time.monotonic(), stored(store) - before, memory))
    (began, first, _), (ended, done, _) = samples[0], samples[-1]
    rate = (done - first) / max(ended - began, 1e-9)
    print(f"{options.workers} workers stored {done:,} of {sent:,} posts at {rate:,.0f} posts/s")
    cpu_ms = 1000 * (cpu_seconds(processes) - cpu_before) / max(1, done - first)
    print(f"they took {cpu_ms:.2f} ms of CPU a post")
    marks = [
        next(sample for sample in samples if sample[1] >= done * share) for share in (0.1, 0.25, 0.5, 0.75, 1)
    ]
    print("largest worker: " + ", ".join(f"{memory:.0f} MB after {count:,}" for _, count, memory in marks))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--posts", type=int, default=200_000)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--budget-s", type=float, default=340, help="stop then, with the backlog done or not")
    parser.add_argument("--paced-s", type=float, default=15)
    options = parser.parse_args()
    deadline = time.monotonic() + options.budget_s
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
            posts = drug_posts()
            first, second = workers.start(), workers.start()
            workers.until_in_group(2)
            send(islice(posts, 100))
            workers.drain()
            latency(store, posts, options.paced_s)
            takeover(store, workers, second, posts)
            first.stop()
            throughput(store, workers, posts, options, deadline)


if __name__ == "__main__":
    main()
