from datetime import date, timedelta
from pathlib import Path

import pytest

from sidestream.config import UserError
from sidestream.services import Assessment, Conflict, Decision
from sidestream.services.cases.inbox import InboxFilter, count_items, list_items
from sidestream.services.review import decisions
from sidestream.services.vocabulary.labels.status import replace_labels
from tests.fakes import NOON, edit, ingest, post

POSTS = (
    "Zoloft gave me a headache",
    "Zoloft made me dizzy, and a headache",
    "8 weeks pregnant and on Ozempic the whole time",
    "That was a scary night on Zoloft",
    "Wegovy put me in the hospital for five days",
    "Lamictal gave me a seizure and nausea while pregnant, after an overdose, and I went to hospital",
    "A month of Zoloft and no headache",
)


def page(desk, cursor=None, limit=20, **filters):
    with desk.store.read() as connection:
        return list_items(connection, desk.store.settings, InboxFilter(**filters), cursor=cursor, limit=limit)


def test_one_item_a_post_in_order_of_urgency_and_each_says_why(desk):
    ingest(desk.store, *(post(n, text, created_at=NOON + timedelta(n)) for n, text in enumerate(POSTS, 1)))
    with desk.store.write() as connection:
        replace_labels(connection, "Ours", date(2026, 1, 1), [("sertraline", "C0018681")])
    assert [(item.post.post_id, item.tier, item.why[0]) for item in desk.inbox()] == [
        ("5", "serious", "Serious: hospitalisation"),
        ("6", "serious", "Serious: hospitalisation"),
        ("4", "possibly_serious", "Possibly serious: the models are in doubt"),
        ("3", "situation", "Special situation: pregnancy"),
        ("2", "unlabelled", "Not on the label: Dizziness"),
        ("1", "other", "Reports: Headache"),
    ]
    assert desk.waiting(order="newest")[:2] == ["6", "5"]
    with desk.store.read() as connection:
        assert list(count_items(connection, desk.store.settings).values()) == [2, 1, 1, 1, 1]
    wanted = [
        ({"situation": "pregnancy"}, ["6", "3"]),
        ({"criterion": "death"}, []),
        ({"criterion": "hospitalisation", "situation": "pregnancy"}, ["6"]),
        ({"label": "unlabelled"}, ["2"]),
        ({"label": "labelled"}, ["2", "1"]),
        ({"label": "unknown"}, ["6"]),
        ({"drug": "Wegovy"}, ["5", "3"]),
        ({"concept": "Nausea"}, ["6"]),
        ({"tier": "situation"}, ["3"]),
        ({"q": "FIVE days"}, ["5"]),
        ({"since": "2026-03-04", "until": "2026-03-05"}, ["4", "3"]),
    ]
    assert [(filters, desk.waiting(**filters)) for filters, _ in wanted] == wanted


def test_it_follows_the_watchlist_and_holds_only_what_is_blamed_on_a_watched_drug(desk):
    desk.receive(
        "Lamictal gave me a seizure, and I take also Zoloft", "Zoloft gave me a headache", "Prozac and nausea"
    )
    assert len(desk.waiting()) == 3
    Path("watchlist.toml").write_text('[[drug]]\nname = "sertraline"')
    assert desk.waiting() == ["2"]
    Path("watchlist.toml").write_text('[[drug]]\nname = "ssri"')
    assert sorted(desk.waiting()) == ["2", "3"]


@pytest.mark.parametrize("order", ["oldest", "newest"])
def test_ending_items_skips_none_on_the_next_page(desk, order):
    texts = [f"{text} ({number})" for number in range(4) for text in POSTS[:6]]
    ingest(desk.store, *(post(n, text, created_at=NOON if n % 3 else None) for n, text in enumerate(texts)))
    expected, seen, cursor = desk.waiting(order=order), [], None
    while (found := page(desk, cursor, 5, order=order)).items:
        seen += [item.post.post_id for item in found.items]
        for item in found.items[:3]:
            desk.not_a_case(item, "no_event", reviewer="kim")
        if not (cursor := found.next):
            break
    assert seen == expected
    assert len(set(seen)) == 24
    with pytest.raises(UserError, match="cursor"):
        page(desk, "1_x")


def test_an_item_ends_once_and_can_be_taken_back(desk):
    desk.receive(*POSTS[:3])
    seen = desk.item("1")
    ended = desk.not_a_case(seen, "not_personal", reviewer="kim", note="an advert")
    assert (ended.ended.reason, ended.ended.reviewer, ended.ended.note) == (
        "not_personal",
        "kim",
        "an advert",
    )
    with pytest.raises(Conflict, match="kim has already ended"):
        desk.duplicate(seen, reviewer="lee")
    with pytest.raises(UserError, match="other reason"):
        desk.not_a_case(desk.item("2"), "other", reviewer="kim")
    case = desk.open("2", reviewer="kim")
    assert desk.duplicate(desk.item("3"), case.id.lower(), reviewer="kim").ended.case_id == case.id
    assert desk.waiting() == []

    desk.reopen(ended, reviewer="kim")
    desk.reopen(desk.item("2"), reviewer="kim")
    assert sorted(desk.waiting()) == ["1", "2"]
    assert desk.get(case.id).state == "nullified"
    with pytest.raises(Conflict):
        desk.reopen(ended, reviewer="lee")
    desk.edit(desk.open("2", reviewer="kim"), owner="lee", reviewer="kim")
    with pytest.raises(UserError, match="worked on"):
        desk.reopen(desk.item("2"), reviewer="kim")


def test_an_edit_or_turning_serious_brings_an_item_back(desk):
    desk.receive(*POSTS[:2])
    for item in list(desk.inbox()):
        desk.not_a_case(item, "no_event", reviewer="kim")
    ingest(desk.store, edit(5, "Zoloft gave me a headache and nausea"))
    assert desk.waiting() == ["1"]
    second = desk.item("2").post
    decisions.assess(
        desk.store, second.key, Assessment(version=second.version, seriousness=["disability"]), "kim"
    )
    assert desk.waiting() == ["2", "1"]


def test_reviewers_decisions_move_an_item(lite):
    lite.receive("Wegovy put me in the hospital", "Zoloft gave me a headache")
    first, second = (item.post for item in lite.inbox())
    decisions.assess(lite.store, first.key, Assessment(version=first.version, seriousness=[]), "kim")
    rejection = Decision(version=second.version, start=17, end=25, verdict="rejected", reason="negated")
    decisions.decide(lite.store, lite.names, second.key, rejection, "kim")
    assert lite.waiting() == []
