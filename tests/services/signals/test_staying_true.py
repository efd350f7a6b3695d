"""An alert follows what reviewers do to its posts, says what happened to it, and never hides its growth."""

from datetime import date
from pathlib import Path

import pytest

from sidestream.config import UserError
from sidestream.services.cases import endings
from sidestream.services.errors import Conflict
from sidestream.services.listings.posts import read_post
from sidestream.services.review import alerts, audit, decisions
from sidestream.services.review.changes import AlertDecision, Decision
from sidestream.services.signals.disproportionality import rank_unlabelled
from sidestream.services.signals.job import detect
from sidestream.services.store.erasure import erase
from sidestream.services.vocabulary import Names
from sidestream.services.vocabulary.labels.status import replace_labels
from tests.fakes import ingest, post
from tests.services.signals.scenes import CONCEPTS, Scene, every_alert, pairs, standing


def reject(store, documents):
    names = Names(store)
    for document in documents:
        with store.read() as connection:
            version = read_post(connection, document.key).version
        decision = Decision(version=version, start=0, end=1, verdict="rejected", reason="indication")
        decisions.decide(store, names, document.key, decision, "ada")
    detect(store)


def decide(store, alert, review):
    return alerts.decide_alert(
        store, alert.id, AlertDecision(review=review, revision=alert.revision, reason="r"), "ada"
    )


def history(store, alert):
    with store.read() as connection:
        return audit.read_trail(connection, alert_id=alert.id)[::-1]


def end(store, document, ending):
    with store.write() as connection:
        endings.end_item(connection, read_post(connection, document.key), ending, "bo")
    detect(store)


def test_a_withdrawn_spike_goes_on_counting_and_its_dossier_says_so(store, scene):
    burst = scene.add(40, "sertraline", "Rash", people=8)
    (alert,) = scene.play(store)
    dossier_id = decide(store, alert, "escalated").dossier_id
    reject(store, burst[:5])
    assert [(a.state, a.observed, a.strength) for a in every_alert(store)] == [("withdrawn", 3, None)]
    reject(store, burst[5:7])
    erase(store, post_keys=[burst[7].key])
    detect(store)
    (alert,) = every_alert(store)
    assert (alert.observed, alert.posts, alert.started_at, alert.last_at, alert.detected_on) == (
        0,
        0,
        None,
        None,
        None,
    )
    assert [(entry.actor, entry.action) for entry in history(store, alert)] == [
        ("ada", "escalate"),
        ("sidestream", "withdraw"),
    ]
    assert (
        history(store, alert)[-1].after["why"] == alert.withdrawn_because
        and "ruled out" in alert.withdrawn_because
    )
    with store.read() as connection:
        dossier = alerts.read_dossier(connection, dossier_id, limit=None)
        assert alerts.recent_counts(connection, alert) == {} and alerts.read_report(connection, alert).trend
    assert (dossier.erased, dossier.ruled_out, len(dossier.notices)) == (1, 7, 4)
    assert "withdrawn" in dossier.notices[0] and all(item.ruled_out for item in dossier.evidence.items)
    for review in ("open", "escalated"):
        with pytest.raises(Conflict, match="withdrawn"):
            decide(store, alert, review)


def test_growth_stops_a_stale_dismissal_and_great_growth_undoes_one(lite, scene):
    scene.add(40, "sertraline", "Rash", people=6)
    (seen,) = scene.play(lite)
    scene.add(40, "sertraline", "Rash", people=2)
    (grown,) = scene.play(lite)
    with pytest.raises(Conflict, match="has changed"):
        decide(lite, seen, "dismissed")
    decide(lite, grown, "dismissed")
    scene.add(41, "sertraline", "Rash", people=7)
    assert [(a.state, a.observed) for a in scene.play(lite)] == [("dismissed", 15)]
    scene.add(41, "sertraline", "Rash")
    assert [(a.id, a.state, a.episode) for a in scene.play(lite)] == [(seen.id, "open", 2)]
    reopened = history(lite, seen)[-1]
    newest = max(scene.documents[-8:], key=lambda each: each.post.created_at)
    assert "from 8 to 16" in reopened.after["why"] and reopened.post_key == newest.key


@pytest.mark.parametrize("concept", ["Rash", "Convulsion"])
def test_paging_skips_nothing_when_the_page_was_ruled_out(store, scene, concept):
    added = scene.add(40, "sertraline", concept, people=12) + scene.add(
        None, "sertraline", "Convulsion", people=3
    )
    alert = next(alert for alert in scene.play(store) if alert.concept == concept)
    read, cursor = [], None
    while cursor or not read:
        with store.read() as connection:
            page = alerts.read_evidence(connection, alert, limit=7, cursor=cursor)
        read, cursor = read + [item.post for item in page.items], page.cursor
        reject(store, read[-1:])
    assert sorted(each.key for each in read) == [document.key for document in added[: alert.posts]]


