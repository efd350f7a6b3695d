import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidestream.config import UserError
from sidestream.models import Post
from sidestream.streams.archives.json_values import document_values
from sidestream.streams.events import BadRecord

LAYOUTS = {
    "lines": lambda records: "\n".join(map(json.dumps, records)),
    "windows": lambda records: "\ufeff" + "\r\n\r\n".join(json.dumps(r, ensure_ascii=False) for r in records),
    "run together": lambda records: "".join(map(json.dumps, records)),
    "spread out": lambda records: "\n".join(json.dumps(record, indent=2) for record in records),
    "array": json.dumps,
    "indented array": lambda records: json.dumps(records, indent=1),
    "fenced": lambda records: f"// exported\n```json\n{json.dumps(records)}\n```",
    "wrapped": lambda records: json.dumps({"posts": records, "next": {"page": [2]}}),
    "wrapped lines": lambda records: '{"posts": [' + ",\n".join(map(json.dumps, records)) + "]}",
    "wrapped late": lambda records: json.dumps({"count": 2, "rows": records}, indent=2),
}
TEXTS = st.lists(st.text(max_size=20), min_size=1, max_size=4)


@given(TEXTS)
def test_every_layout_gives_the_texts_unchanged(read, texts):
    records = [{"id": 10**18 + n, "text": text} for n, text in enumerate(texts)]
    for name, layout in LAYOUTS.items():
        assert read(layout(records)) == [Post(id=str(r["id"]), text=r["text"]) for r in records], name


@given(st.lists(st.text('a"\\{}[],\n', max_size=8), max_size=4), st.integers(1, 9))
def test_where_chunks_end_does_not_matter(texts, size):
    records = [{"text": text, "more": [{"n": 12}, {"m": [text]}]} for text in texts]
    whole = json.dumps(records, indent=1)
    chunks = (whole[at : at + size] for at in range(0, len(whole), size))
    assert [value for _, value in document_values(chunks)] == records


@given(st.lists(st.sampled_from([*'{}[]",:\n\t;\\', '"text"', "id", "1", '{"text":"a"}', "\0"]), max_size=25))
def test_any_debris_is_read_or_refused(read, pieces):
    with suppress(UserError):
        assert all(isinstance(event, Post | BadRecord) for event in read("".join(pieces)))


@pytest.mark.parametrize(
    "broken", ['{"text": "b', '{"text": "b"', '{"text": b}', '{"a":' * 70 + "1" + "}" * 70]
)
@pytest.mark.parametrize("frame", ["{}\n{}\n{}", "[{},\n{},\n{}]"])
def test_a_broken_record_costs_only_itself(read, frame, broken):
    first, bad, last = read(frame.format('{"text": "a"}', broken, '{"text": "c"}'))
    assert (first.text, bad.line, last.text) == ("a", 2, "c")


@pytest.mark.parametrize("start", ["[", '{"statuses": [', '{"data": ['])
def test_a_cut_list_keeps_its_whole_items(read, start):
    post, cut = read(start + '{"id": "1", "text": "a"}, {"id": "2", "te')
    assert (post.text, cut.reason) == ("a", "the JSON is cut short here")


def test_a_record_past_the_limit_is_named_and_passed_over(read):
    bad, post = read([{"text": "a" * 2**25}, {"text": "next"}])
    assert "32 MiB" in bad.reason and post.text == "next"


def test_an_unreadable_date_leaves_the_post_undated_and_says_so(read):
    said = []
    (post,) = read([{"id": 1, "text": "a", "created_at": "yesterday"}], warn=said.append)
    assert post.created_at is None and "'yesterday'" in said[0]


def test_plain_lines_have_ids_that_do_not_depend_on_their_place(read):
    lines = ["[Day 3] Zoloft, review, dizzy", "#zoloft", '"ugh']
    posts = read("\n\n".join(lines))
    assert [post.text for post in posts] == lines
    assert read("\r\n".join(reversed(lines)), "other.txt") == posts[::-1]


def test_short_lines_with_a_comma_each_are_no_table(read):
    assert [post.text for post in read("Zoloft, dizzy\nProzac, sick")] == ["Zoloft, dizzy", "Prozac, sick"]


@pytest.mark.parametrize("start", ['{"text": "a"}', '[{"text": "a"}]'])
def test_a_run_of_stray_brackets_is_one_bad_record(read, start):
    post, bad = read(start + "]" * 50_000)
    assert (post.text, bad.reason) == ("a", "the record is not valid JSON")


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("envelope", [{}, {"status": 200, "message": "OK"}, {"description": "March"}])
@pytest.mark.parametrize(
    "record",
    [
        {"id": "1", "text": "R&amp;R", "created_at": "14/03/2026"},
        {"id": "17870913679156914", "text": "dizzy", "timestamp": "2026-03-14", "username": "ada"},
    ],
)
def test_records_under_data_read_as_they_do_alone(read, record, envelope, indent):
    (post,) = read(json.dumps({**envelope, "data": [record]}, indent=indent))
    assert [post] == read([record])
    assert (post.text, post.source, post.created_at.day) == (record["text"], None, 14)


def test_a_post_with_comments_is_not_an_envelope(read):
    assert [post.text for post in read([{"message": "dizzy", "comments": [{"message": "oh"}]}])] == ["dizzy"]
