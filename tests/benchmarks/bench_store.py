"""What storing costs: `replay` beside `annotate`, the room that a review takes, and one post among many.

python -m tests.benchmarks.bench_store [POSTS]
"""

import gzip
import json
import resource
import secrets
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path
from statistics import median

from sidestream.config import Settings
from sidestream.services.running import EmbeddedRun
from sidestream.services.signals.job import detect
from sidestream.services.store import open_store
from tests.benchmarks.measuring import DATA, SIDESTREAM, real_tweets, run, write_lines
from tests.fakes import NOON, fake_stages, post

REVIEWS = DATA / "patient-text" / "webmd.jsonl.gz"


def real_reviews(count):
    """Spread over the file, so that they are of as many drugs and days as the whole."""
    with gzip.open(REVIEWS, "rt", encoding="utf-8") as file:
        lines = file.readlines()
    return [json.loads(line) for line in lines[:: max(1, len(lines) // count)][:count]]


def timed(command, folder):
    """Seconds on the clock, and of CPU in all its processes."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    seconds = run([SIDESTREAM, *command, "--json"], folder).seconds
    return seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def beside_annotate(kind, records, folder):
    archive, database = write_lines(folder / f"{kind}.jsonl", records), folder / f"{kind}.db"
    read, read_cpu = timed(["annotate", archive], folder)
    stored, stored_cpu = timed(["replay", archive, "--db", f"sqlite:///{database}"], folder)
    count = len(records)
    print(
        f"{count:,} {kind}: annotate {count / read:,.0f} a second, replay {count / stored:,.0f}"
        f" ({read / stored:.2f} of it); CPU a post {1000 * read_cpu / count:.2f} and"
        f" {1000 * stored_cpu / count:.2f} ms; {database.stat().st_size / count:,.0f} bytes a post"
    )


def after_earlier_posts(folder, sizes):
    """All of one serious pair, and over a month. The models are stand-ins."""

    def posts(numbers):
        for n in numbers:
            words = f"Zoloft seizure {secrets.token_hex(4)} {secrets.token_hex(4)} {secrets.token_hex(4)}"
            yield post(n, words, author=f"a{n}", created_at=NOON + timedelta(days=n % 30))

    with open_store(Settings(db=f"sqlite:///{folder / 'growing.db'}", workers=1)) as store:
        take, stored = EmbeddedRun(store, "benchmark", stages=fake_stages), 0
        for size in sizes:
            take(posts(range(stored, size)))
            detect(store)
            costs = []
            for stored in range(size + 1, size + 6):
                started = time.process_time()
                take(posts([stored - 1]))
                written = time.process_time()
                detect(store)
                costs.append((written - started, time.process_time() - written))
            storing, detecting = (1000 * median(column) for column in zip(*costs, strict=True))
            print(f"one post after {size:,}: {storing:.0f} ms of CPU to store, {detecting:.0f} ms to detect")


def main(folder, count):
    after_earlier_posts(folder, [count // 20, count // 2])
    beside_annotate("tweets", real_tweets()[:count], folder)
    if REVIEWS.exists():
        beside_annotate("reviews", real_reviews(count // 4), folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), int(sys.argv[1]) if sys.argv[1:] else 20_000)
