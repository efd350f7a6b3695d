"""Rises over weeks in a forum, and the broader series: situations, classes and overlapping groups."""

import random
from pathlib import Path

import pytest

from sidestream.config import Settings
from sidestream.services.signals import history
from sidestream.services.signals.alerts import evidence
from sidestream.services.signals.trends import read_trend
from sidestream.services.store import open_store
from tests.services.signals.scenes import CONCEPTS, DRUGS, Scene, pairs, standing, write

SSRIS = ("sertraline", "fluoxetine", "citalopram", "paroxetine")


@pytest.fixture
def forum():
    """A review a day of each of two drugs, for 300 days."""
    return Scene().usual(range(300), DRUGS[:2], posts=1)


def trickle(scene, days, *concepts, **fields):
    return [scene.add(day, "sertraline", *concepts, **fields)[0] for day in days]


def test_a_dozen_people_in_ten_weeks_are_one_alert(store, forum):
    planted = trickle(forum, range(200, 270, 6), "Tremor")
    (alert,) = forum.play(store)
    assert (alert.drug, alert.concept, alert.observed) == ("sertraline", "Tremor", 12)
    assert alert.expected < 1 and 230 <= (alert.detected_on - forum.start.date()).days <= 250
    with store.read() as connection:
        assert set(connection.scalars(evidence(alert.id))) == {document.key for document in planted}


def test_the_same_dozen_all_year_are_the_usual_level(lite, forum):
    trickle(forum, range(0, 300, 6), "Tremor")
    assert forum.play(lite) == []


def test_one_person_for_ten_weeks_is_no_rise(lite, forum):
    trickle(forum, range(200, 270, 3), "Tremor", author="loud")
    assert forum.play(lite) == []


def test_a_busy_stream_is_judged_by_days_alone(lite, forum, monkeypatch):
    monkeypatch.setattr(history, "BUSY_PEOPLE_A_DAY", 1)
    trickle(forum, range(200, 270, 6), "Tremor")
    assert forum.play(lite) == []


def test_an_earlier_rise_does_not_hide_a_slow_one(lite, forum):
    trickle(forum, range(100, 120), "Tremor")
    trickle(forum, range(220, 290, 6), "Tremor")
    assert [alert.observed for alert in forum.play(lite)] == [20, 12]


def test_pieces_in_any_order_find_the_same(lite, forum, tmp_path):
    trickle(forum, range(200, 270, 6), "Tremor")
    in_time = sorted(forum.documents, key=lambda document: document.post.created_at)
    pieces = [in_time[start : start + 80] for start in range(0, len(in_time), 80)]
    random.Random(2).shuffle(pieces)
    with open_store(Settings(db=f"sqlite:///{tmp_path / 'pieces.db'}")) as other:
        for piece in pieces:
            write(other, piece)
        found = [(a.observed, a.expected, a.strength, a.detected_on) for a in standing(other)]
    assert found == [(a.observed, a.expected, a.strength, a.detected_on) for a in forum.play(lite)] != []


def test_a_situation_rises_like_a_reaction(store, forum):
    trickle(forum, range(0, 300, 15), tags=["lack_of_effect"])
    trickle(forum, range(200, 270, 3), tags=["lack_of_effect"])
    (alert,) = forum.play(store)
    assert (alert.kind, alert.concept_id) == ("spike", "situation:lack_of_effect")
    assert (alert.title, alert.label) == ("Lack of effect with sertraline", "unknown")
    with store.read() as connection:
        trend = read_trend(connection, "sertraline", alert.concept_id, days=300)
    assert sum(point.observed for point in trend.points) == 44 and alert.observed >= 24


@pytest.mark.parametrize(("people", "drug"), [((2, 2, 2, 2), "ssri"), ((8, 0, 0, 1), "sertraline")])
def test_a_class_alerts_for_what_no_one_drug_explains(lite, people, drug):
    scene = Scene().usual(range(40), [*SSRIS, "venlafaxine", "metformin"], posts=3)
    for name, count in zip(SSRIS, people, strict=True):
        scene.add(36, name, "Tremor", people=count)
    (alert,) = scene.play(lite)
    assert (alert.drug, alert.observed) == (drug, 8)
    with lite.read() as connection:
        points = read_trend(connection, "ssri", CONCEPTS["Tremor"], days=4).points
    assert (points[0].observed, points[0].volume, points[0].spike) == (
        sum(people),
        12 + sum(people),
        drug == "ssri",
    )


def test_of_overlapping_groups_the_smallest_alerts(scene):
    skin = '"Rash", "Urticaria", "Pruritus"'
    Path("groups.toml").write_text(f'[groups]\nAll = [{skin}, "Tremor"]\nSkin = [{skin}]')
    for day in (40, 41):
        for concept in ("Rash", "Urticaria", "Pruritus"):
            scene.add(day, "sertraline", concept, people=2 if day == 40 else 1)
    with open_store(Settings(groups=Path("groups.toml"))) as store:
        assert pairs(scene.play(store)) == [("sertraline", "Skin")]


@pytest.mark.parametrize(("threads", "alerts"), [((), 1), ((80,), 1), ((70, 80, 90), 0)])
def test_in_an_archive_of_whole_threads_a_day_is_one_conversation(lite, threads, alerts):
    scene = Scene().usual(range(110), DRUGS[:1], posts=1)
    for day in threads:
        scene.add(day, "sertraline", people=50)
    scene.add(100, "sertraline", "Rash", people=8)
    assert len(scene.play(lite)) == alerts


def test_a_surge_of_talk_is_one_conversation_even_with_no_thread_named(lite):
    scene = Scene().usual(range(50), DRUGS[:1], posts=2)
    scene.add(40, "sertraline", people=60)
    scene.add(40, "sertraline", "Rash", people=14)
    assert scene.play(lite) == []
