import csv
import io
import json
import resource
import secrets
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from sidestream import services
from sidestream.config import Settings
from sidestream.models.corpora.labelled import read_labelled
from sidestream.services.exports import spreadsheets
from sidestream.services.store import open_store
from tests.fakes import ingest, post

LONG_ID = "1764218837462918273"
TEXTS = [
    'Zoloft, "bad" headache;\nsecond line 🙂',
    "=1+1 Zoloft headache",
    " @SUM(A1) Zoloft headache",
    "{=A1} Zoloft headache",
    "<r>Zoloft <b> & headache</r>",
    "https://example.org Zoloft headache",
]


@pytest.fixture
def export(cli, db_url):
    return lambda *arguments: cli("export", "--db", db_url, *arguments)


def sheet_rows(sheet):
    heading, *lines = sheet.iter_rows()
    assert all(cell.data_type != "f" and cell.hyperlink is None for line in lines for cell in line)
    return [{name.value: cell.value for name, cell in zip(heading, line, strict=True)} for line in lines]


def test_every_format_holds_the_same_rows_and_no_formula(store, export):
    ingest(store, *(post(f"{LONG_ID}{n}", text) for n, text in enumerate(TEXTS)))
    exact = {f"{LONG_ID}{n}": text for n, text in enumerate(TEXTS)}
    assert {row["post_id"]: row["post_text"] for row in export("--format", "jsonl").records} == exact

    export("--output", "listing.xlsx")
    book = sheet_rows(openpyxl.load_workbook("listing.xlsx").active)
    assert {row["post_id"]: row["post_text"] for row in book} == exact

    table = list(csv.DictReader(io.StringIO(export("--format", "csv").out, newline="")))
    defused = {key: f"'{text}" if text.strip()[0] in "=@" else text for key, text in exact.items()}
    assert {row["post_id"]: row["post_text"] for row in table} == defused
    assert list(table[0])[:9] == "post_id created_at drug concept_id concept start end text post_text".split()  # noqa: SIM905
    assert table[0]["created_at"] == "2026-03-01T12:00:00Z"
    export("--output", "listing.csv")
    assert Path("listing.csv").read_bytes().startswith(b'\xef\xbb\xbf"post_id"')


def test_a_workbook_loses_nothing_past_a_cell_or_a_sheet(store, export, monkeypatch):
    monkeypatch.setattr(spreadsheets, "ROWS_A_SHEET", 2)
    long = "Zoloft headache " + "so bad 🙂" * 6000
    ingest(store, post(1, long), post(2), post(3))
    export("--output", "listing.xlsx")
    sheets = [sheet_rows(sheet) for sheet in openpyxl.load_workbook("listing.xlsx")]
    assert list(map(len, sheets)) == [2, 1]
    (row,) = [row for sheet in sheets for row in sheet if row["post_id"] == "1"]
    assert row["post_text"] + row["post_text_2"] == long


def test_filters_and_mistakes(store, desk, export):
    ingest(store, post(1), post(2, "sertraline nausea"), post(3, "Ozempic nausea"), post(4, "Zoloft dizzy"))
    desk.decide("nausea", 3)
    desk.decide("dizzy", 4, verdict="rejected", reason="negated")

    def ids(*arguments):
        return sorted(row["post_id"] for row in export(*arguments).records)

    assert (ids("--drug", "Zoloft"), ids("--brand", "Zoloft")) == (["1", "2"], ["1"])
    assert ids("--concept", "nausea") == ids("--concept", "C0027497") == ["2", "3"]
    assert (ids("--until", "2026-03-01"), ids("--since", "2026-03-02")) == (["1", "2", "3"], [])
    assert (ids("--review", "confirmed"), ids("--review", "open")) == (["3"], ["1", "2"])
    (rejected,) = export("--review", "rejected").records
    assert (rejected["post_id"], rejected["reviewer"], rejected["reason"]) == ("4", "kim", "negated")

    Path("kept.csv").write_text("earlier")
    assert (
        export("--drug", "zolofft", "--output", "kept.csv").code
        == export("--output", "no/such.csv").code
        == 2
    )
    assert Path("kept.csv").read_text() == "earlier"


