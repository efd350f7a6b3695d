from datetime import timedelta

import pytest

from sidestream.config import Settings, UserError
from sidestream.services.listings import queue
from sidestream.services.listings.filters import Filter
from sidestream.services.review import decisions
from sidestream.services.review.changes import Muting
from sidestream.services.store import open_store
from sidestream.services.store.tables import post_drugs
from sidestream.services.vocabulary.names import Names
from tests.fakes import NOON, ingest, post, rows
from tests.scenario import import_labels


def hours(count):
    return NOON + timedelta(hours=count)


def listed(store, search=None, limit=2, **where):
    """The ids on every page."""
    ids, cursor = [], None
    resolved = Filter(**where).resolved(Names(store))
    while True:
        with store.read() as connection:
            page = queue.list_posts(connection, resolved, search=search, cursor=cursor, limit=limit)
        ids += [one.post_id for one in page.items]
        if not (cursor := page.next):
            return ids


def test_serious_then_unlabelled_then_newest_and_each_post_once(store, desk):
    ingest(
        store,
        post("new", "Zoloft headache nausea dizzy", created_at=hours(9)),
        post("old", "Zoloft headache", created_at=hours(1)),
        post("undated", "Zoloft headache", created_at=None),
        post("unlabelled", "Zoloft headache nausea", created_at=hours(0)),
        post("serious", "Zoloft headache seizure", created_at=hours(-5)),
        post("negated", "Zoloft, no headache", created_at=hours(20)),
    )
    desk.decide("nausea", "unlabelled", concept="Tinnitus")
    assert listed(store) == ["serious", "new", "old", "unlabelled", "undated"]
    import_labels(store)
    for limit in (1, 2, 50):
        assert listed(store, limit=limit) == ["serious", "unlabelled", "new", "old", "undated"]
    assert listed(store, review="open") == ["serious", "new", "old", "unlabelled", "undated"]
    assert listed(store, unlabelled=True) == ["serious", "unlabelled"]
    assert listed(store, concept="headache") == ["new", "old", "unlabelled", "serious", "undated"]


def test_filters(store, desk):
    ingest(
        store,
        post(1),
        post(2, "sertraline nausea", created_at=hours(24)),
        post(3, "Ozempic seizure", source="x"),
    )
    desk.decide("nausea", 2, verdict="rejected", reason="negated")
    assert listed(store, drug="zoloft") == listed(store, brand="ZOLOFT") == ["1"]
    assert listed(store, serious=True) == listed(store, source="x") == ["3"]
    assert listed(store, review="rejected", since="2026-03-02", until="9999-12-31") == ["2"]
    assert listed(store, review="rejected", until="2026-03-01") == []
    for where, message in [
        ({"drug": "zolofft"}, "did you mean"),
        ({"brand": "sertraline"}, "not a brand"),
        ({"since": "2026-03-02", "until": "2026-03-01"}, "swap"),
    ]:
        with pytest.raises(UserError, match=message):
            listed(store, **where)


def test_posts_with_no_reaction_are_listed_when_a_filter_asks_about_whole_posts(store, desk):
    ingest(
        store,
        post("bare", "Zoloft and Ozempic put me in hospital, pregnant", created_at=hours(3)),
        post("grave", "Zoloft seizure headache", created_at=hours(2)),
        post("tagged", "pregnant, Zoloft nausea dizzy", created_at=hours(4)),
        post("eased", "Ozempic overdose, eased by Zoloft", created_at=None),
    )
    assert listed(store) == ["grave", "tagged"]
    assert listed(store, serious=True, limit=1) == ["bare", "grave"]
    assert listed(store, situation="pregnancy", limit=1) == ["bare", "tagged"]
    assert listed(store, situation="pregnancy", concept="nausea") == ["tagged"]
    assert listed(store, situation="pregnancy", criterion="hospitalisation", q="ozempic") == ["bare"]
    assert listed(store, situation="overdose_or_misuse", drug="Ozempic") == ["eased"]
    assert listed(store, situation="overdose_or_misuse", drug="Zoloft") == []
    assert listed(store, situation="overdose_or_misuse", until="2030-01-01") == []
    desk.assess("bare", seriousness=["disability"])
    desk.decide("seizure", "grave")
    assert (listed(store, serious=True, review="open"), listed(store, serious=True, review="confirmed")) == (
        [],
        ["bare", "grave"],
    )
    assert listed(store, label="unknown") == ["grave", "tagged"]
    assert listed(store, group="nausea or vomiting") == ["tagged"]
    import_labels(store)
    assert listed(store, serious=True) == ["grave", "bare"]
    assert (listed(store, label="unlabelled"), listed(store, label="unknown")) == (["grave"], [])


