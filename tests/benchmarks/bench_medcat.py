"""`annotate` beside MedCAT 2's dictionary matching: whole processes, on the same tweets.

MedCAT is installed in build/medcat, with its regex tokenizer, SIDER's names and the ADR lexicon.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec

from sidestream.models import Reaction
from sidestream.models.corpora.sider import lexicon_synonyms, read_terms
from sidestream.models.corpora.smm4h import read_smm4h
from sidestream.models.evaluation.scores import Outcome, score
from tests.benchmarks.measuring import DATA, ROOT, SIDESTREAM, real_tweets, run, write_lines

ENVIRONMENT = ROOT / "build" / "medcat"
MEDCAT = [ENVIRONMENT / "bin" / "python", Path(__file__).with_name("medcat_process.py")]


def prepare_medcat(folder):
    if not ENVIRONMENT.exists():
        subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
        subprocess.run([MEDCAT[0], "-m", "pip", "install", "--quiet", "medcat==2.9.0"], check=True)
    terms = read_terms(DATA / "sider-4.1")
    names = dict(lexicon_synonyms(DATA / "adr-lexicon" / "ADR_lexicon.tsv", terms)) | terms.synonyms
    with (folder / "names.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [("name", "cui", "name_status"), *((*pair, "P") for pair in names.items())]
        )
    run([*MEDCAT, "build", "names.csv", "."], folder)


def ours(posts, folder):
    result = run([SIDESTREAM, "annotate", posts, "--json"], folder)
    records = map(json.loads, result.output.splitlines())
    return result.seconds, [msgspec.convert(record["reactions"], list[Reaction]) for record in records]


def theirs(posts, folder, processes=1):
    result = run([*MEDCAT, "annotate", ".", posts, processes], folder)
    return result.seconds, [
        [
            Reaction(text="", start=start, end=end, status="reported", concept_id=cui)
            for start, end, cui in found
        ]
        for _, found in sorted(map(json.loads, result.output.splitlines()))
    ]


def main(folder):
    tweets, dev = real_tweets(), read_smm4h(DATA / "smm4h" / "dev")
    prepare_medcat(folder)
    stream = write_lines(folder / "stream.jsonl", tweets)
    labelled = write_lines(folder / "dev.jsonl", ({"id": post.id, "text": post.text} for post in dev))
    for name, system in (("sidestream", ours), ("MedCAT", theirs)):
        outcomes = [
            Outcome(post, True, found) for post, found in zip(dev, system(labelled, folder)[1], strict=True)
        ]
        speed, f1 = len(tweets) / system(stream, folder)[0], score(outcomes, "end_to_end_overlap").f1
        print(f"{name}: {speed:,.0f} posts a second, end-to-end F1 {f1:.3f}")
    cores = os.cpu_count()
    print(
        f"MedCAT in {cores} processes: {len(tweets) / theirs(stream, folder, cores)[0]:,.0f} posts a second"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
