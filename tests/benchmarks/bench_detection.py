"""What storing and detecting cost beside the models, and what one more post costs after many.

python -m tests.benchmarks.bench_detection [ARCHIVE...]
"""

import argparse
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from sidestream.config import Settings
from sidestream.config.garbage import collect_garbage_seldom
from sidestream.services.running import EmbeddedRun
from sidestream.services.signals.job import adopt_rules, detect, load_rules
from sidestream.services.store import open_store
from sidestream.streams.archives import ArchiveOptions, read_archives
from sidestream.streams.pipeline import load_stages
from tests.services.signals.scenes import Scene, write

EARLIER = (1_000, 10_000)
# How the nth earlier post is made. The post that is timed is the next one.
HISTORIES = {
    "one serious pair, over 100 days": lambda n: (n % 100, "Convulsion", {}),
    "one serious pair, on one day": lambda n: (99, "Convulsion", {}),
    "one day, by 100 authors": lambda n: (99, "Headache", {"author": f"a{n % 100}"}),
}


@contextmanager
def new_store():
    with (
        tempfile.TemporaryDirectory() as folder,
        open_store(Settings(db=f"sqlite:///{folder}/b.db", workers=1)) as store,
    ):
        adopt_rules(store, load_rules(store))
        yield store


def cpu_s(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def one_more_post(make, earlier):
    scene = Scene()
    for number in range(earlier + 5):
        day, concept, fields = make(number)
        scene.add(day if number < earlier else 99, "bupropion", concept, **fields)
    with new_store() as store:
        write(store, scene.documents[:earlier])
        return median(cpu_s(write, store, [document]) for document in scene.documents[earlier:])


def many_sources(sources):
    scene = Scene()
    for number in range(2000):
        scene.add(number % 100, "bupropion", "Headache", source=f"source{number % sources}")
    with new_store() as store:
        return cpu_s(write, store, scene.documents)


class Timed:
    """A stage that adds up its own time."""

    def __init__(self, stage):
        self._stage, self.seconds = stage, 0.0

    def __getattr__(self, name):
        return getattr(self._stage, name)

    def __call__(self, documents):
        started = time.process_time()
        done = self._stage(documents)
        self.seconds += time.process_time() - started
        return done


def replay(archive):
    with new_store() as store:
        stages = {name: Timed(stage) for name, stage in load_stages(store.settings).items()}
        run = EmbeddedRun(store, "replay", stages=lambda: stages)
        storing = cpu_s(run, read_archives([archive], ArchiveOptions(trust_drug_field=True)))
        detection, models, read = (
            cpu_s(detect, store),
            sum(stage.seconds for stage in stages.values()),
            run.totals.total(),
        )
    parts = {"models": models, "intake and sink": storing - models, "detection": detection}
    print(
        f"{archive.name}, {read:,} posts: "
        + ", ".join(f"{n} {s / read * 1000:.3f} ms" for n, s in parts.items())
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archives", type=Path, nargs="*", help="Real posts, to replay through the models.")
    archives = parser.parse_args().archives
    collect_garbage_seldom()
    print("CPU time, with SQLite")
    for archive in archives:
        replay(archive)
    if archives:
        return
    for name, make in HISTORIES.items():
        costs = (f"{one_more_post(make, earlier) * 1000:.0f} ms after {earlier:,}" for earlier in EARLIER)
        print(f"one more post, {name}: {', '.join(costs)}")
    for sources in (1, 2000):
        print(f"2,000 posts from {sources:,} sources: {many_sources(sources):.2f} s")


if __name__ == "__main__":
    main()
