"""Replay real archives into a throwaway database, and print every alert with its posts, to be read.

python -m tests.benchmarks.real_alerts tweets.jsonl.gz reddit-posts.csv=semaglutide

Each file is a dataset. `=DRUG` marks a file as being about that drug.
"""

import argparse
import tempfile
from pathlib import Path

from sqlalchemy import func, select

from sidestream.config import Settings
from sidestream.services.running import EmbeddedRun
from sidestream.services.signals.alerts import evidence, read_alerts
from sidestream.services.signals.job import detect
from sidestream.services.store import open_store, tables
from sidestream.services.store.documents import load_documents
from sidestream.streams.archives import ArchiveOptions, read_archives

POSTS_OF_A_SPIKE = 8
CONTEXT = 140


def report(connection, dataset):
    found = read_alerts(connection, tables.alerts.c.dataset == dataset)
    posts = connection.scalar(select(func.count()).where(tables.posts.c.dataset == dataset))
    serious = [alert for alert in found if alert.kind == "serious"]
    print(
        f"\n# {dataset}: {posts:,} posts stored, {len(found) - len(serious)} spikes, {len(serious)} serious"
        f" alerts ({len(serious) / max(posts, 1) * 10_000:.0f} in 10,000 posts)"
    )
    for alert in sorted(found, key=lambda alert: alert.kind, reverse=True):
        figures = f"{alert.observed} observed, {alert.expected} expected, one thread: {alert.one_thread}"
        print(f"{alert.kind}: {alert.title}, from {alert.started_at}; {figures}")
        keys = [row.post_key for row in connection.execute(evidence(alert.id)) if row.role == "counted"]
        for document in load_documents(connection, keys[: POSTS_OF_A_SPIKE if alert.kind == "spike" else 3]):
            # A rise in a special situation may have no reaction.
            spans = sorted(document.reactions, key=lambda each: each.concept_id != alert.concept_id)
            start, end = (spans[0].start, spans[0].end) if spans else (0, 0)
            text = document.post.text
            print(f"    {text[start:end]!r} in {text[max(start - CONTEXT, 0) : end + CONTEXT]!r}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archives", nargs="+", metavar="FILE[=DRUG]")
    archives = [archive.partition("=") for archive in parser.parse_args().archives]
    with (
        tempfile.TemporaryDirectory() as folder,
        open_store(Settings(db=f"sqlite:///{folder}/a.db")) as store,
    ):
        for name, _, drug in archives:
            path = Path(name)
            EmbeddedRun(store, "replay", path.name)(read_archives([path], ArchiveOptions(drug=drug or None)))
            detect(store)
            with store.read() as connection:
                report(connection, path.name)


if __name__ == "__main__":
    main()
