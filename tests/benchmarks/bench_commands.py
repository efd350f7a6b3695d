"""Whole processes, start-up included: `--help`, `annotate` and `replay` on the real tweets.

python -m tests.benchmarks.bench_commands [TIMES_THE_INPUT]
"""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks.measuring import SIDESTREAM, TWEETS, real_tweets, run, write_lines


def replay(title, archive, folder, *flags):
    database = f"sqlite:///{folder / title}.db"
    result = run(
        [SIDESTREAM, "replay", archive, "--db", database, "--json", *flags], folder, watch_memory=True
    )
    totals = json.loads(result.output)
    print(
        f"replay, {title}: {totals['read']:,} posts ({totals['stored']:,} stored) in {result.seconds:.1f} s: "
        f"{totals['stored'] / result.seconds:,.0f} drug posts a second, {result.peak_mb:.0f} MB"
    )


def main(folder, times):
    for arguments in (["--help"], ["annotate", "--text", "head spinning since I upped the Zoloft"]):
        seconds = median(run([SIDESTREAM, *arguments], folder).seconds for _ in range(5))
        print(f"{' '.join(arguments[:2])}: {seconds:.2f} s")
    tweets = real_tweets()
    replay("default", TWEETS, folder)
    replay("accurate", TWEETS, folder, "--profile", "accurate")
    # A number makes each copy's text distinct, so that nothing is recognised as a repeat.
    copies = (
        tweet | {"id": f"{copy}-{tweet['id']}", "text": f"{tweet['text']} {copy}{tweet['id']}"}
        for tweet in tweets
        for copy in range(times)
    )
    if times > 1:
        replay(f"{times} times the input", write_lines(folder / "long.jsonl", copies), folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), int(sys.argv[1]) if sys.argv[1:] else 10)
