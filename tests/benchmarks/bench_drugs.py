"""The drug finder's load time, its cost for a post, and its growth on hostile text. CPU time.

Real posts are read if `SIDESTREAM_DATA` has them.
"""

import gzip
import json
import os
import random
import string
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from wordfreq import get_frequency_dict

from sidestream.config.watchlist_import import parse_drug_list
from sidestream.models.drugs import DrugFinder
from sidestream.models.drugs.editing import WatchlistEditor

POSTS = 20_000


def seconds(finder, texts):
    start = process_time()
    for text in texts:
        finder.find(text)
    return process_time() - start


def real_posts(finder):
    folder = Path(os.environ.get("SIDESTREAM_DATA", "")) / "patient-text"
    for kind, count in (("tweets", POSTS), ("webmd", POSTS // 4)):
        if (path := folder / f"{kind}.jsonl.gz").exists():
            with gzip.open(path, "rt", encoding="utf-8") as lines:
                texts = [json.loads(line)["text"] for line in islice(lines, count)]
            print(f"a real post ({kind}): {seconds(finder, texts) / len(texts) * 1e6:.0f} µs")


def import_seconds():
    text = "\n".join(f"compound {number}" for number in range(POSTS))
    with TemporaryDirectory() as folder:
        start = process_time()
        editor = WatchlistEditor(Path(folder, "watchlist.toml"))
        for _, drug in parse_drug_list(text, "list", custom=True):
            editor.add_usable(drug)
        editor.save()
        return process_time() - start


def main():
    start = process_time()
    finder = DrugFinder()
    finder.find("sertaline, then a beta blocker")  # some tables are built on first use
    print(f"load: {process_time() - start:.3f} s")
    real_posts(finder)
    print(f"import of {POSTS:,} custom names: {import_seconds():.1f} s")

    chance = random.Random(0)
    frequency = get_frequency_dict("en")
    words = chance.choices(list(frequency), list(frequency.values()), k=POSTS * 20)
    posts = [" ".join(words[at : at + 20]) for at in range(0, len(words), 20)]
    print(f"20 English words: {seconds(finder, posts) / POSTS * 1e6:.0f} µs")
    print(
        f"the same with a drug: {seconds(finder, [f'{post} Zoloft' for post in posts]) / POSTS * 1e6:.0f} µs"
    )

    def letters(count):
        return "".join(chance.choices(string.ascii_lowercase, k=count))

    hostile = {
        "new words": lambda: letters(9) + " ",
        "near misses": lambda: f"sertral{letters(3)} ",
        "glued names": lambda: "xanax" * 8 + letters(7) + " ",
        "ambiguous names": lambda: "iron ",
        "disguises": lambda: f"s*rtr*l{letters(3)} ",
        "pills": lambda: "the pill ",
        "entities": lambda: "&amp;amp;",
        "dots": lambda: "a.",
        "hyphens": lambda: "a-",
        "handles": lambda: "a@",
        "accents": lambda: "e\u0301",
    }
    for name, piece in hostile.items():
        texts = ["Zoloft " + "".join(piece() for _ in range(size))[:size] for size in (12_500, 50_000)]
        short, long = (seconds(finder, [text]) * 1e3 for text in texts)
        print(f"{name}: {short:.0f} ms for 12,500 characters, {long:.0f} ms for 50,000")


if __name__ == "__main__":
    main()
