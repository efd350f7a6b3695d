from datetime import timedelta
from pathlib import Path

import e2br3

from sidestream.services import Database
from sidestream.services.cases.record import today
from tests.fakes import ingest, post


def test_from_the_inbox_to_a_file(lite, cli, monkeypatch):
    lite.receive("Zoloft gave me a seizure, aged 34", "Zoloft gave me nausea")
    assert "Serious: medically important" in cli("inbox").out
    assert [item["tier"] for item in cli("inbox", "--json", "--limit", "1").records] == ["serious"]
    monkeypatch.setenv("SIDESTREAM_CASE_SERIOUS_DAYS", "7")
    opened = cli("cases", "open", "1")
    (case,) = cli("cases", "list", "--json").records
    assert (opened.code, case["id"] in opened.out) == (0, True)
    wanted = {
        "state": "draft",
        "day_zero": str(today()),
        "due": str(today() + timedelta(7)),
        "serious": True,
        "drugs": ["sertraline"],
    }
    assert wanted.items() <= case.items()
    assert case["id"] in cli("cases", "list").out
    assert "aged 34" in cli("cases", "show", case["id"]).out

    export = ("cases", "export", "--format", "e2b", "--output", "out.xml")
    refused = cli(*export, "--draft")
    assert (refused.code, "case_sender" in refused.err, "MedDRA" in refused.err) == (2, True, True)
    Path("sidestream.toml").write_text('case_sender = "ACME"\ncase_receiver = "DB"\ncase_country = "US"')
    lite.load_meddra()
    assert (cli(*export).code, Path("out.xml").exists()) == (2, False)
    assert cli("cases", "complete", case["id"]).code == cli(*export, case["id"]).code == 0
    assert e2br3.parse("out.xml").messages[0].icsr.safety_report_id == f"US-ACME-{case['id']}"
    assert cli("cases", "nullify", case["id"], "--reason", "A hoax").code == 0
    assert "signed off by" in cli("screening", "--sign-off").out
    with Database() as database:
        assert [one.state for one in database.cases.find(state="ready")] == ["nullified"]


def test_mistakes_get_one_line(lite, cli):
    ingest(lite.store, post("1", source="x"), post("1", source="reddit"))
    mistakes = {
        ("cases", "open", "1"): "add --source",
        ("cases", "open", "7"): "no stored post",
        ("cases", "show", "nope"): "no case",
        ("cases", "export", "--format", "json", "--output", "a.json"): "no case to export",
        ("cases", "export", "nope", "--format", "json", "--output", "a.json"): "no case NOPE",
        ("cases", "export", "--format", "cioms", "--output", "a.pdf"): ".html",
        ("inbox", "--situation", "banana"): "pregnancy",
        ("screening", "--since", "2026-03-02", "--until", "2026-03-01"): "swap",
    }
    for command, words in mistakes.items():
        result = cli(*command)
        assert (result.code, result.err.count("\n"), words in result.err) == (2, 1, True), command
    assert (
        cli("cases", "open", "1", "--source", "Twitter", "--json").records[0]["sources"][0]["source"] == "x"
    )
    assert (
        "database itself"
        in cli("cases", "export", "--draft", "--format", "json", "--output", "sidestream.db").err
    )
