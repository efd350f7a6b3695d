from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from sqlalchemy import update

from sidestream.services.review import audit, decisions
from sidestream.services.review.changes import CaseDetails
from sidestream.services.signals.job import detect
from sidestream.services.store import retention, tables
from sidestream.streams.archives import read_archives
from sidestream.streams.events import BadRecord, Deletion
from tests.fakes import ingest, post, rows


@pytest.fixture
def reviewed(store, desk):
    """A post with the word marzipan in every place that a review can copy it to."""
    ingest(store, post(1, "Zoloft headache, like marzipan"), post(2, "Zoloft POISON marzipan"))
    ingest(store, post(9, "Zoloft nausea", author="bo"))
    seen = desk.decide("like marzipan", concept="Dysgeusia", note="says marzipan")
    decisions.enter_details(store, seen.key, CaseDetails(version=seen.version, onset="after marzipan"), "kim")
    detect(store)


def everything(store):
    """Every row, and for SQLite every byte of its files."""
    stored = repr([rows(store, table) for table in tables.metadata.sorted_tables]).encode()
    return stored + b"".join(path.read_bytes() for path in Path().glob("test.db*"))


def trail(store):
    with store.read() as connection:
        return audit.read_trail(connection)[::-1]


@pytest.mark.parametrize("how", ["forget", "deletion"])
def test_erasure_reaches_every_copy_and_holds_through_a_replay(store, db_url, reviewed, cli, how):
    assert b"marzipan" in everything(store)
    if how == "forget":
        result = cli("forget", "--author", "ada", "--yes", "--json", "--db", db_url)
        assert result.records == [{"posts": 1, "dead_letters": 1, "scrubbed": True}]
    else:
        ingest(store, Deletion(source="bluesky", author="ada"))
        detect(store)
    assert ingest(store, post(1, "Zoloft headache, like marzipan")) == {"erased": 1}
    assert b"marzipan" not in everything(store)
    assert "Dysgeusia" not in repr([rows(store, table) for table in tables.metadata.sorted_tables])
    first = trail(store)[0]
    assert (first.actor, first.action, first.erased, first.after) == ("kim", "add", True, None)
    assert rows(store, tables.posts, "post_id") == [("9",)]


def test_forget_asks_first(store, db_url, cli):
    ingest(store, post())
    result = cli("forget", "--post", "1", "--db", db_url)
    assert (result.code, "1 from bluesky" in result.err, "--yes" in result.err) == (2, True, True)
    assert (
        cli("forget", "--yes", "--db", db_url).code
        == cli("forget", "--author", " ", "--db", db_url).code
        == 2
    )
    assert len(rows(store, tables.posts)) == 1


def test_an_ambiguous_id_is_refused_until_its_source_or_key_is_given(store, db_url, cli):
    ingest(store, post(1), post(1, source="forum"), post(1, source=None))
    forget = ("forget", "--yes", "--db", db_url, "--post")
    result = cli(*forget, "1")
    assert (result.code, "3 posts have the id '1'" in result.err) == (2, True)
    assert cli(*forget, "1", "--source", "forum").code == 0
    assert cli(*forget, store.keys.post(post(1, source=None))).code == 0
    assert rows(store, tables.posts, "source") == [("bluesky",)]
    assert cli(*forget, "1").code == cli(*forget, "1").code == 0
    assert (rows(store, tables.posts), cli(*forget, "404").code) == ([], 2)


def test_what_is_not_stored_yet_can_be_kept_out(store, db_url, cli):
    cli("forget", "--post", "7", "--source", "bluesky", "--yes", "--db", db_url)
    assert "No stored post" in cli("forget", "--author", "@cy", "--yes", "--db", db_url).err
    assert ingest(store, post(7), post(8, author="cy"), post(9)) == {"erased": 2, "stored": 1}


