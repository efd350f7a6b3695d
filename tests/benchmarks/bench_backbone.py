"""What reading, intake and the SQLite sink cost, without the models.

python -m tests.benchmarks.bench_backbone [POSTS]
"""

import json
import resource
import sys
import tempfile
import time
from collections import deque
from datetime import timedelta
from pathlib import Path
from random import Random

from sidestream.config import Settings
from sidestream.services.running import EmbeddedRun
from sidestream.services.store import open_store
from sidestream.streams.archives import ArchiveOptions, read_archives
from sidestream.streams.batching import batches
from sidestream.streams.drug_filter import DrugFilter
from sidestream.streams.identity import Keys
from sidestream.streams.intake import Intake
from tests.fakes import CONCEPTS, NOON, fake_stages

DRUGS = ["Zoloft", "ibuprofen", "Ozempic", "metformin", "Seroquel", "gabapentin", "Lipitor", "prednisone"]
SENTENCE = "the train was late again so I walked home through the park and it rained all the way 😅"


def write_archive(path, count, drug_share):
    random = Random(0)
    with path.open("w") as file:
        for number in range(count):
            words = random.choices(SENTENCE.split(), k=22)
            if random.random() < drug_share:
                words += [random.choice(DRUGS), random.choice(list(CONCEPTS))]
            created_at = (NOON + timedelta(seconds=20 * number)).isoformat()
            author = f"user{random.randrange(count)}"
            record = {"id": str(number), "created_at": created_at, "author": author, "text": " ".join(words)}
            print(json.dumps(record), file=file)
    return read_archives([path], ArchiveOptions())


def measure(name, count, action):
    wall, cpu = time.perf_counter(), time.process_time()
    action()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{name:<34}{count / wall:>9,.0f} posts/s{count / cpu:>9,.0f} per CPU second{peak_mb:>6.0f} MB peak"
    )


def main(count):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        settings = Settings(db=f"sqlite:///{folder}/bench.db", watchlist=folder / "none.toml", workers=1)
        intake = Intake(DrugFilter(settings.watchlist), Keys(b"benchmark"))
        events = write_archive(folder / "firehose.jsonl", count, 0.01)
        measure("reading and intake, 1% drug posts", count, lambda: deque(batches(events, intake, 256), 0))
        with open_store(settings) as store:
            for title in ("replay of drug posts, fake stages", "the same replay again"):
                run = EmbeddedRun(store, "benchmark", stages=fake_stages)
                events = write_archive(folder / "drugs.jsonl", count, 1)
                measure(title, count, lambda run=run, events=events: run(events))
        print(f"{(folder / 'bench.db').stat().st_size / count:,.0f} bytes of database a post")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
