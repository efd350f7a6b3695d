import random
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from msgspec.structs import asdict

from sidestream.config import Settings, UserError
from sidestream.services.signals.alerts import evidence, review_alert
from sidestream.services.signals.coverage import WarmUp, warm_up
from sidestream.services.signals.job import adopt_rules, detect, load_rules
from sidestream.services.signals.trends import read_trend
from sidestream.services.store import StoreSink, open_store, tables
from sidestream.services.store.erasure import erase
from sidestream.streams.events import Gap
from sidestream.streams.messages import Batch
from tests.fakes import rows
from tests.services.signals.scenes import (
    CONCEPTS,
    DRUGS,
    START,
    USUAL,
    Scene,
    every_alert,
    pairs,
    standing,
    write,
)

RASH = [("sertraline", "Rash")]
CHAIN_LETTER = "my cousin took Zoloft for three days and broke out in a terrible rash all over her arms"


def test_a_burst_is_one_alert_with_its_evidence(store, scene):
    burst = scene.add(40, "sertraline", "Rash", people=8)
    (alert,) = scene.play(store)
    assert (alert.kind, alert.drug, alert.concept_id) == ("spike", "sertraline", CONCEPTS["Rash"])
    assert (scene.day_of(alert.started_at), alert.observed, alert.label) == (40, 8, "unknown")
    assert 0 < alert.expected < 0.2 and alert.strength > 6 and not alert.one_thread
    with store.read() as connection:
        assert set(connection.scalars(evidence(alert.id))) == {document.key for document in burst}
    assert not detect(store)


def test_ordinary_days_raise_nothing(lite, scene):
    assert scene.usual(range(50, 90)).play(lite) == []


def test_a_burst_of_a_common_reaction_starts_on_its_day_and_ends_there(lite, scene):
    scene.add(35, "sertraline", "Headache", people=14)
    (alert,) = scene.play(lite)
    assert scene.day_of(alert.started_at) == scene.day_of(alert.last_at) == 35


