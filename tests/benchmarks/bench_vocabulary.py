"""A full-size MedDRA release, and the periodic report on a large database, each as a whole process."""

import resource
import sys
import tempfile
from pathlib import Path

from sqlalchemy import func, select

from sidestream.config import Settings
from sidestream.models.normaliser import Concepts
from sidestream.services.store import open_store, tables
from tests.benchmarks.large_database import fill
from tests.benchmarks.measuring import SIDESTREAM, run
from tests.services.vocabulary.releases import full_size

POSTS = int(sys.argv[1]) if sys.argv[1:] else 120_000


def measure(name, folder, *arguments):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    seconds = run([SIDESTREAM, *arguments], folder).seconds
    busy = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    print(f"{name:<44} {seconds:5.1f} s, {busy:5.1f} s of CPU", flush=True)


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    settings = Settings(db=f"sqlite:///{folder / 'sidestream.db'}")
    with open_store(settings) as store:
        fill(store, POSTS)
        with store.read() as connection:
            drug = tables.post_drugs.c.drug
            busiest = select(drug, func.count()).group_by(drug).order_by(func.count().desc())
            drug, posts = connection.execute(busiest).first()
    print(f"{POSTS:,} posts, of which {posts:,} are about the reported drug")
    for suffix in ("json", "docx", "xlsx", "html"):
        measure(f"report as {suffix}", folder, "report", drug, "--output", f"report.{suffix}")
    for version in ("1.0", "1.1"):
        release = full_size(list(Concepts.load(settings).names.values()), version).write(folder / version)
        measure(f"vocab import of 90,000 terms, version {version}", folder, "vocab", "import", release)
