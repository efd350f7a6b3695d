import json
from collections import Counter

import pytest

from sidestream.streams.archives import read_archives
from sidestream.streams.events import Deletion
from tests.fakes import NOON
from tests.streams.sources.services import account_event, jetstream_event, status


def test_twitter_v1(read):
    tweet = {"id": 1.1e18, "id_str": "1149825924029980675", "text": "cut…", "user": {"id_str": "9"}}
    post, retweet, deletion = read(
        [
            {**tweet, "extended_tweet": {"full_text": "R&amp;R &lt;3"}, "source": "Twitter for iPhone"},
            {"limit": {"track": 5}},
            {**tweet, "retweeted_status": tweet},
            {"delete": {"status": {"id_str": "5"}}},
        ]
    )
    assert (post.id, post.text, post.author, post.source) == (tweet["id_str"], "R&R <3", "9", "x")
    assert retweet.repost and deletion == Deletion(source="x", id="5")


def test_x_v2_reads_long_posts_and_edits_but_not_what_is_included(read):
    tweet = {"id": "2", "text": "cut…", "note_tweet": {"text": "whole"}, "edit_history_tweet_ids": ["1", "2"]}
    page = {
        "data": [{**tweet, "created_at": NOON.isoformat()}],
        "includes": {"tweets": [{"id": "3", "text": "no"}]},
    }
    (post,) = read([page, {"meta": {"result_count": 0}}])
    assert (post.id, post.text, post.revised_at) == ("1", "whole", NOON)


@pytest.mark.parametrize("claimed", ["2099-01-01T00:00:00Z", "1970-01-01T00:00:00Z", "soon", None])
def test_a_false_date_on_bluesky_gives_way_to_the_time_of_arrival(read, claimed):
    (post,) = read([jetstream_event(0, createdAt=claimed, langs=["de", "en-GB"])])
    assert (post.created_at, post.lang) == (NOON, "en")


@pytest.mark.parametrize("operation", ["create", "update"])
def test_an_imported_post_keeps_its_old_date(read, operation):
    (post,) = read([jetstream_event(0, operation=operation, createdAt="2016-05-01T00:00:00Z")])
    assert post.created_at.year == 2016


def test_only_a_deleted_bluesky_account_is_erased(read):
    states = [account_event(0, status) for status in ("deactivated", "takendown", None, "deleted")]
    *changes, deletion = read(states)
    assert [(change.author, change.active) for change in changes] == [
        ("did:plc:ada", active) for active in (False, False, True)
    ]
    assert deletion == Deletion(source="bluesky", author="did:plc:ada", deleted_at=NOON)


@pytest.mark.parametrize("indent", [None, 1])
def test_telegram(read, indent):
    message = {
        "type": "message",
        "date": "2026-03-01T13:00:00",
        "date_unixtime": "1772366400",
        "from_id": "u1",
    }
    messages = [
        {**message, "id": 1, "type": "service", "text": ""},
        {**message, "id": 2, "text": ["Zoloft gave me ", {"type": "bold", "text": "a headache"}]},
        {**message, "id": 3, "text": "", "photo": "a.jpg"},
        {**message, "id": 4, "text": "dizzy", "forwarded_from": "Bo"},
    ]
    chat = {"name": 'a "b"', "type": "public_supergroup", "id": 1, "messages": messages}
    account = {"about": "...", "chats": {"list": [{**chat, "type": "personal_chat"}, chat]}}
    for export in (chat, account):
        post, forwarded = read(json.dumps(export, indent=indent))
        assert (post.id, post.text, post.author) == ("2", "Zoloft gave me a headache", "u1")
        assert (post.created_at, post.repost, forwarded.repost) == (NOON, False, True)


def test_mastodon_html(read):
    html = (
        "<blockquote><p>a<br>b</p></blockquote><p>on <a href='x'>#<span>Zoloft</span></a> &amp; &lt;b&gt;</p>"
    )
    (post,) = read([status(1, html, spoiler_text="meds")])
    assert (post.text, post.author) == ("meds\n\n> a\n> b\n\non #Zoloft & <b>", "ada@example.org")


def test_reddit(read):
    shared = {"subreddit": "Ozempic", "created_utc": "1772366400", "author": "[deleted]", "edited": False}
    submission, comment = read(
        [
            {"id": "a", "title": "Week 2", "selftext": "[removed]", **shared},
            {"id": "b", "body": "[deleted]", **shared},
            {"id": "c", "body": "&gt; sick", "link_id": "t3_a", **shared},
        ]
    )
    assert (submission.text, submission.author, submission.created_at) == ("Week 2", None, NOON)
    assert (comment.text, comment.thread) == ("> sick", submission.thread)


@pytest.mark.parametrize(
    ("name", "kinds"),
    {
        "formats/bluesky-jetstream": {"Post": 18, "Deletion": 1, "AccountState": 2},
        "formats/mastodon": {"Post": 9},
        "formats/twitter-v1.1": {"Post": 119},
        "formats/x-api-v2": {"Post": 209, "Deletion": 2, "BadRecord": 1},
        "data/streams/reddit-posts.csv": {"Post": 1402},
        "data/streams/reddit-comments.csv": {"Post": 5073},
    }.items(),
)
def test_real_samples(shared, name, kinds):
    events = list(read_archives([shared / name]))
    assert Counter(type(event).__name__ for event in events) == kinds
    assert all(getattr(event, "created_at", True) for event in events)


@pytest.mark.parametrize(
    "page",
    [
        {"data": {"id": "1149825924029980675", "text": "R&amp;R"}},
        {"data": [{"id": "20", "text": "R&amp;R", "author_id": "12"}]},
        {"data": [{"id": "20", "text": "R&amp;R"}], "meta": {"result_count": 1}},
    ],
)
def test_a_tweet_with_few_fields_is_known_by_its_id_or_its_page(read, page):
    assert [(post.source, post.text) for post in read([page])] == [("x", "R&R")]


def test_a_reddit_thread_is_read_with_its_replies(read):
    def listing(*children):
        return {"kind": "Listing", "data": {"children": list(children)}}

    def comment(name, replies=""):
        fields = {"id": name, "body": "sick", "subreddit": "Ozempic", "created_utc": 1772366400.0}
        return {"kind": "t1", "data": {**fields, "replies": replies}}

    more = {"kind": "more", "data": {"id": "z", "children": ["z"]}}
    thread = listing(comment("a", listing(comment("b", listing(comment("c"), more)))), comment("d"))
    assert [post.id for post in read([thread])] == ["a", "b", "c", "d"]
