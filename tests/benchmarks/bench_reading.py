"""Speed and memory of reading plus the drug filter on one core. An argument sets the number of posts.

The posts are invented: twenty English words each, drawn by frequency, and one in twenty names a drug.
"""

import gzip
import json
import random
import resource
import subprocess
import sys
from collections import Counter
from itertools import accumulate, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

FORMATS = {
    "native": lambda n, text: json.dumps(
        {"id": str(n), "created_at": "2026-03-01T10:00:00Z", "author": f"u{n % 9973}", "text": text}
    ),
    "csv": lambda n, text: f'{n},1772359200,u{n % 9973},"{text}"',
    "jetstream": lambda n, text: json.dumps(
        {
            "did": f"did:plc:{n % 9973}",
            "time_us": 1772359200000000 + n,
            "kind": "commit",
            "commit": {
                "operation": "create",
                "collection": "app.bsky.feed.post",
                "rkey": str(n),
                "record": {"createdAt": "2026-03-01T10:00:00.000Z", "langs": ["en"], "text": text},
            },
        }
    ),
}


def write(path, kind, posts):
    from wordfreq import get_frequency_dict

    chance = random.Random(0)
    frequency = get_frequency_dict("en")
    words, weights = list(frequency), list(accumulate(frequency.values()))
    with gzip.open(path, "wt", compresslevel=1, encoding="utf-8") as file:
        file.write("id,date,author,text\n" * (kind == "csv"))
        for n in range(posts):
            text = " ".join(chance.choices(words, cum_weights=weights, k=20))
            file.write(FORMATS[kind](n, text + " Zoloft" * (n % 20 == 0)) + "\n")


def measure(path, kind, posts):
    from sidestream.streams.archives import read_archives
    from sidestream.streams.drug_filter import DrugFilter
    from sidestream.streams.identity import Keys
    from sidestream.streams.intake import Intake

    intake = Intake(DrugFilter(path.with_name("no-watchlist.toml")), Keys(b"benchmark"))
    outcomes = (item if isinstance(item, str) else "kept" for item in map(intake, read_archives([path])))
    counts, start = Counter(), process_time()
    for size in (posts // 10, posts - posts // 10):
        counts.update(islice(outcomes, size))
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
            2**20 if sys.platform == "darwin" else 2**10
        )
        rate = counts.total() / (process_time() - start)
        print(f"{kind}: {counts.total():,} posts, {rate:,.0f} a CPU second, peak {peak_mb:.0f} MB")


def main(posts="1000000", step=None, kind=None, path=None):
    if step:
        return {"write": write, "measure": measure}[step](Path(path), kind, int(posts))
    with TemporaryDirectory() as folder:
        for kind in FORMATS:
            # Each step has a process of its own, so that the peak is that of reading alone.
            for step in ("write", "measure"):
                subprocess.run(
                    [sys.executable, __file__, posts, step, kind, f"{folder}/posts.gz"], check=True
                )
    return None


if __name__ == "__main__":
    main(*sys.argv[1:])
