import json
import socket
import threading
from datetime import timedelta
from pathlib import Path

import pytest

from sidestream.config import Settings, UserError
from sidestream.models import Post
from sidestream.streams.events import BadRecord, Deletion, Gap, Position
from sidestream.streams.sources import open_source
from sidestream.streams.sources.x_rules import pack
from tests.fakes import NOON
from tests.streams.sources.services import (
    CUT,
    NOON_US,
    SILENCE,
    Rules,
    account_event,
    http_service,
    jetstream,
    jetstream_event,
    status,
    tweet,
)


class Run:
    """Follows a source until it ends, on a clock that moves a second a look and through every wait."""

    def __init__(self, name, cursor=None, since=None, each=lambda event: None, **settings):
        self.now, self.waits, self.events, self.error = NOON + timedelta(days=3), [], [], ""
        settings = Settings(**{"source_stall_s": 1.5, **settings})
        try:
            for event in open_source(name, settings, cursor, self, since=since, clock=self.clock):
                self.events.append(event)
                each(event)
        except UserError as error:
            self.error = str(error)

    def clock(self):
        self.now += timedelta(seconds=1)
        return self.now

    def is_set(self):
        return False

    def wait(self, timeout):
        self.waits.append(timeout)
        self.now += timedelta(seconds=timeout)
        return False

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def gaps(self):
        return list({gap.started_at: gap for gap in self.of(Gap)}.values())

    @property
    def cursor(self):
        return self.of(Position)[-1].cursor


def watch(drug):
    Path("watchlist.toml").write_text(f'[[drug]]\nname = "{drug}"')


def sent(name, data):
    data = data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
    return f"event: {name}\ndata: {data}\n\n"


def test_jetstream_outlasts_a_cut_a_429_silence_and_an_hour_sent_again():
    first = [jetstream_event(3600), '{"did": "did:plc:ada", "comm']
    again = [jetstream_event(0), jetstream_event(3600), SILENCE]
    with jetstream(first, 429, again, [jetstream_event(3601, operation="delete", rkey=3600)]) as server:
        run = Run("bluesky", bluesky_url=server.url)
    assert [query.get("cursor") for query in server.queries[:4]] == [None, *[str(NOON_US + 3595 * 10**6)] * 3]
    assert run.waits[0] < 2 and run.waits[1] >= 60
    assert [bad.raw for bad in run.of(BadRecord)] == [""]
    assert run.of(Deletion)[0].id == run.of(Post)[0].id
    assert run.gaps[0].ended_at - run.gaps[0].started_at == timedelta(seconds=1)
    assert "recovered" in run.gaps[0].reason and "HTTP 401" in run.error


def test_what_jetstream_no_longer_holds_is_a_gap():
    with jetstream([jetstream_event(0)], 401, [jetstream_event(2 * 86400)]) as server:
        run = Run("bluesky", Run("bluesky", bluesky_url=server.url).cursor, bluesky_url=server.url)
    assert (run.gaps[0].started_at, run.gaps[0].ended_at) == (NOON, NOON + timedelta(days=2))


@pytest.mark.parametrize("cursor", ["\0", "17", '{"reached": 5}', '{"reached": "2999-01-01T00:00:00Z"}'])
def test_a_damaged_cursor_never_prevents_a_start(cursor):
    with jetstream([jetstream_event(0)]) as server:
        assert Run("bluesky", cursor, bluesky_url=server.url).of(Post)
    assert "cursor" not in server.queries[0]


def test_a_refused_cursor_is_dropped_but_a_wrong_address_is_an_error():
    with jetstream(400, [jetstream_event(1)], 401, 404) as server:
        assert Run("bluesky", '{"reached": "2026-03-01T12:00:00Z"}', bluesky_url=server.url).of(Post)
        assert "check its URL" in Run("bluesky", bluesky_url=server.url).error


def numbered(second, number):
    return {**jetstream_event(second), "cursor": number}


def test_jetstream_fails_over_and_gives_each_host_its_own_number():
    east_scripts = [numbered(0, 70)], 503, [numbered(30, 73)], 401
    with jetstream(*east_scripts) as east, jetstream([numbered(10, 5)], 503, 401, [numbered(40, 9)]) as west:
        hosts = f"{east.url}, {west.url}"
        run = Run("bluesky", bluesky_url=hosts)
        assert [query.get("cursor") for query in east.queries] == [None, "70", "70", "73"]
        assert [query["cursor"] for query in west.queries] == [str(NOON_US - 5 * 10**6), "5", "5"]
        assert len(run.of(Post)) == 3 and "HTTP 401" in run.error
        assert Run("bluesky", run.cursor, bluesky_url=hosts).of(Post)
    assert (east.queries[4]["cursor"], west.queries[3]["cursor"]) == ("73", "5")


