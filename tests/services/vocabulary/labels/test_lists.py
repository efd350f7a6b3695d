import gzip
from datetime import date
from pathlib import Path

import pytest
from sqlalchemy import literal, select

from sidestream.services.vocabulary.labels.status import Label, label_status, read_labels, replace_labels
from tests.services.signals.scenes import CONCEPTS, Scene, listening

RASH, NAUSEA, HYPERTENSION = CONCEPTS["Rash"], CONCEPTS["Nausea"], "C0020538"
NAMES = b"CID1\tparacetamol\nCID2\tvalproic\nCID3\tzzzmadeupine\n"
EFFECTS = (
    f"CID1\tCID01\tC1\tLLT\tC1\tQueasy\nCID1\tCID01\tC1\tPT\t{NAUSEA}\tNausea\n"
    "CID2\tCID02\tC2\tPT\tC0497247\tBlood pressure increased\n"
    f"CID3\tCID03\tC3\tPT\t{RASH}\tRash\n"
).encode()
FILES = {"drug_names.tsv": NAMES, "meddra_all_se.tsv.gz": gzip.compress(EFFECTS)}


def folder_of(files):
    Path("sider").mkdir()
    for name, content in files.items():
        Path("sider", name).write_bytes(content)
    return "sider"


def status(store, name, concept):
    from sidestream.models.drugs import DrugFinder

    pair = DrugFinder().resolve(name), concept
    with store.read() as connection:
        return read_labels(connection, [pair])[pair].status


def test_python_and_sql_agree_and_name_the_newest_source(store):
    old, new = date(2015, 1, 1), date(2026, 1, 1)
    expected = {
        ("a", RASH): Label("labelled", "old", old),
        ("a", NAUSEA): Label("labelled", "new", new),
        ("a", "C9"): Label("unlabelled", "new", new),
        **dict.fromkeys([("b", RASH), ("", RASH), ("a", None), ("a", "group:Skin")], Label("unknown")),
    }
    with store.write() as connection:
        assert set(read_labels(connection, expected).values()) == {Label("unknown")}
        replace_labels(connection, "old", old, {("a", RASH), ("a", NAUSEA)})
        replace_labels(connection, "new", new, {("b", RASH)})
        replace_labels(connection, "new", new, {("a", NAUSEA)})
        assert {key: Label(*one[:3]) for key, one in read_labels(connection, expected).items()} == expected
        for (drug, concept), label in expected.items():
            assert (
                connection.scalar(select(label_status(literal(drug), literal(concept or "")))) == label.status
            )


@pytest.mark.parametrize("files", [FILES, {"drug_names.tsv": NAMES, "meddra_all_se.tsv": EFFECTS}])
def test_siders_names_and_twins_become_those_of_findings(cli, lite, files):
    result = cli("vocab", "import", folder_of(files), "--json")
    assert result.records == [
        {"name": "SIDER 4.1", "dated": "2015-10-21", "drugs": 3, "pairs": 3, "skipped": 0}
    ]
    assert "zzzmadeupine" in result.err
    assert status(lite, "Tylenol", NAUSEA) == status(lite, "Depakote", HYPERTENSION) == "labelled"
    assert (status(lite, "Tylenol", RASH), status(lite, "Ozempic", NAUSEA)) == ("unlabelled", "unknown")


def test_sider_is_downloaded_and_a_failure_keeps_the_last_import(cli, monkeypatch):
    files = {f"/{name}": content for name, content in FILES.items()}
    with listening(files) as server:
        monkeypatch.setenv("SIDESTREAM_SIDER_URL", server.url)
        assert cli("vocab", "import").code == 0
        files["/meddra_all_se.tsv.gz"] = files["/meddra_all_se.tsv.gz"][:-9]
        assert "cut short" in cli("vocab", "import").err
        files.clear()
        result = cli("vocab", "import")
    assert result.code == 2 and "404" in result.err
    assert [source["pairs"] for source in cli("vocab", "status", "--json").records[0]["labels"]] == [3]


@pytest.mark.parametrize(("encoding", "delimiter"), [("utf-8-sig", ","), ("utf-16", "\t"), ("cp1252", ";")])
def test_a_teams_csv_labels_existing_alerts(cli, lite, encoding, delimiter):
    scene = Scene()
    scene.add(0, "semaglutide", "Convulsion")
    scene.play(lite)
    lines = [
        "Our labels – draft",
        "Drug,Side effect",
        "Ozempic,convulsion",
        f"Wegovy,{RASH}",
        "",
        "Ozempic,Nausia",
    ]
    Path("own.csv").write_text("\r\n".join(lines).replace(",", delimiter), encoding=encoding)
    result = cli("vocab", "import", "own.csv", "--source", "SmPC", "--date", "2026-02-01")
    assert (
        result.code == 0 and "line 6: 'Nausia' is not a known concept; did you mean 'Nausea'?" in result.err
    )
    (alert,) = cli("alerts", "--json").records
    assert (alert["label"], alert["label_source"], alert["label_date"]) == ("labelled", "SmPC", "2026-02-01")
    assert cli("vocab", "remove", "--labels", "SmPC").code == 0
    assert cli("alerts", "--json").records[0]["label"] == "unknown"


@pytest.mark.parametrize(
    ("content", "cause"),
    [("a,b\n1,2", "needs a header"), ("drug,concept\n", "no usable row"), (None, "cannot read")],
)
def test_an_unusable_csv_is_one_line(cli, content, cause):
    if content:
        Path("own.csv").write_text(content)
    result = cli("vocab", "import", "own.csv")
    assert result.code == 2 and cause in result.err and result.err.count("\n") == 1


def test_current_names_and_columns_of_brands_and_regions(cli, lite):
    rows = ["Anaphylactic reaction", "Acute kidney injury", "Heart rate increased", "seizure"]
    Path("own.csv").write_text(
        "drug,brand,region,concept\n" + "".join(f"semaglutide,Wegovy,eu,{r}\n" for r in rows)
    )
    (imported,) = cli("vocab", "import", "own.csv", "--json").records
    assert (imported["pairs"], imported["skipped"]) == (4, 0)
    key = "semaglutide", CONCEPTS["Convulsion"], "wegovy"
    with lite.read() as connection:
        label = read_labels(connection, [key])[key]
    assert (label.status, label.product, label.region) == ("labelled", "Wegovy", "EU")


def test_the_real_sider(cli, lite, shared):
    (imported,) = cli("vocab", "import", shared / "data/sider-4.1", "--json").records
    assert imported["drugs"] > 1250 and imported["pairs"] > 130_000
    for name in ("Zoloft", "Tylenol", "Depakote", "Lipitor", "Adderall", "Ventolin", "Synthroid"):
        assert status(lite, name, NAUSEA) != "unlabelled", name
    assert status(lite, "Zoloft", NAUSEA) == "labelled"
