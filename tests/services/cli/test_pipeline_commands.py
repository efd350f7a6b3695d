import gzip
import json
from pathlib import Path

import pytest

from tests.fakes import FakeSpans, fake_stages

GOOD = {"id": "1", "created_at": "2026-03-01T10:00:00", "author": "ada", "text": "dizzy on Zoloft"}


@pytest.fixture(autouse=True)
def fake_models(monkeypatch):
    stages = {**fake_stages(), "difficulty": lambda documents: documents}
    monkeypatch.setattr("sidestream.streams.pipeline.load_stage", lambda name, settings: stages[name])
    return stages


def archive(*records, name="posts.jsonl"):
    lines = [record if isinstance(record, bytes) else json.dumps(record).encode() for record in records]
    Path(name).write_bytes(b"\n".join(lines))
    return name


def test_replay_then_export_and_status(cli, db_url):
    name = archive(GOOD, {"id": 2, "text": "no nausea on Zoloft"}, {"id": "3", "text": "hello"})
    (totals,) = cli("replay", name, "--db", db_url, "--json").records
    assert (totals["read"], totals["stored"], totals["filtered"]) == (3, 2, 1)
    assert "Dizziness" in cli("replay", name, "--db", db_url).out
    (row,) = cli("export", "--format", "jsonl", "--db", db_url).records
    assert dict(list(row.items())[:9]) == {
        "post_id": "1",
        "created_at": "2026-03-01T10:00:00Z",
        "drug": "sertraline",
        "concept_id": "C0012833",
        "concept": "Dizziness",
        "start": 0,
        "end": 5,
        "text": "dizzy",
        "post_text": "dizzy on Zoloft",
    }
    (status,) = cli("status", "--db", db_url, "--json").records
    assert (status["posts"], status["findings"], status["versions"]["spans"]) == (2, 1, "fake")
    assert "2 duplicate" in cli("status", "--db", db_url).out


def test_bad_lines_are_repaired_or_set_aside_once(cli, db_url):
    name = archive(
        b'{"id": "1", "text": "Zoloft \xff headache"}',
        {"id": "2", "text": "Zoloft \0 \ud83d headache"},
        b'{"id": "3", "te',
        {"id": "4"},
        {"id": "5", "text": "Zoloft " * 8000},
        b"[" * 100_000,
        GOOD,
    )
    for stored in (3, 0):
        result = cli("replay", name, "--db", db_url, "--json")
        assert (result.code, result.records[0]["stored"], result.records[0]["dead_lettered"]) == (
            0,
            stored,
            4,
        )
        assert "posts.jsonl, line 3" in result.err
    letters = cli("dead-letters", "--db", db_url, "--json").records
    assert [(letter["origin"], letter["line"]) for letter in letters] == [(name, n) for n in (3, 4, 5, 6)]
    assert "50,000" in letters[2]["reason"] and "64 levels" in letters[3]["reason"]


def test_a_mended_stage_clears_its_dead_letters(cli, db_url, fake_models):
    fake_models["spans"] = lambda documents: 1 / 0
    cli("replay", archive(GOOD), "--db", db_url)
    assert "1 failed" in cli("dead-letters", "retry", "--db", db_url).out
    fake_models["spans"] = FakeSpans()
    assert cli("dead-letters", "--db", db_url, "--json", "retry").records[0]["stored"] == 1
    assert cli("dead-letters", "list", "--db", db_url).out == "No dead letters.\n"
    assert len(cli("export", "--db", db_url).records) == 1


def test_annotate_prints_the_record_and_stores_nothing(cli):
    lines = [GOOD, {"id": "2", "text": "RT @bo: Zoloft"}, {"id": "3", "text": "x" * 50_001}]
    stdin = gzip.compress("\n".join(map(json.dumps, lines)).encode())
    first, repost, too_long = cli("annotate", "--json", stdin=stdin).records
    assert list(first)[:5] == ["id", "created_at", "text", "drugs", "reactions"] and "skipped" not in first
    assert (
        first["drugs"][0].items() >= {"name": "sertraline", "text": "Zoloft", "start": 9, "end": 15}.items()
    )
    assert first["reactions"][0]["drugs"] == ["sertraline"]
    assert (repost["skipped"], repost["created_at"], repost["drugs"]) == ("repost", None, [])
    assert "50,000" in too_long["skipped"]
    assert list(Path().iterdir()) == []


def test_annotate_for_people_cannot_drive_the_terminal(cli):
    out = cli("annotate", "--text", "so dizzy \x1b[2J", "--drug", "Zoloft").out
    assert '"dizzy" = Dizziness (0.90) with sertraline' in out and "\x1b" not in out


def test_db_version_and_upgrade(cli, empty_db_url):
    assert cli("db", "version", "--db", empty_db_url, "--json").records[0]["schema"] is None
    (after,) = cli("db", "upgrade", "--db", empty_db_url, "--json").records
    assert after["schema"] == after["latest"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["replay", "absent.jsonl"], "absent.jsonl"),
        (["replay", "posts.jsonl", "--speed", "0"], "--speed"),
        (["replay", "posts.jsonl", "--dataset", "demo"], "demo"),
        (["replay", "posts.jsonl", "--workers", "0"], "workers"),
        (["annotate", "--text", "x" * 50_001], "50,000"),
        (["export", "--db", "sqlite:///typo.db"], "typo.db"),
    ],
)
def test_unusable_input_exits_2_with_one_line(cli, arguments, cause):
    archive(GOOD)
    result = cli(*arguments)
    assert (result.code, result.err.count("\n")) == (2, 1) and cause in result.err


def test_replay_says_when_a_drug_field_will_count_in_no_spike(cli):
    name = archive({"id": "1", "text": "so dizzy", "drug": "Zoloft"})
    assert "--trust-drug-field" in cli("replay", name).err
    assert "--trust-drug-field" not in cli("replay", name, "--trust-drug-field", "--db", "sqlite:///2.db").err


def test_one_unusable_file_says_what_became_of_the_others(cli):
    result = cli("replay", archive(name="empty.jsonl"), archive(GOOD))
    assert (result.code, result.err.count("\n"), "other posts stored: 1" in result.err) == (2, 1, True)
