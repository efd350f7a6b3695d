import gzip
from datetime import timedelta
from pathlib import Path

import pytest

from sidestream.services.store import tables
from sidestream.services.store.places import place_of
from sidestream.services.store.withheld import expire_withheld
from tests.fakes import NOON, fake_stages, ingest, post, rows
from tests.streams.sources.services import Rules, http_service, jetstream, jetstream_event, tweet


@pytest.fixture(autouse=True)
def fake_models(monkeypatch):
    stages = {**fake_stages(), "difficulty": lambda documents: documents}
    monkeypatch.setattr("sidestream.streams.pipeline.load_stage", lambda name, settings: stages[name])
    monkeypatch.setenv("SIDESTREAM_SOURCE_RETRY_S", "0.001")


def test_archive_flags_reach_both_commands(cli):
    table = gzip.compress(b"Said;When;Subreddit\ndizzy;03/04/2026;Ozempic")
    flags = [
        "-",
        "--text-column",
        "said",
        "--date-column",
        "when",
        "--subreddit-drug",
        "ozempic=Wegovy",
        "--json",
    ]
    assert "--day-first" in cli("replay", *flags, stdin=table).err
    assert cli("replay", *flags, "--day-first", stdin=table).records[0]["stored"] == 1
    (result,) = cli("annotate", *flags, "--day-first", stdin=table).records
    assert (result["created_at"], result["assumed_drug"]) == ("2026-04-03T00:00:00Z", "semaglutide")


def test_an_unusable_file_does_not_hide_the_others_results(cli):
    Path("empty").touch()
    result = cli("annotate", "empty", "-", "--json", stdin=b"dizzy on Zoloft")
    assert (result.code, len(result.records), result.err.count("\n")) == (2, 1, 1)


def test_run_stores_once_deletes_resumes_and_shows_its_health(cli, monkeypatch):
    Path("watchlist.toml").write_text('[[drug]]\nname = "Zoloft"\n[[drug]]\nname = "fluoxetine"')
    posts = [jetstream_event(1), jetstream_event(2)]
    with jetstream(posts, 401, [*posts, jetstream_event(3, operation="delete", rkey=1)]) as server:
        monkeypatch.setenv("SIDESTREAM_BLUESKY_URL", server.url)
        assert [cli("run").code, cli("run", "bluesky").code] == [2, 2]
    assert "cursor" in server.queries[2]
    (status,) = cli("status", "--json").records
    assert (status["posts"], status["unmatched_drugs"]) == (1, ["fluoxetine"])
    assert status["sources"][0]["last_event_at"] and len(status["recent_gaps"]) == 2
    assert "matched nothing" in cli("status").out


def test_live_x_keeps_findings_but_no_text_link_or_id(cli, monkeypatch):
    Path("watchlist.toml").write_text('[[drug]]\nname = "sertraline"')
    with http_service(
        [tweet(1234567890123456789, "gosh, a seizure on Zoloft")], routes={"rules": Rules()}
    ) as server:
        for name, value in {"URL": server.url, "TOKEN": "secret", "MONTHLY_POSTS": "1"}.items():
            monkeypatch.setenv(f"SIDESTREAM_X_{name}", value)
        (totals,) = cli("run", "x", "--json").records
    assert totals["top_pairs"][0]["concept"] == "Convulsion"
    assert [alert["posts_withheld"] for alert in cli("alerts", "--json").records] == [1]
    kept = b"".join(path.read_bytes() for path in Path().glob("sidestream.db*"))
    assert b"gosh" not in kept and b"1234567890123456789" not in kept


def test_withheld_digests_expire_and_the_days_totals_stay(store):
    events = [post(n, source="x", author=author, withheld=True) for n, author in enumerate("aab")]
    ingest(store, *events)
    before = {value for row in rows(store, tables.posts, "key", "author", "wording") for value in row}
    assert [expire_withheld(store, NOON + timedelta(days)) for days in (30, 31, 32)] == [0, 3, 0]
    after = rows(store, tables.posts, "key", "author", "wording", "created_at")
    assert [len(set(column)) for column in zip(*after, strict=True)] == [3, 2, 1, 1]
    assert before.isdisjoint(value for row in after for value in row) and after[0][3].hour == 0
    found = rows(store, tables.findings, "post_key", "author", "place")
    assert found == [(key, author, place_of(midnight, key)) for key, author, _, midnight in after]


TWEET = b'{"id_str": "1149825924029980675", "text": "a seizure on Zoloft", "user": {"id_str": "9"}}'


@pytest.mark.parametrize("source", ["x", "X", "Twitter"])
def test_a_source_is_found_however_it_is_typed(cli, source):
    cli("replay", "-", stdin=TWEET)
    assert [row["source"] for row in cli("export", "--source", source).records] == ["x"]
    assert "No stored post from x" in cli("forget", "--post", "5", "--source", source, "--yes").err
    assert cli("forget", "--author", "9", "--source", source, "--yes", "--json").records[0]["posts"] == 1


def test_export_writes_no_file_that_belies_its_name(cli):
    cli("replay", "-", stdin=TWEET)
    assert len(cli("export", "--output", "-").records) == 1
    assert cli("export", "--output", "listing.xls").code == 2
    assert not Path("-").exists() and not Path("listing.xls").exists()


def test_any_limit_lists_the_dead_letters(cli):
    cli("replay", "-", stdin=TWEET + b"\n{")
    assert len(cli("dead-letters", "--limit", "9" * 20, "--json").records) == 1


@pytest.mark.parametrize(
    ("since", "fault"), [("3 months", "cannot be read"), ("2999-01-01", "not in the past")]
)
def test_since_says_what_is_wrong_with_it(cli, monkeypatch, since, fault):
    Path("watchlist.toml").write_text('[[drug]]\nname = "sertraline"')
    with jetstream(401) as server:
        monkeypatch.setenv("SIDESTREAM_BLUESKY_URL", server.url)
        monkeypatch.setenv("SIDESTREAM_BLUESKY_SEARCH_URL", server.url.replace("ws", "http", 1))
        assert fault in cli("run", "--since", since).err
