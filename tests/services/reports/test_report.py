import random
import zipfile
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

import docx
import openpyxl
import pytest
from fastapi.testclient import TestClient
from lxml import etree

from sidestream.config import Settings
from sidestream.models.labels.records import Effect
from sidestream.services import Database, Decision
from sidestream.services.exports.listing import rows as listing
from sidestream.services.listings.filters import Filter
from sidestream.services.reports import make_report
from sidestream.services.review import alerts, decisions
from sidestream.services.review.changes import AlertDecision, Muting
from sidestream.services.store import open_store
from sidestream.services.vocabulary import Names
from sidestream.services.vocabulary.labels.sources import ProductLabel, replace_source
from sidestream.services.web.app import create_app
from sidestream.streams.events import Gap
from tests.fakes import CONCEPTS, CRITERIA, NOON, SITUATIONS, fake_stages, ingest, post, stored_post
from tests.services.vocabulary.releases import Invented

PERIOD = ("--since", "2026-03-01", "--until", "2026-03-10")
AWKWARD = "=1+1 <b>&\x07"


@pytest.fixture
def lite():
    with open_store(Settings()) as store:
        yield store


def fill(store, cli):
    """Posts on both sides of the interval's first and last midnight, some of them decided on."""
    draw, names = random.Random(0), Names(store)
    words = [*list(CONCEPTS) * 4, "no nausea", "scary", *CRITERIA, *SITUATIONS]
    first, after = NOON - timedelta(hours=12), NOON + timedelta(days=9, hours=12)
    tick = timedelta(microseconds=1)
    times = [None, first - tick, first, NOON, after - tick, after, NOON - timedelta(400)]
    posts = [
        post(
            number,
            f"{draw.choice(['Ozempic', 'Wegovy', 'semaglutide', 'Zoloft', 'Zoloft and Wegovy'])}: "
            + ", ".join(draw.choices(words, k=draw.randrange(4))),
            author=f"a{number % 40}",
            created_at=draw.choice(times),
        )
        for number in range(200)
    ]
    ingest(store, *posts[:150])
    ingest(store, *posts[150:], dataset="old")
    labels = [
        ProductLabel(
            drug="semaglutide", product=brand, brand=brand.lower(), effects=[Effect(*CONCEPTS[word])]
        )
        for brand, word in [("Wegovy", "nausea"), ("Ozempic", "headache")]
    ]
    with store.write() as connection:
        replace_source(connection, "ours", NOON.date(), labels)
    assert cli("vocab", "import", Invented().write(), "--db", store.settings.db).code == 0
    changes = [{}, {"serious": True}, {"concept": "Floaty feeling"}, {"concept": "Head pain"}]
    for number in range(60):
        if (seen := stored_post(store, number)).reactions:
            change = draw.choice([*changes, {"verdict": "rejected", "reason": "negated"}])
            span = {"start": seen.reactions[0].start, "end": seen.reactions[0].end}
            decisions.decide(store, names, seen.key, Decision(version=seen.version, **span, **change), "kim")
    seen = stored_post(store, 7)
    decisions.mute(store, seen.key, Muting(version=seen.version, muted=True), "kim")
    return names


