"""Whole processes, start-up included: `--help`, `annotate` and `replay` on the real tweets.

python -m tests.benchmarks.bench_commands [TIMES_THE_INPUT]
"""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks.measuring import SIDESTREAM, TWEETS, real_tweets, run, write_lines


def replay(archive, folder, *flags, watch_memory=False):
    with tempfile.TemporaryDirectory() as empty:
        command = [SIDESTREAM, "replay", archive, "--db", f"sqlite:///{empty}/bench.db", "--json", *flags]
        result = run(command, folder, watch_memory)
    return result, json.loads(result.output)


def speed(archive, folder, profile, runs):
    results = [replay(archive, folder, "--profile", profile) for _ in range(runs)]
    seconds, totals = median(result.seconds for result, _ in results), results[0][1]
    print(
        f"replay, {profile}: {totals['read']:,} posts ({totals['stored']:,} stored) in {seconds:.1f} s: "
        f"{totals['stored'] / seconds:,.0f} drug posts a second"
    )


def memory(archive, folder):
    """A run of its own, because watching takes time from the processes."""
    result, totals = replay(archive, folder, watch_memory=True)
    print(f"replay of {totals['read']:,} posts: {result.peak_mb:.0f} MB at most, in all its processes")


def main(folder, times):
    for arguments in (["--help"], ["annotate", "--text", "head spinning since I upped the Zoloft"]):
        seconds = median(run([SIDESTREAM, *arguments], folder).seconds for _ in range(5))
        print(f"{' '.join(arguments[:2])}: {seconds:.2f} s")
    tweets = real_tweets()
    speed(TWEETS, folder, "default", 3)
    speed(TWEETS, folder, "accurate", 1)
    memory(TWEETS, folder)
    # A number makes each copy's text distinct, so that nothing is recognised as a repeat.
    copies = (
        tweet | {"id": f"{copy}-{tweet['id']}", "text": f"{tweet['text']} {copy}{tweet['id']}"}
        for tweet in tweets
        for copy in range(times)
    )
    if times > 1:
        memory(write_lines(folder / "long.jsonl", copies), folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), int(sys.argv[1]) if sys.argv[1:] else 10)
