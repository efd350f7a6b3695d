"""Unlabelled posts, from which a small network learns what a larger one would say."""

import csv
import gzip
import json
from pathlib import Path


def read_unlabelled(data: Path) -> list[str]:
    """The texts under `streams/`, from gzipped JSON Lines and Reddit's CSV. None if it is missing."""
    texts: list[str] = []
    for path in sorted((data / "streams").glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            texts += (json.loads(line)["text"] for line in lines)
    for path in sorted((data / "streams").glob("*.csv")):
        with path.open(encoding="utf-8", newline="") as lines:
            for row in csv.DictReader(lines):
                texts.append("\n\n".join(filter(None, map(row.get, ("title", "selftext", "body")))))
    return texts