def test_every_number_agrees_with_export(cli, store):
    names = fill(store, cli)
    period = {"since": date(2026, 3, 1), "until": date(2026, 3, 10)}

    def exported(given, **more):
        with store.read() as connection:
            return list(listing(connection, Filter(drug="semaglutide", **given | more).resolved(names)))

    def posts(rows):
        return len({row["post_key"] for row in rows})

    def split(rows):
        serious = posts(row for row in rows if row["serious"])
        return serious, posts(rows) - serious, posts(row for row in rows if row["review"] == "confirmed")

    def shown(tally, span):
        counts = getattr(tally, span)
        return counts.serious, counts.non_serious, getattr(tally.reviewed, span)

    for given in (period, {}, period | {"brand": "Wegovy"}, {"since": date(2026, 3, 2), "dataset": "old"}):
        report = make_report(store, names, "Ozempic", **given)
        assert report.total.interval.serious and report.total.interval.non_serious
        for span, where in {"interval": given, "cumulative": given | {"since": None}}.items():
            rows, by_term, by_class = exported(where), defaultdict(list), defaultdict(list)
            for row in rows:
                by_term[row["concept_id"]].append(row)
                by_class[row["organ_class"]].append(row)
            assert shown(report.total, span) == split(rows)
            assert shown(report.uncoded, span) == split(by_term.pop(None, []))
            assert by_term.keys() <= {line.concept_id for line in report.reactions}
            for line in report.reactions:
                assert shown(line, span) == split(by_term[line.concept_id])
                assert {(r["organ_class"], r["pt"]) for r in by_term[line.concept_id]} <= {
                    (line.organ_class, line.pt)
                }
            for name, tally in report.organ_classes.items():
                assert shown(tally, span) == split(by_class[name])
            for status, tally in report.by_label.items():
                assert shown(tally, span) == split([row for row in rows if row["label"] == status])
            assert shown(report.by_label["unlabelled"], span) == split(exported(where, unlabelled=True))
            flags = [
                ({"serious": True}, report.serious),
                ({"possibly_serious": True}, report.possibly_serious),
            ]
            flags += [({"criterion": name}, counts) for name, counts in report.criteria.items()]
            flags += [({"situation": name}, counts) for name, counts in report.situations.items()]
            for flag, counts in flags:
                assert getattr(counts, span) == posts(exported(where, **flag)), flag
        if given:
            assert sum(report.trend.screened) == report.screened
            assert sum(report.trend.serious) == report.total.interval.serious
    nausea = next(line for line in make_report(store, names, "Wegovy").reactions if line.concept == "Nausea")
    assert (nausea.label, nausea.unlabelled_for) == ("labelled", ["ozempic"])


def test_a_term_is_judged_by_the_labels_of_the_brands_that_its_posts_blame(cli, lite):
    ingest(lite, post(1, "Rybelsus nausea"), post(2, "Ozempic headache"))
    Path("ours.csv").write_text("drug,concept\nWegovy,Nausea\nWegovy,Headache\nOzempic,Rash")
    assert cli("vocab", "import", "ours.csv").code == 0
    (report,) = cli("report", "semaglutide", *PERIOD, "--json").records
    for lines in (report["reactions"], cli("export").records):
        assert {(line["concept"], line["label"]) for line in lines} == {
            ("Nausea", "unknown"),
            ("Headache", "unlabelled"),
        }


@pytest.fixture
def story(lite):
    ingest(
        lite,
        post(1, "Zoloft headache marzipan", created_at=NOON - timedelta(30)),
        post(2, "Zoloft headache and headache marzipan"),
        post(3, "Zoloft seizure, headache, hospital marzipan", created_at=NOON + timedelta(2)),
        post(4, "Zoloft while pregnant marzipan", source=None),
        post(5, "Zoloft nausea marzipan", created_at=NOON + timedelta(10)),
        post(6, "Zoloft nausea marzipan again", created_at=None),
        Gap(source="bluesky", started_at=NOON, ended_at=NOON + timedelta(hours=3), reason="<r>&</r>"),
    )
    with Database() as database:
        database.cases.open("3", reviewer="kim")
        alert = next(alert for alert in database.alerts(everything=True) if alert.concept == "Convulsion")
    decision = AlertDecision(review="dismissed", revision=alert.revision, reason=AWKWARD)
    alerts.decide_alert(lite, alert.id, decision, "kim")
    return lite


def test_the_json(cli, story):
    (report,) = cli("report", "Zoloft", *PERIOD, "--json").records
    assert (report["drug"], report["screened"], report["undated"]) == ("sertraline", 3, 1)
    expected = {
        "concept_id": "C0018681",
        "concept": "Headache",
        "organ_class": "Nervous system disorders",
        "label": "unknown",
        "interval": {"serious": 1, "non_serious": 1},
        "cumulative": {"serious": 1, "non_serious": 2},
    }
    assert [line["concept"] for line in report["reactions"]] == ["Headache", "Convulsion"]
    assert report["reactions"][0].items() >= expected.items()
    assert (
        report["situations"]["pregnancy"] == {"interval": 1, "cumulative": 1}
        and len(report["situations"]) == 9
    )
    assert [(s["source"], s["screened"]["cumulative"]) for s in report["sources"]] == [
        (None, 1),
        ("bluesky", 3),
    ]
    assert {a["concept"]: a["review"] for a in report["alerts"]} == {
        "Convulsion": "dismissed",
        "Headache": "acknowledged",
    }
    assert len(report["gaps"]) == 1 and report["method"]["models"]["spans"] == ["fake"]
    assert report["trend"]["non_serious"] == [1, *[0] * 9]
    earlier = cli("report", "Zoloft", "--until", "2026-02-28", "--json").records[0]
    assert (earlier["alerts"], earlier["gaps"], earlier["cases"]) == ([], [], [])