def test_whole_posts_are_exported_when_a_filter_asks_about_them(store, export):
    ingest(
        store,
        post(1, "Zoloft put me in hospital", condition="grief"),
        post(2, "pregnant on Ozempic, and I can’t stand the nausea"),
        post(3, "Zoloft seizure, headache, and I can&#039;t drive"),
        post(4, "Zoloft is scary"),
    )

    def found(*arguments):
        return sorted(
            (row["post_id"], row["drug"], row["concept"] or "") for row in export(*arguments).records
        )

    admitted, seizure = ("1", "sertraline", ""), ("3", "sertraline", "Convulsion")
    assert [row[0] for row in found()] == ["2", "3", "3"]
    assert found("--serious") == found("--serious", "--review", "open") == [admitted, seizure]
    assert found("--criterion", "hospitalisation") == [admitted]
    assert found("--serious", "--drug", "Ozempic") == found("--serious", "--review", "confirmed") == []
    assert found("--situation", "pregnancy") == [("2", "semaglutide", "Nausea")]
    assert found("--possibly-serious") == [("4", "sertraline", "")]
    assert (
        found("--search", "can't", "--serious") == found("--search", "CAN’T drive", "--serious") == [seizure]
    )
    assert found("--search", "can't", "--label", "unknown") == found()
    assert "one of withdrawal" in export("--situation", "banana").err
    (row,) = csv.DictReader(io.StringIO(export("--criterion", "hospitalisation", "--format", "csv").out))
    assert (row["serious"], row["seriousness"], row["condition"]) == ("true", "hospitalisation", "grief")


def test_a_long_post_full_of_reactions_is_not_repeated_without_end(store, export):
    text = "Zoloft " + "headache and dizzy, " * 2490
    ingest(store, post(1, text))
    exported = export()
    assert len(exported.out) < 5_000_000
    assert (len(exported.records), exported.records[0]["post_text"]) == (4980, text)
    assert {row["text"] for row in exported.records} == {"headache", "dizzy"}


@pytest.mark.parametrize("name", ["listing.csv", "listing.xlsx", "listing.jsonl"])
def test_a_full_disk_leaves_the_earlier_file_whole(name):
    with open_store(Settings()) as store:
        ingest(store, *(post(n, f"Zoloft headache {secrets.token_hex(1000)}") for n in range(100)))
    Path(name).write_text("earlier")
    done = subprocess.run(
        # Without -B, the limit would also cut short any bytecode that Python caches, and break later imports.
        [sys.executable, "-B", "-m", "sidestream.services.cli", "export", "--output", name],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, len(done.stderr.splitlines()), Path(name).read_text()) == (2, 1, "earlier"), (
        done.stderr
    )
    assert not list(Path().glob(".draft*"))


def test_fully_reviewed_posts_are_labelled_data(store, desk, export):
    ingest(
        store,
        post(1, "🙂 Zoloft headache, dizzy, weird", condition="grief"),
        post(2, "Zoloft headache nausea"),
        post(3),
    )
    desk.decide("headache", concept="Migraine")
    desk.decide("dizzy", verdict="rejected", reason="indication")
    desk.decide("weird", verdict="rejected", reason="not_a_reaction")
    desk.decide("headache", 2)
    export("--format", "labelled", "--output", "labelled.jsonl")
    (labelled,) = read_labelled(Path("labelled.jsonl"))
    found = [(labelled.text[g.start : g.end], g.status, g.concept, g.drugs) for g in labelled.reactions]
    assert found == [
        ("headache", "reported", "Migraine", ["sertraline"]),
        ("dizzy", "indication", None, ["sertraline"]),
    ]
    assert (labelled.id, labelled.complete) == ("1", True)
    assert json.loads(Path("labelled.jsonl").read_text(encoding="utf-8"))["condition"] == "grief"


def test_the_python_api(store, db_url):
    ingest(store, post(1, "Zoloft seizure"), post(2, author="bo"))
    with services.Database(db_url) as database:
        (alert,) = database.alerts()
        (seen,) = database.evidence(alert)
        assert [one.post_id for one in database.posts(services.Filter(drug="Zoloft"))] == ["1", "2"]
        rejection = services.Decision(
            version=seen.version, start=7, end=14, verdict="rejected", reason="negated"
        )
        database.decide(seen, rejection, reviewer="kim")
        with pytest.raises(services.Conflict):
            database.decide(seen, rejection, reviewer="lee")
        assert (database.alerts(), database.reaction("Headache", "Zoloft").total.people) == ([], 1)
        assert database.summary("Zoloft").drug == "sertraline"
        database.export("listing.csv", "csv")
        assert "headache" in Path("listing.csv").read_text(encoding="utf-8")
        assert (database.forget_author("bo"), database.forget_post("1"), list(database.posts())) == (1, 1, [])