def test_a_broken_record_that_names_the_author_goes_too(store, db_url, cli):
    broken = [BadRecord(origin="a", reason="cut", raw=f'{{"did": "{name}", "te') for name in ("ada", "adam")]
    ingest(store, *broken)
    cli("forget", "--author", "ada", "--yes", "--db", db_url)
    assert rows(store, tables.dead_letters, "raw") == [('{"did": "adam", "te',)]


def test_retention_removes_old_text_and_keeps_the_counts(store, db_url, reviewed, desk, cli):
    counted = rows(store, tables.pair_totals)
    assert retention.expire(store, datetime.now(UTC) + timedelta(days=364)) == retention.Expired()
    long_ago = datetime.now(UTC) - timedelta(days=366)
    with store.write() as connection:
        connection.execute(
            update(tables.posts).where(tables.posts.c.post_id == "1").values(stored_at=long_ago)
        )
        connection.execute(update(tables.dead_letters).values(stored_at=long_ago))
    assert cli("db", "expire", "--json", "--db", db_url).records == [
        {"posts": 1, "dead_letters": 1, "tombstones": 0}
    ]
    assert b"marzipan" not in everything(store)
    assert (rows(store, tables.pair_totals), desk.post(9).text) == (counted, "Zoloft nausea")
    assert (desk.post().expired, trail(store)[0].after["concept"]) == (True, "Dysgeusia")
    assert cli("forget", "--post", "1", "--yes", "--json", "--db", db_url).records[0]["posts"] == 1


def test_only_a_tombstone_that_matched_nothing_expires(store):
    ingest(store, post(1))
    ingest(store, Deletion(source="bluesky", id="1"), Deletion(source="bluesky", id="2"))
    assert retention.expire(store).tombstones == 0
    assert retention.expire(store, datetime.now(UTC) + timedelta(days=30)).tombstones == 1
    assert ingest(store, post(1)) == {"erased": 1}


def test_the_job_runs_at_once_and_then_hourly(monkeypatch):
    now, calls = 0, []
    monkeypatch.setattr(retention, "expire", lambda *_, **__: calls.append(now) or retention.Expired())
    job = retention.RetentionJob(None, lambda: now)
    for now in (0, 10, 3599, 3600, 3700):  # noqa: B007
        job()
    assert calls == [0, 3600]


@pytest.mark.parametrize(
    ("archive", "author"),
    [
        (
            '{"id_str": "5", "full_text": null, "user": {"id_str": "77001", "screen_name": "marzipan"}}',
            "77001",
        ),
        ('{"did": "marzipan", "kind": "commit", "commit": {"collection": "app.bsky.feed.post"}}', "marzipan"),
        (
            '{"id": "5", "content": null, "account": {"acct": "marzipan", "url": "https://a.example/"}}',
            "marzipan@a.example",
        ),
        ('{"id": 5, "username": "marzipan", "body": 7}', "marzipan"),
        ("text,user,id\nfine,bo,1\n,marzipan,2\n", "marzipan"),
        ("text,user,id\nfine,bo,1\nfine,bo,2\nZoloft, sadly,marzipan,3\n", "marzipan"),
    ],
)
def test_a_bad_record_of_any_format_loses_its_name_and_goes_with_its_author(
    store, db_url, cli, archive, author
):
    good = '{"id": "1", "text": "fine"}\n' if archive.startswith("{") else ""
    Path("archive").write_text(good + archive)
    assert ingest(store, *read_archives([Path("archive")]))["dead_lettered"] == 1
    assert b"marzipan" not in everything(store)
    assert (
        cli("forget", "--author", author, "--yes", "--json", "--db", db_url).records[0]["dead_letters"] == 1
    )
    assert ingest(store, *read_archives([Path("archive")]))["erased"] == 1


def test_an_unreadable_row_goes_with_the_author_that_fills_one_of_its_cells(store, db_url, cli):
    raws = ['7;ada;"never closed', '8;adam;"ada said so']
    ingest(store, *(BadRecord(origin="file", reason="a quote", raw=raw) for raw in raws))
    cli("forget", "--author", "ada", "--yes", "--db", db_url)
    assert rows(store, tables.dead_letters, "raw") == [(raws[1],)]