def test_each_file_says_the_same_and_quotes_no_post(cli, story):
    for name in ("r.docx", "r.XLSX", "r.htm"):
        assert cli("report", "sertraline", "--since", "2026-03-01", "--output", name).code == 0
    tables = docx.Document("r.docx").tables
    word = [[cell.text for cell in row.cells] for table in tables for row in table.rows]
    book = openpyxl.load_workbook("r.XLSX")
    excel = [[str(value) for value in row] for sheet in book for row in sheet.values]
    page = etree.HTML(Path("r.htm").read_bytes())
    html = [[cell.text for cell in row] for row in page.iter("tr")]
    with Database() as database:
        (case,) = database.report("Zoloft", path="r.json").cases
    for rows in (word, excel, html):
        assert ["Headache", "No label data", "1", "1", "0", "1", "2", "0"] in [row[:8] for row in rows]
        cells = [cell.strip() for row in rows for cell in row if cell]
        assert case.id in cells and "<r>&</r>" in cells and any("=1+1 <b>&" in cell for cell in cells)
    assert len(list(page.iter("svg"))) == 3
    for name in ("r.docx", "r.XLSX"):
        with zipfile.ZipFile(name) as archive:
            parts = {part: archive.read(part) for part in archive.namelist() if part.endswith(".xml")}
        assert sum("charts/chart" in part for part in parts) == 3
        assert all(b"marzipan" not in etree.tostring(etree.XML(content)) for content in parts.values())
    printed = cli("report", "Zoloft").out
    assert (
        "Headache" in printed
        and "marzipan" not in printed + Path("r.htm").read_text() + Path("r.json").read_text()
    )


@pytest.mark.parametrize(
    ("since", "until", "step", "steps"),
    [
        ("2026-01-01", "2026-06-30", "week", 27),
        ("2025-01-01", "2026-12-31", "month", 24),
        ("0001-01-01", "9999-12-31", "day", 41),
    ],
)
def test_a_trends_step_suits_the_interval(cli, story, since, until, step, steps):
    trend = cli("report", "Zoloft", "--since", since, "--until", until, "--json").records[0]["trend"]
    assert (trend["step"], len(trend["starts"]), sum(trend["screened"])) == (step, steps, 5)


def test_an_empty_interval_is_a_report_and_bad_input_is_one_line(cli, lite):
    for name in ("r.docx", "r.xlsx", "r.html"):
        result = cli("report", "Zoloft", *PERIOD, "--output", name)
        assert result.code == 0 and "No stored post" in result.err and Path(name).stat().st_size
    for arguments, cause in [
        (["Zolofft"], "did you mean"),
        ([" "], "needs a drug"),
        (["Zoloft", "--since", "2026-03-02", "--until", "2026-03-01"], "swap"),
        (["Zoloft", "--output", "r.pdf"], ".docx"),
        (["Zoloft", "--json", "--output", "r.docx"], "two formats"),
    ]:
        result = cli("report", *arguments)
        assert result.code == 2 and cause in result.err and result.err.count("\n") == 1


def test_the_routes(cli, story):
    token = cli("users", "add", "vic", "--role", "viewer", "--token").out.strip()
    client = TestClient(create_app(story, fake_stages), base_url="http://localhost")
    assert client.get("/drugs/Zoloft/report").url.path == "/sign-in"
    client.headers["Authorization"] = f"Bearer {token}"
    saved = client.get("/drugs/Zoloft/report?since=2026-03-01&until=&dataset=&format=xlsx")
    assert saved.headers["content-disposition"] == 'attachment; filename="report-sertraline-2026-03-01.xlsx"'
    assert saved.content.startswith(b"PK")
    seen = client.get("/api/reports/Zoloft").json()
    assert (seen["screened"], seen["cases"], seen["case_counts"]["interval"]) == (6, [], 1)
    assert {alert["reason"] for alert in seen["alerts"]} == {None}
    assert client.get("/drugs/Zoloft/report?format=pdf").status_code in (400, 422)
