"""What platforms and our own exports really send, from the file to the export."""

import json
from pathlib import Path

import pytest

from tests.fakes import fake_stages
from tests.streams.sources.services import account_event, jetstream_event

HEADACHE = "Zoloft gave me a headache"


@pytest.fixture(autouse=True)
def fake_models(monkeypatch):
    stages = {**fake_stages(), "difficulty": lambda documents: documents}
    monkeypatch.setattr("sidestream.streams.pipeline.load_stage", lambda name, settings: stages[name])


@pytest.fixture
def replay(cli):
    def run(*records):
        Path("posts.jsonl").write_text("\n".join(map(json.dumps, records)))
        return cli("replay", "posts.jsonl", "--json").records[0]

    return run


@pytest.fixture
def listed(cli):
    return lambda *db: [row["post_text"] for row in cli("export", "--format", "jsonl", *db).records]


@pytest.mark.parametrize("kind", ["csv", "xlsx", "jsonl"])
def test_our_own_export_adds_nothing_and_fills_an_empty_database(cli, replay, listed, kind):
    replay(
        {
            "id": "1",
            "author": "ada",
            "created_at": "2026-03-01T10:00:00.123Z",
            "text": f"{HEADACHE} and nausea",
        },
        {"id": "1", "source": "forum", "author": "bo", "created_at": "2026-03-02", "text": f"={HEADACHE} "},
        {"id": "1", "source": "forum", "author": "cy", "created_at": "2026-03-03", "text": "dizzy on Paxil"},
        {"id": "2", "created_at": "2026-03-04", "drug": "Lipitor", "text": "so dizzy"},
    )
    before = listed()
    assert len(before) == 5
    cli("export", "--format", kind, "--output", name := f"ours.{kind}")
    totals = cli("replay", name, "--json").records[0]
    assert (totals["read"], totals["duplicate"], listed()) == (4, 4, before)
    cli("replay", name, "--db", "sqlite:///other.db")
    assert listed("--db", "sqlite:///other.db") == before


def test_a_deactivated_accounts_posts_are_hidden_until_it_returns(replay, listed):
    replay(jetstream_event(0, HEADACHE), account_event(1, "deactivated"))
    assert listed() == []
    replay(account_event(2))
    assert listed() == [HEADACHE]


@pytest.mark.parametrize("cuts", [[(0, 3)], [(0, 1), (1, 3)], [(0, 2), (2, 3)], [(0, 3), (0, 3)]], ids=str)
def test_a_post_made_again_after_its_deletion_is_kept(replay, listed, cuts):
    events = [
        jetstream_event(second, HEADACHE, operation, rkey="k", createdAt="2026-03-01T12:00:00Z")
        for second, operation in enumerate(["create", "delete", "create"])
    ]
    for start, end in cuts:
        replay(*events[start:end])
    assert listed() == [HEADACHE]
    replay(jetstream_event(9, operation="delete", rkey="k"), *events)
    assert listed() == []


@pytest.mark.parametrize(("named", "left"), [("11", ["12"]), ("900", [])])
def test_a_compliance_result_may_name_a_post_or_a_user(cli, replay, named, left):
    replay(*({"id_str": name, "text": HEADACHE, "user": {"id_str": "900"}} for name in ("11", "12")))
    assert replay({"id": named, "action": "delete", "reason": "deactivated"})["erased"] == 1
    assert [row["post_id"] for row in cli("export", "--format", "jsonl").records] == left