def test_the_list_of_alerts_pages_by_cursor_and_filters_by_drug(lite):
    scene = Scene()
    for day in (0, 1, None, None):
        scene.add(day, f"drug{len(scene.documents)}", "Convulsion")
    scene.play(lite)
    read, cursor = [], None
    while cursor or not read:
        with lite.read() as connection:
            page = alerts.list_alerts(connection, limit=1, cursor=cursor)
        read, cursor = read + page.items, page.cursor
        decide(lite, read[-1], "acknowledged")
    assert len({alert.drug for alert in read}) == 4
    with lite.read() as connection:
        assert pairs(alerts.list_alerts(connection, "all", drug="drug1").items) == [("drug1", "Convulsion")]
        with pytest.raises(UserError, match="cursor"):
            alerts.list_alerts(connection, cursor="banana")


def test_ending_an_item_closes_its_alerts_until_a_report_waits_again(store):
    scene = Scene()
    (first,) = scene.add(0, "bupropion", "Convulsion", "uncoded")
    (second,) = scene.add(1, "bupropion", "Convulsion")
    scene.play(store)

    def states():
        return {alert.concept: alert.state for alert in every_alert(store)}

    end(store, first, "not_a_case")
    assert states() == {"Convulsion": "open", None: "dismissed"}
    end(store, second, "duplicate")
    assert states() == {"Convulsion": "acknowledged", None: "dismissed"}
    with store.write() as connection:
        endings.take_back(connection, second.key, endings.read_endings(connection, [second.key])[second.key])
    detect(store)
    assert states() == {"Convulsion": "open", None: "dismissed"}

    alert = next(alert for alert in every_alert(store) if alert.concept)
    decide(store, alert, "acknowledged")
    (third,) = scene.add(2, "bupropion", "Convulsion")
    scene.play(store)
    assert (history(store, alert)[-1].action, history(store, alert)[-1].post_key) == ("reopen", third.key)
    end(store, third, "not_a_case")  # the second was covered by the review of the alert
    assert states()["Convulsion"] == "dismissed"


def test_serious_alerts_are_for_watched_drugs_and_need_no_reaction(lite):
    ingest(lite, post(1, "Zoloft and Prozac put me in hospital"))
    watchlist = Path("watchlist.toml")
    for name, watched in (
        ("Zoloft", {"sertraline"}),
        ("SSRI", {"sertraline", "fluoxetine"}),
        ("ibuprofen", set()),
    ):
        watchlist.write_text(f'[[drug]]\nname = "{name}"\n')
        detect(lite)
        assert set(pairs(standing(lite))) == {(drug, None) for drug in watched}
    assert {alert.withdrawn_because for alert in every_alert(lite)} == {"Its drug is not on the watchlist."}


def test_a_serious_alerts_small_chart_has_only_its_own_reports(lite):
    ingest(lite, post(1, "Zoloft headache, then hospital"), post(2, "Zoloft headache", author="other"))
    detect(lite)
    (alert,) = standing(lite)
    with lite.read() as connection:
        assert sum(alerts.recent_counts(connection, alert).values()) == 1


def test_the_ranking_leaves_out_the_label_and_can_compare_with_the_class(cli, lite):
    scene = Scene()
    for drug, own in (
        ("sertraline", ["Rash", "Tremor", "Insomnia"]),
        ("fluoxetine", ["Insomnia"]),
        ("metformin", []),
    ):
        scene.add(0, drug, "Headache", people=400 if drug == "metformin" else 60)
        for concept in own:
            scene.add(0, drug, concept, people=30 if concept == "Tremor" else 25, tags=["pregnancy"])
    scene.add(0, "fluoxetine", "Nausea", people=200)
    scene.add(0, "fluoxetine", "Insomnia", people=60)
    scene.play(lite)

    def ranked(**options):
        with lite.read() as connection:
            return [each.concept for each in rank_unlabelled(connection, "sertraline", **options).reactions]

    assert ranked() == ["Tremor", "Rash"]
    with lite.write() as connection:
        replace_labels(connection, "ours", date(2026, 1, 1), [("sertraline", CONCEPTS["Rash"])])
    assert ranked() == ["Tremor"]
    assert ranked(within="ssri") == ["Tremor", "Headache"]
    assert [
        r["people"] for r in cli("disproportionate", "Zoloft", "--within", "SSRIs", "--json").records
    ] == [30, 60]
    assert "Tremor" in cli("disproportionate", "Zoloft").out
    assert "its classes are ssri" in cli("disproportionate", "Zoloft", "--within", "statin").err
