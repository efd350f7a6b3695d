"""Real worker processes, and a stream of posts with the rows that it must leave."""

import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

from sidestream.config import load_settings
from sidestream.services.scaled.sending import open_producer
from sidestream.services.store import tables
from sidestream.streams.events import AccountState, BadRecord, Deletion, Gap, Position
from sidestream.streams.kafka.admin import read_backlogs
from sidestream.streams.sink import Unavailable
from tests.fakes import NOON, edit, post, rows, snapshot
from tests.servers import PATIENCE_S, eventually

DRUGS = ("Zoloft", "metformin", "Lipitor", "Ozempic", "prednisone")
COMPLAINTS = ("gave me a headache", "makes me so dizzy", "and no nausea at all", "has me throwing up 🤢")


def ordinary_posts(numbers):
    return [
        post(
            n,
            f"day {n}: {DRUGS[n % 5]} {COMPLAINTS[n % 4]}",
            author=f"a{n}",
            created_at=NOON + timedelta(hours=n),
        )
        for n in numbers
    ]


FIRST_PART = [
    *ordinary_posts(range(20)),
    post(100, "nothing to do with medicine"),
    post(101, "RT @ada: Zoloft gave me a headache"),
    post(102, "Zoloft \0 gave me a rash"),
    Deletion(source="bluesky", id="25"),  # before its post
    BadRecord(origin="posts.jsonl", line=7, reason="not JSON", raw="{"),
]
SECOND_PART = [
    *ordinary_posts(range(20, 60)),
    edit(5, "Zoloft gave me insomnia, I meant", id=1, author="a1"),
    edit(6, "never mind", id=2, author="a2"),
    Deletion(source="bluesky", id="3"),
    Deletion(source="bluesky", author="a4"),
    AccountState(source="bluesky", author="a6", active=False, at=NOON),
    post(103, "Lipitor gives me leg cramps", source="x", withheld=True),
    post(104, "Zoloft " * 8000),  # past the limit
    Gap(source="bluesky", started_at=NOON, ended_at=NOON + timedelta(hours=1), reason="HTTP 503"),
    Position(source="bluesky", at=datetime(2026, 3, 4, tzinfo=UTC), cursor="end"),
]


def everything(store):
    """Every row that must not depend on the runner, the database or a fault."""
    return {
        **snapshot(store),
        "hidden": rows(store, tables.account_states, "author", "hidden"),
        "tombstones": rows(store, tables.tombstones, "key", "kind", "reason", "revised_at"),
        **{table.name: rows(store, table) for table in (tables.dead_letters, tables.gaps, tables.sources)},
    }


def send(events):
    producer = open_producer(load_settings())
    producer.run(events)
    return producer.totals


class Worker:
    """`sidestream worker` in a process of its own, with this test's variables."""

    def __init__(self, log, *arguments, **variables):
        self.log = log
        command = [sys.executable, "-m", "sidestream.services.cli", "worker", *map(str, arguments)]
        variables = {"SIDESTREAM_METRICS_PORT": "0", "OMP_NUM_THREADS": "1", **os.environ, **variables}
        with log.open("wb") as output:
            self.process = subprocess.Popen(command, env=variables, stdout=output, stderr=output)

    def said(self, words):
        return words in self.log.read_text()

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE_S)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Workers:
    """A test's workers. Every wait fails at once, with the log, if one of them has ended by itself."""

    def __init__(self, folder):
        self._folder = folder
        self._all = []

    def start(self, *arguments, **variables):
        self._all.append(Worker(self._folder / f"worker-{len(self._all)}.log", *arguments, **variables))
        return self._all[-1]

    def until(self, check):
        living = [worker for worker in self._all if worker.process.returncode is None]

        def checked():
            for worker in living:
                assert worker.process.poll() is None, worker.log.read_text()
            try:
                return check()
            except Unavailable:
                return None

        return eventually(checked, every_s=0.5)

    def drain(self):
        """Wait until every message has been committed. Topics are read in order, so none is in between."""
        self.until(lambda: not any(backlog.lag for backlog in read_backlogs(load_settings())))

    def until_in_group(self, count):
        self.until(lambda: sum(backlog.workers for backlog in read_backlogs(load_settings())) == count)

    def close(self):
        for worker in self._all:
            worker.kill()
            print(worker.log.read_text(), end="", file=sys.stderr)
