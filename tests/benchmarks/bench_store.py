"""The room that a real review takes in SQLite, with its counts and alerts, and which tables take it.

python -m tests.benchmarks.bench_store [REVIEWS]
"""

import gzip
import json
import sqlite3
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from tests.benchmarks.measuring import DATA, SIDESTREAM, run, write_lines

REVIEWS = DATA / "patient-text" / "webmd.jsonl.gz"
BY_TABLE = """SELECT tbl_name, sum(pgsize), sum(pgsize * (type = 'index')) FROM dbstat
    JOIN sqlite_schema USING (name) GROUP BY tbl_name ORDER BY 2 DESC LIMIT 6"""


def real_reviews(count):
    """Spread over the file, so that they are of as many drugs and days as the whole."""
    with gzip.open(REVIEWS, "rt", encoding="utf-8") as file:
        lines = file.readlines()
    return [json.loads(line) for line in lines[:: max(1, len(lines) // count)][:count]]


def main(folder, count):
    reviews, database = real_reviews(count), folder / "reviews.db"
    archive = write_lines(folder / "reviews.jsonl", reviews)
    command = [SIDESTREAM, "replay", archive, "--trust-drug-field", "--db", f"sqlite:///{database}", "--json"]
    stored = json.loads(run(command, folder).output)["stored"]
    size = sum(file.stat().st_size for file in folder.glob("reviews.db*"))
    length = sum(len(review["text"]) for review in reviews) / len(reviews)
    print(f"{stored:,} reviews of {length:.0f} characters: {size / stored:,.0f} bytes of database each")
    # Not every build of SQLite has `dbstat`.
    with closing(sqlite3.connect(database)) as connection, suppress(sqlite3.OperationalError):
        for table, whole, indexes in connection.execute(BY_TABLE):
            print(f"  {table}: {whole / stored:,.0f}, of which indexes {indexes / stored:,.0f}")


if __name__ == "__main__":
    if not REVIEWS.exists():
        print(f"skipped: needs {REVIEWS}; set SIDESTREAM_DATA")
        sys.exit(0)
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), int(sys.argv[1]) if sys.argv[1:] else 5_000)
