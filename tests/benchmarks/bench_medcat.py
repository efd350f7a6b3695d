"""`annotate` beside MedCAT 2's dictionary matching: whole processes, on the same real tweets and reviews.

MedCAT is installed in build/medcat, with its regex tokenizer, SIDER's names and the ADR lexicon.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import msgspec

from sidestream.models import Reaction
from sidestream.models.corpora.sider import lexicon_synonyms, read_terms
from sidestream.models.corpora.smm4h import read_smm4h
from sidestream.models.evaluation.outcomes import Outcome
from sidestream.models.evaluation.scores import score
from tests.benchmarks.measuring import DATA, ROOT, SIDESTREAM, both_kinds, run, write_lines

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
    kinds, dev = both_kinds(), read_smm4h(DATA / "smm4h" / "dev")
    prepare_medcat(folder)
    labelled = write_lines(folder / "dev.jsonl", ({"id": post.id, "text": post.text} for post in dev))
    for name, system in (("sidestream", ours), ("MedCAT", theirs)):
        outcomes = [
            Outcome(post, True, found) for post, found in zip(dev, system(labelled, folder)[1], strict=True)
        ]
        print(f"{name}: end-to-end F1 {score(outcomes, 'end_to_end_overlap').f1:.3f} on SMM4H dev")
    for kind, posts in kinds.items():
        stream = write_lines(folder / "stream.jsonl", posts)
        rounds = [
            [ours(stream, folder)[0], *(theirs(stream, folder, count)[0] for count in (1, os.cpu_count()))]
            for _ in range(3)
        ]
        rate, *others = (len(posts) / median(seconds) for seconds in zip(*rounds, strict=True))
        print(f"{kind}: {rate:,.0f} a second, {rate / max(others):.2f} of MedCAT's best, {max(others):,.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