def test_a_list_that_shrinks_skips_nothing(store, desk):
    ingest(store, *(post(n, created_at=None if n % 2 else NOON) for n in range(9)))
    seen, cursor = [], None
    for _ in range(3):
        with store.read() as connection:
            page = queue.list_posts(connection, Filter(review="open"), cursor=cursor, limit=3)
        for one in page.items:
            seen.append(desk.decide("headache", one.post_id, verdict="rejected", reason="negated").post_id)
        cursor = page.next
    assert (sorted(seen), cursor) == (list("012345678"), None)


def test_a_muted_author_is_listed_though_they_report_nothing(store, desk):
    ingest(store, post(1, "Zoloft, buy now"), post(2, author="bo"))
    muted = decisions.mute(store, desk.post().key, Muting(version=desk.post().version), "kim")
    with store.read() as connection:
        assert queue.list_muted(connection) == [queue.Muted(muted.author, 1, muted.key)]
    assert listed(store, review="muted") == listed(store, review="muted", drug="Zoloft") == ["1"]
    assert sorted(rows(store, post_drugs, "counted")) == [(False,), (True,)]


@pytest.mark.parametrize("budget", [3, 1000])
def test_a_search_finds_every_match_however_often_it_pauses(store, monkeypatch, budget):
    monkeypatch.setattr(queue, "ROWS_A_SEARCH", budget)
    words = ["100% Sure", "100 sure", "it's a_b"]
    times = [NOON, None, hours(1), hours(2)]
    ingest(
        store,
        *(post(n, f"Zoloft headache nausea {words[n % 3]}", created_at=times[n % 4]) for n in range(24)),
    )
    for search, first in [("sure 100%", 0), ("'s a_b", 2)]:
        assert sorted(map(int, listed(store, search))) == list(range(first, 24, 3))
    assert listed(store, "%%") == listed(store, "h_adache") == listed(store, "\0") == []


def test_samples_show_what_was_not_counted(store, desk):
    ingest(
        store, post(1), post(2, "Zoloft, no nausea"), post(3, "Ozempic, no nausea"), post(4, "Zoloft is fine")
    )

    def sample(kind, drug=None):
        with store.read() as connection:
            return sorted(one.post_id for one in queue.sample_posts(connection, kind, drug))

    assert (sample("excluded"), sample("excluded", "semaglutide"), sample("empty")) == (
        ["2", "3"],
        ["3"],
        ["4"],
    )
    desk.decide("nausea", 3, verdict="rejected", reason="negated")
    assert sample("excluded") == ["2"]


def test_the_work_of_listing_a_post_grows_only_as_its_reactions_do():
    def steps(reactions):
        """Of SQLite's machine, in hundreds, so that no clock is involved."""
        with open_store(Settings(db=f"sqlite:///{reactions}.db")) as store:
            ingest(store, post(1, "Zoloft gave me " + "a headache and " * reactions))
            with store.read() as connection:
                counted = []
                connection.connection.set_progress_handler(lambda: counted.append(1), 100)
                assert len(queue.list_posts(connection, Filter()).items) == 1
        return len(counted)

    assert steps(400) < 6 * steps(100)