def test_a_slow_rise_is_one_episode(lite, scene):
    for step in range(14):
        scene.add(34 + step, "metformin", "Dizziness", people=1 + step // 4)
    (alert,) = scene.play(lite)
    assert pairs([alert]) == [("metformin", "Dizziness")]
    assert 33 <= scene.day_of(alert.started_at) <= 42 and scene.day_of(alert.last_at) >= 46


def test_an_earlier_spike_does_not_hide_the_next(lite, scene):
    scene.add(25, "sertraline", "Rash", people=60)
    scene.add(45, "sertraline", "Rash", people=5)
    assert [alert.observed for alert in scene.play(lite)] == [60, 5]


def test_a_burst_in_the_warm_up_raises_nothing_and_hides_nothing(lite, scene):
    scene.add(6, "sertraline", "Rash", people=40)
    scene.add(40, "sertraline", "Rash", people=9)
    assert [alert.observed for alert in scene.play(lite)] == [9]


def test_a_lasting_rise_becomes_the_usual_level(lite):
    scene = (
        Scene().usual(range(40), DRUGS[:1]).usual(range(40, 150), DRUGS[:1], shares={**USUAL, "Rash": 0.3})
    )
    (alert,) = scene.play(lite)
    assert scene.day_of(alert.last_at) < 120


@pytest.mark.parametrize("shares", [USUAL, {}], ids=["with patients", "only chatter"])
def test_days_in_the_news_raise_nothing_then_or_later(lite, scene, shares):
    scene.usual([24, 25], DRUGS[:1], posts=400, shares=shares).usual(range(50, 60))
    assert scene.play(lite) == []


def test_one_drug_in_the_news_is_no_rise_across_all_drugs(lite, scene):
    sickening = {"Nausea": 0.6}
    scene.usual(range(50), ["semaglutide"], posts=2, shares=sickening)
    assert scene.usual([45], ["semaglutide"], posts=150, shares=sickening).play(lite) == []


def test_a_rise_spread_over_many_drugs_has_no_drug(lite):
    drugs = [f"drug{number}" for number in range(8)]
    scene = Scene().usual(range(40), drugs, posts=3)
    for drug in drugs:
        scene.add(36, drug, "Tremor", people=2)
    (alert,) = scene.play(lite)
    assert (alert.drug, alert.concept, alert.observed) == (None, "Tremor", 16)


def test_related_concepts_rise_together_and_a_person_counts_once(lite, scene):
    for concepts in (["Rash"], ["Urticaria"], ["Pruritus"]):
        scene.add(40, "sertraline", *concepts, people=2)
    scene.add(40, "sertraline", "Rash", "Pruritus")
    (alert,) = scene.play(lite)
    assert (alert.drug, alert.concept, alert.observed) == ("sertraline", "Allergic and skin reactions", 7)

    Path("groups.toml").write_text("[groups]\n")
    with open_store(Settings(groups=Path("groups.toml"))) as store:
        adopt_rules(store, load_rules(store))
        detect(store)
    assert standing(lite) == []


@pytest.mark.parametrize(
    ("content", "cause"), [('[groups]\nSkin = ["Rashh"]', "did you mean 'Rash'"), ("Skin = 1", "one table")]
)
def test_bad_groups_are_refused(content, cause):
    Path("groups.toml").write_text(content)
    with open_store(Settings(groups=Path("groups.toml"))) as store, pytest.raises(UserError, match=cause):
        load_rules(store)


def test_too_few_people_are_no_spike(lite, scene):
    scene.add(40, "sertraline", "Rash", people=3)
    assert scene.play(lite) == []


@pytest.mark.parametrize("days", [[40], range(30, 50)], ids=["in a day", "every day"])
@pytest.mark.parametrize("fields", [{"author": "loud"}, {"text": CHAIN_LETTER}], ids=["author", "text"])
def test_one_author_or_one_text_counts_once(lite, scene, days, fields):
    for day in days:
        scene.add(day, "sertraline", "Rash", people=20 // len(days), **fields)
    assert scene.play(lite) == []


def test_near_copies_count_once_but_are_evidence(lite, scene):
    for number in range(20):
        scene.add(40, "sertraline", "Rash", text=f"wow{number} {CHAIN_LETTER} so{number} #tag{number}")
    assert scene.play(lite) == []
    scene.add(40, "sertraline", "Rash", people=7)
    (alert,) = scene.play(lite)
    assert (alert.observed, alert.posts) == (8, 27)


def test_posts_without_an_author_are_different_people(lite, scene):
    scene.add(40, "sertraline", "Rash", people=7, author=None)
    assert [alert.observed for alert in scene.play(lite)] == [7]


def test_a_thread_is_one_cluster(lite, scene):
    for thread in ("side effects?", "anyone else?"):
        scene.add(40, "sertraline", "Rash", people=30 if thread == "side effects?" else 5, thread=thread)
    assert scene.play(lite) == []
    for thread in range(5):
        scene.add(40, "sertraline", "Rash", people=2, thread=str(thread))
    (alert,) = scene.play(lite)
    assert (alert.observed, alert.one_thread) == (45, True)


def test_a_few_words_from_many_accounts_are_one_cluster(lite, scene):
    scene.add(40, "sertraline", "Rash", people=20, text="Zoloft gave me a rash")
    assert scene.play(lite) == []


@pytest.mark.parametrize("confirmed", [False, True])
def test_an_assumed_drug_counts_only_if_confirmed(lite, scene, confirmed):
    scene.add(40, "sertraline", "Rash", people=9, assumed=True, drug_confirmed=confirmed)
    assert pairs(scene.play(lite)) == RASH * confirmed


@pytest.mark.parametrize("stream", [{"source": "reddit"}, {"dataset": "forum"}])
def test_another_source_or_dataset_has_its_own_baseline_and_warm_up(lite, scene, stream):
    scene.usual(range(35, 50), DRUGS[:1], posts=20, shares={"Rash": 0.5}, **stream)
    assert scene.play(lite) == []
    with lite.read() as connection:
        assert warm_up(connection) == [WarmUp(**{"dataset": "", "source": "bluesky", **stream}, days_left=7)]
    scene.usual(range(50, 65)).usual(range(50, 65), DRUGS[:1], posts=20, shares={"Rash": 0.5}, **stream)
    scene.add(62, "sertraline", "Rash", people=7)
    (alert,) = scene.play(lite)
    assert (alert.dataset, alert.sources, alert.observed) == ("", ["bluesky"], 7)


def test_a_burst_split_between_sources_is_one_alert(lite, scene):
    scene.usual(range(50), DRUGS[:1], source="mastodon")
    for source in ("bluesky", "mastodon"):
        scene.add(40, "sertraline", "Rash", people=3, source=source)
    (alert,) = scene.play(lite)
    assert (alert.observed, alert.sources) == (6, ["bluesky", "mastodon"])


def test_a_gap_stays_out_of_the_baseline_and_shows_in_the_trend(store):
    scene = Scene().usual(range(25), DRUGS[:1], shares={"Headache": 0.5})
    scene.usual(range(25, 49), DRUGS[:1], shares={}).usual([49], DRUGS[:1]).play(store)

    def expected_share():
        with store.read() as connection:
            trend = read_trend(connection, "sertraline", CONCEPTS["Headache"], days=50)
        assert trend.points[0].expected is None
        return trend.points[-1].expected / trend.points[-1].volume, sum(point.gap for point in trend.points)

    assert expected_share() == (pytest.approx(0.25, abs=0.05), 0)
    span = {"started_at": START + timedelta(25), "ended_at": START + timedelta(49)}
    write(store, gaps=[Gap(source="bluesky", reason="away", **span)])
    assert expected_share() == (pytest.approx(0.5, abs=0.08), 24)


def test_a_newly_watched_drug_raises_nothing_and_the_change_is_marked(lite):
    scene = Scene().usual(range(38)).usual(range(38), ["semaglutide"], posts=1, shares={})
    scene.usual(range(38, 60), version="2")
    scene.usual(range(38, 60), ["semaglutide"], posts=30, shares={"Tremor": 0.4}, version="2")
    scene.add(50, "sertraline", "Rash", people=8, version="2")
    (alert,) = scene.play(lite)
    assert (alert.concept, alert.changes) == ("Rash", ["watchlist changed on 2026-02-12"])


def test_erased_and_late_posts_correct_an_alert_and_its_review_survives(store, scene):
    burst = scene.add(40, "sertraline", "Rash", people=8)
    (raised,) = scene.play(store)
    with store.write() as connection:
        assert review_alert(connection, raised.id, "escalated", revision=0, reviewer="ada")
        assert not review_alert(connection, raised.id, "dismissed", revision=0, reviewer="bo")

    def after_erasing(documents):
        erase(store, post_keys=[document.key for document in documents])
        detect(store)
        (alert,) = every_alert(store)
        return alert.id, alert.state, alert.observed, alert.posts_removed

    assert after_erasing(burst[:1]) == (raised.id, "escalated", 7, 1)
    assert after_erasing(burst[1:6]) == (raised.id, "withdrawn", 2, 6)
    scene.add(39, "sertraline", "Rash", people=9)
    (back,) = scene.play(store)
    assert (back.id, back.state, back.observed, scene.day_of(back.started_at)) == (
        raised.id,
        "escalated",
        11,
        39,
    )


def test_late_history_withdraws_a_spike_that_was_the_usual_level(lite):
    scene = Scene().usual(range(41), DRUGS[1:])
    scene.add(40, "sertraline", "Rash", people=8)
    assert pairs(scene.play(lite)) == RASH
    assert scene.usual(range(40), DRUGS[:1], shares={"Rash": 0.8}).play(lite) == []


def test_the_order_and_the_pieces_do_not_matter(store, tmp_path):
    scene = Scene().usual(range(0, 260, 2), DRUGS[:2], posts=4)
    for day in (30, 33, 110, 200):
        scene.add(day, "sertraline", "Rash", people=7)
    for day in range(140, 154):
        scene.add(day, "metformin", "Tremor")
    scene.add(50, "metformin", "Convulsion", people=2)

    def result(database):
        varying = ("id", "raised_at", "posts_removed", "revision", "episode")
        found = [asdict(alert) | dict.fromkeys(varying) for alert in standing(database)]
        derived = (
            tables.daily_counts,
            tables.daily_volumes,
            tables.pair_totals,
            tables.drug_totals,
            tables.rises,
        )
        return found, [rows(database, table) for table in derived]

    with open_store(Settings(db=f"sqlite:///{tmp_path / 'whole.db'}")) as whole:
        assert len(scene.play(whole)) == 5
        expected = result(whole)
    in_time = sorted(scene.documents, key=lambda document: document.post.created_at)
    pieces = [in_time[start : start + 90] for start in range(0, len(in_time), 90)]
    random.Random(1).shuffle(pieces)
    for piece in pieces:
        write(store, piece)
    assert result(store) == expected


def test_a_live_run_raises_what_a_replay_does(lite, tmp_path):
    scene = Scene().usual(range(45), DRUGS[:2], posts=5)
    for day in range(30, 42):
        scene.add(day, "metformin", "Tremor", people=1 + day % 2)
    with open_store(Settings(db=f"sqlite:///{tmp_path / 'live.db'}")) as live:
        for day in range(45):
            write(live, [each for each in scene.documents if scene.day_of(each.post.created_at) == day])
        found = [(alert.id, alert.observed, alert.expected) for alert in every_alert(live)]
    assert found == [(alert.id, alert.observed, alert.expected) for alert in scene.play(lite)] != []


def test_several_processes_detect_once(store, scene):
    scene.add(40, "sertraline", "Rash", people=8)
    StoreSink(store, "test").write(Batch(documents=scene.documents))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(detect, [store] * 3))
    assert pairs(every_alert(store)) == RASH
    assert ("", len(scene.documents)) in rows(store, tables.drug_totals, "drug", "posts")


def test_absurd_dates_and_none_break_nothing(store, scene):
    for year in (1, 1970, 9999):
        scene.add(0, "sertraline", "Rash", created_at=datetime(year, 12, 31, tzinfo=UTC))
    scene.add(None, "sertraline", "Rash", people=9)
    assert scene.play(store) == []
    assert ("sertraline", "Rash", 12) in rows(store, tables.pair_totals, "drug", "concept", "people")
    with store.read() as connection:
        assert warm_up(connection) == []


def test_the_first_real_post_clears_the_demos_alerts(store):
    scene = Scene()
    scene.add(1, "sertraline", "Convulsion", dataset="demo")
    assert len(scene.play(store)) == 1
    scene.add(1, "sertraline")
    assert scene.play(store) == rows(store, tables.pair_totals) == []
