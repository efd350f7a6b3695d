"""Slow rises planted in real WebMD reviews: what is found, how soon, and the other alerts, beside EARS.

python -m tests.benchmarks.bench_forums [DATA/patient-text/webmd.jsonl.gz] [--readings FILE] [--replay]

The 48 most reviewed products are dealt into two halves by rank. The detector was tuned on the first.
"""

import argparse
import json
import subprocess
import tempfile
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

import numpy as np

from sidestream.config import Settings
from sidestream.models.drugs import DrugFinder
from sidestream.services.vocabulary.groups import load_groups
from tests.benchmarks import forums
from tests.benchmarks.measuring import DATA, SIDESTREAM

METHODS = {"sidestream": forums.Forum.sidestream_alarms, "EARS": forums.Forum.ears_alarms}
KINDS = [
    *(("reaction", people, 10) for people in (6, 8, 12, 18)),
    *(("reaction", 12, weeks) for weeks in (4, 13, 20)),
    *(("lack of effect", people, 10) for people in (8, 12, 24)),
    *(("lack of effect", 24, weeks) for weeks in (4, 20)),
]
KNOWN = {
    "Armour Thyroid Oral": ("2009-07-01", "2009-12-31"),
    "Wellbutrin XL Oral": ("2008-01-01", "2008-12-31"),
}
LAST_YEAR = "2010"

# Invented, for `--replay`.
REACTIONS = {
    "Tinnitus": "ringing in my ears",
    "Epistaxis": "nosebleeds",
    "Hiccups": "hiccups",
    "Dysgeusia": "a metallic taste in my mouth",
    "Alopecia": "hair loss",
    "Contusion": "bruising",
    "Night sweats": "night sweats",
    "Urticaria": "hives",
    "Dyspepsia": "heartburn",
}
OPENINGS = (
    "Took this for years.",
    "Just got my refill.",
    "My doctor put me on this in the spring.",
    "Honestly.",
    "",
)
ENDINGS = ("Calling the pharmacy.", "Not happy.", "Has anyone else had that?", "I may have to switch.", "")
SUFFERING = (
    "It has given me {} since the last bottle.",
    "Now I get {} every day from it.",
    "The worst side effect is {}, which started {n} weeks ago.",
    "After {n} days on these pills I developed {}.",
    "This medicine caused {} for me.",
    "I have had terrible {} ever since I started it.",
)
FAILING = (
    "It no longer works for me.",
    "The last {n} refills have not worked at all.",
    "It stopped working about {n} weeks ago.",
    "This batch does nothing for me.",
    "It doesn't work anymore, not even a little.",
    "These new pills did not help at all, {n} days in.",
)


def sidestream(*arguments, folder):
    done = subprocess.run([SIDESTREAM, *arguments], cwd=folder, check=True, stdout=subprocess.PIPE, text=True)
    return done.stdout.split("\n")[:-1]


def write_posts(posts, folder):
    (Path(folder) / "posts.jsonl").write_text("".join(json.dumps(post) + "\n" for post in posts))


def annotated(posts, kept):
    if not (kept and kept.exists()):
        with tempfile.TemporaryDirectory() as folder:
            write_posts(posts, folder)
            lines = sidestream("annotate", "posts.jsonl", "--json", folder=folder)
        if kept:
            kept.write_text("\n".join(lines), encoding="utf-8")
    else:
        lines = filter(None, kept.read_text(encoding="utf-8").split("\n"))
    return list(map(json.loads, lines))


def score(name, forum, seeds):
    print(f"\n{name}: {forum.drug_years:.0f} drug-years")
    found = {method: defaultdict(list) for method in METHODS}
    for method, alarms_of in METHODS.items():
        others = len(forums.episodes(alarms_of(forum)))
        print(f"  {method}: {others} other alerts, {others / forum.drug_years:.2f} a drug-year")
    for seed in range(seeds):
        planted = forum.planting(np.random.default_rng(seed), KINDS * 2)
        for method, alarms_of in METHODS.items():
            alarms = alarms_of(planted)
            for rise in planted.planted:
                found[method][rise.kind].append(forums.delay(rise, alarms))
    print(f"  {'planted':<16}people weeks count" + "".join(f"{method:>12}  days" for method in METHODS))
    for kind in filter(found["sidestream"].get, KINDS):
        line = f"  {kind[0]:<16}{kind[1]:>6}{kind[2]:>6}{len(found['sidestream'][kind]):>6}"
        for method in METHODS:
            delays = [delay for delay in found[method][kind] if delay is not None]
            line += f"{len(delays) / len(found[method][kind]):>12.0%}{np.median(delays or [np.nan]):>6.0f}"
        print(line)


