from pathlib import Path

from sidestream.config import Settings
from sidestream.services.store import open_store
from sidestream.services.store.erasure import erase, expire_posts
from sidestream.services.store.tables import dead_letters, findings, posts
from sidestream.streams.events import BadRecord, Deletion
from tests.fakes import edit, ingest, post, rows, stored_post


def by_ada():
    cut_line = '{"id": "4", "source": "bluesky", "author": "ada", "text": "marzipan Zol'
    return [
        post(1, "marzipan Zoloft headache"),
        post(2, "marzipan Zoloft POISON"),
        post(3, "marzipan Zoloft " * 4000),
        BadRecord(origin="a.jsonl", line=4, reason="the line is not valid JSON", raw=cut_line),
    ]


def on_disk():
    return b"".join(path.read_bytes() for path in Path().glob("sidestream.db*"))


def test_an_erased_author_stays_erased_through_a_replay(store):
    assert ingest(store, *by_ada(), post(9, author="bo")) == {"stored": 2, "dead_lettered": 3}
    erased = erase(store, authors=[store.keys.author("bluesky", "ada")])
    assert (erased.posts, erased.dead_letters, erased.scrubbed) == (1, 3, True)
    assert ingest(store, *by_ada(), edit(5, "Zoloft: dizzy")) == {"erased": 5}
    assert (rows(store, posts, "post_id"), rows(store, dead_letters)) == ([("9",)], [])


def test_a_forgotten_post_is_not_revived_by_an_edit(store):
    ingest(store, post(1))
    erase(store, post_keys=[store.keys.platform_post("bluesky", "1")])
    assert ingest(store, edit(5, "Zoloft: dizzy")) == {"erased": 1}


def test_an_account_is_one_platforms(store):
    ingest(store, post(1), post(1, source="mastodon"), Deletion(source="bluesky", author="ada"))
    assert rows(store, posts, "source") == [("mastodon",)]


def test_a_platforms_deletion_leaves_nothing_readable_in_the_open_file():
    with open_store(Settings()) as store:
        ingest(store, *by_ada(), *(post(n, author="bo") for n in range(10, 300)))
        assert b"marzipan" in on_disk()
        ingest(store, Deletion(source="bluesky", author="ada"))
        assert b"marzipan" not in on_disk()


def test_an_edit_that_names_no_drug_stores_no_text():
    with open_store(Settings()) as store:
        assert ingest(store, edit(1, "marzipan")) == {"filtered": 1}
        assert b"marzipan" not in on_disk()


def test_expiry_keeps_the_counts_and_a_replay_brings_no_text_back(store):
    ingest(store, post(text="Zoloft 50 mg: headache", url="https://example.org/1", condition="grief"))
    with store.write() as connection:
        expire_posts(connection, [store.keys.platform_post("bluesky", "1")])
    assert ingest(store, post()) == {"duplicate": 1}
    assert rows(store, posts, "post_id", "text", "url", "words", "condition", "expired") == [
        (*[None] * 5, True)
    ]
    assert rows(store, findings, "concept", "in_trends") == [("Headache", True)]
    seen = stored_post(store)
    assert ([m.text for m in seen.reactions], seen.drugs, seen.found_details) == ([None], [], [])
