"""How long `cases export` takes for many cases, each with two reactions, two drugs and a paragraph of text.

python -m tests.benchmarks.bench_cases [CASES]
"""

import os
import resource
import sys
import tempfile
from pathlib import Path

from sidestream.config import Settings
from sidestream.services.store import open_store
from tests.benchmarks.measuring import SIDESTREAM, run
from tests.services.cases.conftest import ADDRESSES, Desk

TEXT = (
    "Female, aged 34, on Zoloft 50 mg and also metformin. A seizure after two days, nausea, then hospital. "
)


def main(count):
    os.environ.update({f"SIDESTREAM_{name.upper()}": value for name, value in ADDRESSES.items()})
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with open_store(Settings(db=f"sqlite:///{folder / 'sidestream.db'}")) as store:
            desk = Desk(store)
            desk.receive(*(f"{TEXT}{'And so it went on. ' * 25}({number})" for number in range(count)))
            for item in list(desk.inbox()):
                desk.open(item.post.key, reviewer="kim")
            desk.load_meddra()  # afterwards, so that the first export has to code them all
        for format in ("e2b", "cioms", "json"):
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            command = [SIDESTREAM, "cases", "export", "--draft", "--format", format, "--output", format]
            seconds = run(command, folder).seconds
            cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
            size = (folder / format).stat().st_size / 2**20
            print(f"{count:,} cases as {format}: {seconds:.1f} s ({cpu:.1f} s of CPU), {size:.1f} MiB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
