"""Which post an input is: shared ids, a second replay with more trust, and accounts that come and go."""

from datetime import timedelta

import pytest

from sidestream.config import UserError
from sidestream.services.erasure import forgetting
from sidestream.services.errors import Gone
from sidestream.services.store import StoreSink, tables
from sidestream.streams.events import Deletion
from sidestream.streams.messages import Batch, Removal, Visibility
from tests.fakes import NOON, ingest, post, rows, snapshot, stored_post

LATER = NOON + timedelta(days=31)
MARCH = post(1, "Zoloft headache", source="forum")
APRIL = post(1, "Zoloft seizure", source="forum", author="bo", created_at=LATER)


def texts(store):
    return sorted(text for (text,) in rows(store, tables.posts, "text"))


def test_another_author_and_time_under_one_id_is_another_post(store):
    assert ingest(store, MARCH, APRIL, APRIL) == {"stored": 2, "duplicate": 1}
    assert ingest(store, APRIL, MARCH) == {"duplicate": 2}
    assert stored_post(store, 1, "forum").text == MARCH.text
    edits = [
        post(1, "Zoloft dizzy", source="forum", revised_at=LATER, created_at=LATER),
        post(1, "Zoloft seizure again", source="forum", author="bo", revised_at=LATER, created_at=None),
    ]
    assert ingest(store, *edits) == {"stored": 2}
    assert ingest(store, APRIL, MARCH) == {"duplicate": 2}
    assert texts(store) == ["Zoloft dizzy", "Zoloft seizure again"]
    ingest(store, Deletion(source="forum", id="1"))
    assert (texts(store), ingest(store, APRIL, MARCH)) == ([], {"erased": 2})


def test_a_platforms_id_is_one_post_and_so_is_a_second_scrape(store):
    assert ingest(store, post(1), post(1, "Zoloft seizure", author="bo", created_at=LATER))["stored"] == 1
    again = post(1, MARCH.text, source="forum", created_at=LATER), post(1, "Zoloft headache…", source="forum")
    assert ingest(store, MARCH, *again) == {"stored": 1, "duplicate": 2}


def test_forgetting_one_of_them_leaves_the_other(store):
    ingest(store, MARCH)
    forgetting.forget(store, forgetting.find_post(store, "1"), "kim")
    assert ingest(store, MARCH, APRIL) == {"erased": 1, "stored": 1}
    ingest(store, post(1, "Zoloft nausea", source="forum", author="cy"))
    with pytest.raises(UserError, match="2 posts have the id"):
        forgetting.find_post(store, "1", "forum")


def test_a_post_that_is_deleted_and_made_again_is_kept(store):
    first, again = post(arrived_at=NOON), post(text="Zoloft nausea", arrived_at=LATER)
    deletion = Deletion(source="bluesky", id="1", deleted_at=NOON + timedelta(hours=1))
    ingest(store, first)
    for events in ([deletion, again], [first, deletion, again], [deletion]):
        ingest(store, *events)
        assert texts(store) == ["Zoloft nausea"]


def test_an_order_that_may_name_a_post_or_an_account_erases_either(store):
    ingest(store, post(1), post(2, author="bo"))
    order = Removal(
        key=store.keys.platform_post("bluesky", "bo"), or_author=store.keys.author("bluesky", "bo")
    )
    assert StoreSink(store, "test").write(Batch(removals=[order])) == {"erased": 1}
    assert rows(store, tables.posts, "post_id") == [("1",)]


def test_a_second_replay_that_trusts_the_drug_field_upgrades_the_posts(store):
    ingest(store, post(1, "such a headache", drug="Zoloft"))
    assert rows(store, tables.findings, "in_trends") == [(False,)]
    for trusted in (True, False):
        assert ingest(store, post(1, "such a headache", drug="Zoloft", drug_confirmed=trusted)) == {
            "duplicate": 1
        }
        assert (
            rows(store, tables.findings, "in_trends")
            == rows(store, tables.post_drugs, "in_trends")
            == [(True,)]
        )


def test_a_deactivated_account_is_hidden_until_it_returns(store):
    def tell(minutes, hidden):
        author = store.keys.author("bluesky", "ada")
        change = Visibility(author=author, hidden=hidden, at=NOON + timedelta(minutes=minutes))
        StoreSink(store, "test").write(Batch(visibilities=[change]))

    ingest(store, post(1, "Zoloft seizure"))
    before = snapshot(store)
    tell(2, hidden=True)
    tell(1, hidden=False)  # late, and so out of date
    assert [name for name, found in snapshot(store).items() if found] == ["posts"]
    with pytest.raises(Gone, match="hidden"):
        stored_post(store)
    tell(3, hidden=False)
    assert snapshot(store) == before
