"""Counting by difference always ends where counting afresh does, and every figure is of the same people."""

import random
from datetime import timedelta

from msgspec.structs import replace
from sqlalchemy import select

from sidestream.services.figures import counts
from sidestream.services.signals import job
from sidestream.services.signals.disproportionality import read_disproportionality
from sidestream.services.store import StoreSink, tables
from sidestream.streams.messages import Batch, Removal
from tests.fakes import rows
from tests.services.signals.scenes import CONCEPTS, START, Scene, every_alert, write

STORY = "Day three on Zoloft and I woke up on the floor, and they say that I had a long seizure"
COUNTS = (
    tables.daily_counts,
    tables.daily_volumes,
    tables.daily_models,
    tables.pair_totals,
    tables.drug_totals,
)


def total(store, concept, dataset=None):
    own = tables.pair_totals.c.drug == "sertraline", tables.pair_totals.c.concept_id == CONCEPTS[concept]
    with store.read() as connection:
        return connection.scalar(select(counts.total_people(tables.pair_totals, dataset)).where(*own))


def test_any_run_of_changes_ends_where_a_fresh_count_does(store, monkeypatch):
    monkeypatch.setattr(job, "_POSTS_A_TRANSACTION", 9)
    chance, scene, stored = random.Random(3), Scene(), []

    def invent():
        fields = {"author": chance.choice([None, "ann", "bo", "cy"]), "source": chance.choice("xy")}
        fields |= {"text": STORY} if chance.random() < 0.2 else {}
        concepts = chance.sample(["Rash", "Urticaria", "Convulsion", "uncoded"], chance.randrange(3))
        concepts = ["Convulsion"] if "text" in fields else concepts
        more = {
            "tags": ["lack_of_effect"] * ("text" not in fields and chance.random() < 0.3),
            "assumed": chance.random() < 0.2,
        }
        day, drug = chance.choice([None, 0, 1, 2]), chance.choice(["sertraline", "metformin"])
        return scene.add(day, drug, *concepts, dataset=chance.choice(["", "forum"]), **more, **fields)[0]

    for step in range(1, 13):
        later = START + timedelta(step)
        edits = [replace(invent(), key=old.key) for old in chance.sample(stored, len(stored) // 6)]
        edits = [replace(edit, post=replace(edit.post, revised_at=later)) for edit in edits]
        removals = [
            Removal(key=old.key, reason="deleted") for old in chance.sample(stored, len(stored) // 10)
        ]
        stored += (new := [invent() for _ in range(8)])
        StoreSink(store, "test").write(Batch(documents=new + edits, removals=removals))
        if step % 3 != 1:
            job.detect(store)

    def result():
        alerts = {(a.id, a.observed, a.posts, a.started_at, a.last_at) for a in every_alert(store)}
        return alerts, [rows(store, table) for table in COUNTS]

    by_difference, found = result(), tables.findings
    with store.read() as connection:
        query = select(counts.people(found)).where(found.c.counted, found.c.drug == "sertraline")
        assert connection.scalar(query.where(found.c.concept == "Rash")) == total(store, "Rash") > 1
    monkeypatch.setattr(job, "_METHOD", 0)
    assert job.detect(store)
    assert result() == by_difference


def test_a_person_counts_once_over_days_sources_and_datasets(store):
    scene = Scene()
    for day, source in enumerate("xyx"):
        scene.add(day, "sertraline", "Convulsion", author="ann", source=source)
    scene.add(9, "sertraline", "Convulsion", text=STORY)
    scene.add(200, "sertraline", "Convulsion", text=STORY.upper())
    scene.add(9, "sertraline", "Convulsion", author=None, people=2)
    (alert,) = scene.play(store)
    pair = "sertraline", CONCEPTS["Convulsion"]
    with store.read() as connection:
        measured = read_disproportionality(connection, [pair])[pair]
    assert (alert.observed, total(store, "Convulsion"), measured.reports, alert.posts) == (4, 4, 4, 7)
    scene.add(3, "sertraline", "Convulsion", author="ann", dataset="forum")
    scene.play(store)
    assert total(store, "Convulsion") == 4


def test_a_copy_counts_once_its_original_is_erased(lite):
    scene = Scene()
    first, *_ = [scene.add(day, "sertraline", "Convulsion", text=STORY)[0] for day in range(3)]
    scene.play(lite)
    write(lite, removals=[Removal(key=first.key, reason="deleted")])
    (alert,) = every_alert(lite)
    assert (alert.observed, alert.posts, scene.day_of(alert.started_at), total(lite, "Convulsion")) == (
        1,
        2,
        1,
        1,
    )


def test_adding_to_a_large_alert_gives_what_reading_it_again_would(lite):
    scene = Scene()
    scene.add(1, "sertraline", "Convulsion", people=120)
    scene.add(2, "sertraline", "Convulsion", text=STORY, author="ann")
    scene.play(lite)
    scene.add(0, "sertraline", "Convulsion", source="mastodon")
    scene.add(2, "sertraline", "Convulsion", author="ann")
    scene.add(3, "sertraline", "Convulsion", text=STORY)
    (alert,) = scene.play(lite)
    assert (alert.observed, alert.posts, alert.sources) == (122, 124, ["bluesky", "mastodon"])
    assert (scene.day_of(alert.started_at), scene.day_of(alert.last_at)) == (0, 2)


def test_a_source_for_each_post_is_one_stream(lite):
    scene = Scene()
    for number in range(400):
        scene.add(number // 10, "sertraline", source=f"page{number}")
    for number in range(8):
        scene.add(38, "sertraline", "Rash", source=f"other{number}")
    assert [alert.observed for alert in scene.play(lite)] == [8]