def describe_known(reviews, groups, names):
    forum = forums.Forum(reviews, groups)
    alerts = forums.episodes(forum.sidestream_alarms())
    for product, period in KNOWN.items():
        first, last = map(date.fromisoformat, period)
        drug = next(review.drug for review in reviews if review.product == product)
        print(f"\n{product}, {first} to {last}")
        for name, within in (
            ("before", lambda day, a=first: day < a),
            ("then", lambda day, a=first, z=last: a <= day <= z),
        ):
            own = [review for review in reviews if review.product == product and within(review.day)]
            failing = sum((drug, forums.LACK_OF_EFFECT) in review.pairs for review in own)
            print(f"  {name}: {len(own)} reviews, {failing} of lack of effect")
        for series, began, detected, _ in alerts:
            if series.drug == drug and first.toordinal() <= detected <= last.toordinal() + 91:
                what = names.get(series.concept_id, series.concept_id)
                print(
                    f"  alert: {what}, from {date.fromordinal(began)}, found on {date.fromordinal(detected)}"
                )


def replay(posts, products):
    """Two years of these products with 12 rises of invented posts, through the models and the commands."""
    random, finder = np.random.default_rng(0), DrugFinder()
    posts = [post for post in posts if post["drug"] in products and "2008" <= post["created_at"] < "2010"]
    by_drug = {finder.resolve(product): product for product in products}
    rises = {}
    concepts = [*REACTIONS, *["Lack of effect"] * 3]
    for drug, concept in zip(random.permutation(sorted(by_drug)).tolist(), concepts, strict=False):
        began = next(date.fromisoformat(p["created_at"][:10]) for p in posts if p["drug"] == by_drug[drug])
        earliest = began + timedelta(forums.FIRST_PLANTED_DAY)
        rises[drug, concept] = first = earliest + timedelta(
            int(random.integers(max((date(2009, 10, 20) - earliest).days, 1)))
        )
        for number in range(12 if concept in REACTIONS else 24):
            middle = str(random.choice(SUFFERING if concept in REACTIONS else FAILING))
            words = (
                random.choice(OPENINGS),
                middle.format(REACTIONS.get(concept), n=number + 2),
                random.choice(ENDINGS),
            )
            day = first + timedelta(int(random.integers(70)))
            post = {"id": f"{drug} {number}", "created_at": str(day), "drug": by_drug[drug]}
            posts.append(post | {"text": " ".join(words).strip()})
    with tempfile.TemporaryDirectory() as folder:
        write_posts(posts, folder)
        sidestream("replay", "posts.jsonl", "--trust-drug-field", "--json", folder=folder)
        spikes = list(
            map(json.loads, sidestream("alerts", "--all", "--kind", "spike", "--json", folder=folder))
        )
    found, others = 0, list(spikes)
    for (drug, concept), first in rises.items():
        in_time = str(first), str(first + timedelta(70 + forums.GRACE_DAYS))
        own = [spike for spike in spikes if (spike["drug"], spike["concept"]) == (drug, concept)]
        own = [spike for spike in own if in_time[0] <= (spike["detected_on"] or "") <= in_time[1]]
        found, others = found + bool(own), [spike for spike in others if spike not in own]
        verdicts = [f"found on {spike['detected_on']}, {spike['observed']} people" for spike in own]
        print(f"  {concept} with {drug} from {first}: {'; '.join(verdicts) or 'missed'}")
    for spike in others:
        print("  other: {concept} with {drug}, {detected_on}, {observed} people".format(**spike))
    print(
        f"{len(posts):,} posts: {found} of {len(rises)} rises found, beside {len(others)} other alerts"
        f" in {2 * len(by_drug)} drug-years"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path, nargs="?", default=DATA / "patient-text" / "webmd.jsonl.gz")
    parser.add_argument("--readings", type=Path, help="Keeps what the models read, for the next run.")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument(
        "--replay", action="store_true", help="Plant posts, not counts, in the top 24 products."
    )
    arguments = parser.parse_args()
    if not arguments.reviews.exists():
        print(f"skipped: needs {arguments.reviews}; set SIDESTREAM_DATA")
        return
    posts, ranked = forums.read_posts(arguments.reviews)
    if arguments.replay:
        replay(posts, ranked[:24])
        return
    wanted = {*ranked[:48], *KNOWN}
    posts = [post for post in posts if post["drug"] in wanted and post["created_at"][:4] <= LAST_YEAR]
    readings = annotated(posts, arguments.readings)
    reviews, groups = list(forums.as_reviews(posts, readings)), load_groups(Settings())
    for name, products, seeds in (
        ("tuned on", ranked[0:48:2], 0),
        ("held out", ranked[1:48:2], arguments.seeds),
    ):
        score(name, forums.Forum([review for review in reviews if review.product in products], groups), seeds)
    names = {one["concept_id"]: one["concept"] for reading in readings for one in reading["reactions"]}
    describe_known(reviews, groups, names)


if __name__ == "__main__":
    main()
