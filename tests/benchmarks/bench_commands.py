"""Whole processes, start-up included: `--help`, and `annotate` and `replay` on real posts.

python -m tests.benchmarks.bench_commands [TIMES_THE_INPUT]
"""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks.measuring import SIDESTREAM, both_kinds, run, write_lines


def replay(archive, folder, *flags, watch_memory=False):
    with tempfile.TemporaryDirectory() as empty:
        command = [SIDESTREAM, "replay", archive, "--db", f"sqlite:///{empty}/bench.db", "--json", *flags]
        result = run(command, folder, watch_memory)
    return result, json.loads(result.output)


def speed(kind, archive, folder, count):
    def annotate(*flags):
        return count / run([SIDESTREAM, "annotate", archive, "--json", *flags], folder).seconds

    annotated = median(annotate() for _ in range(3))
    replayed = count / median(replay(archive, folder)[0].seconds for _ in range(3))
    print(
        f"{count:,} {kind} a second: annotate {annotated:,.0f}, replay {replayed:,.0f} "
        f"({replayed / annotated:.2f} of it)"
    )
    for profile in ("fast", "accurate"):
        print(f"  annotate --profile {profile}: {annotate('--profile', profile):,.0f}")


def memory(archive, folder):
    """A run of its own, because watching takes time from the processes."""
    result, totals = replay(archive, folder, watch_memory=True)
    print(f"replay of {totals['read']:,} posts: {result.peak_mb:.0f} MB at most, in all its processes")


def main(folder, times):
    for arguments in (["--help"], ["annotate", "--text", "head spinning since I upped the Zoloft"]):
        seconds = median(run([SIDESTREAM, *arguments], folder).seconds for _ in range(5))
        print(f"{' '.join(arguments[:2])}: {seconds:.2f} s")
    kinds = both_kinds()
    for kind, posts in kinds.items():
        archive = write_lines(folder / f"{kind}.jsonl", posts)
        speed(kind, archive, folder, len(posts))
        memory(archive, folder)
    # A number makes each copy's text distinct, so that nothing is recognised as a repeat.
    copies = (
        tweet | {"id": f"{copy}-{tweet['id']}", "text": f"{tweet['text']} {copy}{tweet['id']}"}
        for tweet in kinds["tweets"]
        for copy in range(times)
    )
    if times > 1:
        memory(write_lines(folder / "long.jsonl", copies), folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), int(sys.argv[1]) if sys.argv[1:] else 10)