def test_a_refused_number_falls_back_on_the_time():
    with jetstream([numbered(0, 70)], 400, [numbered(1, 2)]) as server:
        Run("bluesky", bluesky_url=server.url)
    assert [query.get("cursor") for query in server.queries] == [None, "70", str(NOON_US - 5 * 10**6), "2"]


def test_events_without_posts_are_silence():
    with jetstream([jetstream_event(0), *map(account_event, range(1, 400))]) as server:
        run = Run("bluesky", bluesky_url=server.url)
    assert "no posts" in run.gaps[0].reason
    assert {position.at for position in run.of(Position)} == {run.gaps[0].started_at}


@pytest.mark.parametrize(
    ("local", "stream", "reasons"),
    [
        ("disabled", "public", ["live feeds"]),
        ("public", "public/remote", ["live feeds"]),
        ("public", "public", []),
    ],
)
def test_closed_feeds_are_named_at_once(local, stream, reasons):
    about = {"configuration": {"timelines_access": {"live_feeds": {"local": local, "remote": "disabled"}}}}
    with http_service([":thump\n"] * 2, routes={"instance": lambda *_: (200, about)}) as server:
        run = Run("mastodon", mastodon_url=server.url, mastodon_token="secret", mastodon_stream=stream)
    assert [gap.reason[-10:] for gap in run.gaps[:-1]] == reasons
    assert not run.of(Position)


def test_a_quiet_time_on_x_is_shown_but_in_the_end_is_no_gap():
    watch("sertraline")
    with http_service([*["\r\n"] * 12, tweet(1)], routes={"rules": Rules()}) as server:
        run = Run("x", x_url=server.url, x_token="secret")
    assert "no posts" in run.of(Gap)[0].reason
    assert run.gaps[0].ended_at == run.gaps[0].started_at


@pytest.mark.parametrize("logs_in", [False, True])
def test_since_pages_through_the_search_with_or_without_its_cursor(logs_in):
    watch("sertraline")
    times = [f"2026-02-{day}T00:00:00.000Z" for day in range(25, 20, -1)]
    refusals = [429]

    def search(query, body, headers):
        if refusals or ("cursor" in query and headers["Authorization"] != "Bearer jwt"):
            return refusals.pop() if refusals else 403, {}
        found = [at for at in times if query["q"] == "zoloft" and at < query.get("until", "3")]
        start = int(query.get("cursor", 0))
        views = [
            {"uri": at, "author": {"did": "d"}, "indexedAt": at, "record": {"text": "a"}} for at in found
        ]
        return 200, {"posts": views[start : start + 2], "cursor": str(start + 2)}

    routes = {"searchPosts": search, "createSession": lambda *_: (200, {"accessJwt": "jwt"})}
    login = {"bluesky_handle": "ada", "bluesky_app_password": "word"} if logs_in else {}
    with http_service(routes=routes) as api, jetstream() as stream:
        urls = {"bluesky_url": stream.url, "bluesky_search_url": api.url, "bluesky_login_url": api.url}
        run = Run("bluesky", since="30d", **urls, **login)
    assert [post.id for post in run.of(Post)] == times
    assert run.waits == [7] and "cursor" in stream.queries[0]


def test_x_backs_off_and_stops_at_its_budget_for_the_month():
    watch("sertraline")
    scripts = [tweet(1), '{"data": {"id', CUT], [], 429, [SILENCE], ["\r\n", tweet(2), tweet(3)]
    with http_service(*scripts, routes={"rules": Rules()}) as server:
        settings = {"x_url": server.url, "x_token": "secret", "x_monthly_posts": 2}
        run = Run("x", **settings)
        assert "SIDESTREAM_X_MONTHLY_POSTS" in Run("x", run.cursor, **settings).error
    assert [(post.id, post.withheld) for post in run.of(Post)] == [("1", True), ("2", True)]
    assert (run.error, len(server.queries), server.authorization) == ("", 5, "Bearer secret")
    assert run.waits == sorted(run.waits) and run.waits[2] == 7
    assert "is spent" in run.gaps[-1].reason
    assert sum((gap.ended_at - gap.started_at).total_seconds() for gap in run.gaps) > sum(run.waits)
    assert "note_tweet" in server.queries[0]["tweet.fields"]


