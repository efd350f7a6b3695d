"""`vocab read` on TAC 2017: its accuracy on labels that a retrained reader never saw, and its speed."""

import gzip
import json
import os
import sys
import tempfile
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path

from sidestream.models.bundle import model_folder
from sidestream.models.labels.training.build import train_labels
from sidestream.models.labels.training.corpus import TAC, is_held_out
from sidestream.models.normaliser import Concepts
from tests import labels as made
from tests.benchmarks.measuring import DATA, SIDESTREAM, run

FIELDS = {
    "boxed warnings": "boxed_warning",
    "warnings and precautions": "warnings_and_cautions",
    "adverse reactions": "adverse_reactions",
}


def main():
    if not (DATA / TAC).exists():
        print(f"skipped: needs {DATA / TAC}; set SIDESTREAM_DATA")
        sys.exit(0)
    sections, terms = defaultdict(dict), defaultdict(set)
    for section in json.loads(gzip.decompress((DATA / TAC).read_bytes())):
        sections[section["label_id"]][FIELDS[section["section_name"]]] = section["section_text"]
        terms[section["label_id"]] |= {
            str(row[1]) for row in section["adverse_events"] if row[-1] != "animal"
        }
    with tempfile.TemporaryDirectory() as scratch:
        accuracy(Path(scratch), {name: own for name, own in sections.items() if is_held_out(name)}, terms)
        speed(Path(scratch), sections)


def accuracy(folder, sections, terms):
    train_labels(DATA, folder, held_out=is_held_out)
    concepts = Concepts(model_folder("normaliser"))
    records = [made.record(name, "", **own) for name, own in sections.items()]
    files = {"openFDA": [made.openfda(folder / "labels.json", records)]}
    for kind, write in {"SPL": made.spl, "text": made.smpc}.items():
        files[kind] = [folder / f"{name}.{kind}" for name in sections]
        for path, (name, own) in zip(files[kind], sections.items(), strict=True):
            path.write_text(write(name, "", **own), encoding="utf-8")
    wanted = [{concepts.answered(one) for one in map(concepts.find, terms[name]) if one} for name in sections]
    # Counting the terms that are no concept of ours as missed gives the lower figure.
    beyond = [sum(not concepts.find(term) for term in terms[name]) for name in sections]
    print(
        f"{len(sections)} held-out labels, with {sum(map(len, wanted)):,} concepts and {sum(beyond)} others"
    )
    for kind, paths in files.items():
        lines = run([SIDESTREAM, "vocab", "read", *paths, "--json", "--models", folder], folder).output
        found = [{one["concept_id"] for one in json.loads(line)["effects"]} for line in lines.splitlines()]
        rows = [
            (len(ours & theirs), len(ours), len(theirs)) for ours, theirs in zip(found, wanted, strict=True)
        ]
        right, answered, listed = map(sum, zip(*rows, strict=True))
        mean = sum(2 * both / max(1, ours + theirs) for both, ours, theirs in rows) / len(rows)
        print(
            f"{kind:8} precision {right / answered:.3f}, recall {right / listed:.3f}, "
            f"F1 {2 * right / (answered + listed):.3f} ({2 * right / (answered + listed + sum(beyond)):.3f} "
            f"with the others), mean F1 of a label {mean:.3f}"
        )


def speed(folder, sections):
    for count in (100, 1000):
        # Each copy is made different, or the reader would remember it.
        records = [
            made.record(name, "", **{field: f"{text} {number}" for field, text in own.items()})
            for number, (name, own) in enumerate(islice(cycle(sections.items()), count))
        ]
        path, before = made.openfda(folder / "bulk.json", records), os.times()
        measured = run([SIDESTREAM, "vocab", "read", path, "--json"], folder, watch_memory=True)
        used = sum(os.times()[2:4]) - sum(before[2:4])
        print(f"{count:,} labels: {measured.seconds:.0f} s ({used:.0f} s of CPU), {measured.peak_mb:.0f} MB")


if __name__ == "__main__":
    main()