def test_x_rules_follow_the_watchlist_and_leave_others_alone():
    watch("sertraline")
    with http_service([tweet(1), *["\r\n"] * 30], routes={"rules": (rules := Rules())}) as server:
        run = Run("x", each=lambda event: watch("fluoxetine"), x_url=server.url, x_token="secret")
    theirs, ours = rules.values()
    assert (theirs["value"], ours["id"], ours["tag"]) == ("cats", "2", "sidestream")
    assert "prozac" in ours["value"] and ours["value"].endswith(") -is:retweet lang:en")
    assert "SIDESTREAM_X_TOKEN" in run.error and "secret" not in run.error


def test_rules_hold_every_term_within_the_limit():
    terms = [f"drug{number}" for number in range(300)]
    rules = pack(terms, "-is:retweet", 128)
    assert max(map(len, rules)) <= 128
    assert [term for rule in rules for term in rule[1 : rule.index(")")].split(" OR ")] == terms


def test_mastodon_finds_its_streaming_host_and_outlasts_faults():
    first = [":)\n", sent("update", status(1, "<p>a\u2028b</p>")), sent("update", status(2))[:40], CUT]
    last = [sent("status.update", status(1, "new", edited_at="2026-03-02T00:00:00Z")), sent("delete", "1")]
    with http_service(first, 429, [":thump\n", SILENCE], last, routes={}) as stream:
        about = {"configuration": {"urls": {"streaming": stream.url.replace("http", "ws")}}}
        with http_service(routes={"instance": lambda *_: (200, about)}) as instance:
            run = Run("mastodon", mastodon_url=instance.url, mastodon_token="secret")
    assert [(post.text, bool(post.revised_at)) for post in run.of(Post)] == [
        ("a\u2028b", False),
        ("new", True),
    ]
    assert run.of(Deletion) == [Deletion(source="mastodon", id="1")]
    assert run.waits[1] == 7 and run.gaps[1].reason == "silent for 1.5 s"
    assert "read:statuses" in run.error


def test_an_instance_that_is_away_at_the_start_is_not_a_wrong_address():
    with http_service([":thump\n"], routes={}) as stream:
        answers = [(200, {"configuration": {"urls": {"streaming": stream.url}}})] * 2 + [(503, {})]
        with http_service(301, routes={"instance": lambda *_: answers.pop()}) as instance:
            run = Run("mastodon", mastodon_url=instance.url, mastodon_token="secret")
    assert (run.gaps[0].reason, len(stream.queries), instance.queries) == ("HTTP 503", 2, [])


def test_time_spent_waiting_for_the_database_is_a_gap_where_a_source_cannot_resume():
    later, times, gaps = NOON + timedelta(hours=5), [NOON], []
    with http_service([sent("update", status(1))] * 3, routes={"instance": lambda *_: (404, {})}) as server:
        settings = Settings(mastodon_url=server.url, mastodon_token="secret")
        for event in open_source("mastodon", settings, None, threading.Event(), clock=lambda: times[-1]):
            if isinstance(event, Position):
                times.append(later)  # the first write takes this long
            if isinstance(event, Gap):
                gaps.append((event.started_at, event.ended_at))
                if "closed" in event.reason:
                    break
    assert gaps == [(NOON, later), (later, later)]


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("reddit", {}, "choose from bluesky, x, mastodon"),
        ("x", {}, "SIDESTREAM_X_TOKEN"),
        ("x", {"x_token": "a\nb"}, "SIDESTREAM_X_TOKEN"),
        ("x", {"x_token": "secret"}, "needs a watchlist"),
        ("mastodon", {}, "SIDESTREAM_MASTODON_URL"),
        ("bluesky", {"bluesky_url": "ws://127.0..1"}, "SIDESTREAM_BLUESKY_URL"),
    ],
)
def test_unusable_settings_are_refused_before_connecting(name, settings, message):
    with pytest.raises(UserError, match=message):
        open_source(name, Settings(x_url="http://127.0.0.1", **settings), None, stop=None)


def test_run_takes_the_metrics_port_that_its_warning_asks_for(cli, monkeypatch):
    with jetstream() as server, socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setenv("SIDESTREAM_BLUESKY_URL", server.url)
        port = taken.getsockname()[1]
        result = cli("run", "bluesky", "--metrics-port", port)
    assert result.code == 2 and f"cannot serve metrics on 127.0.0.1:{port}" in result.err
