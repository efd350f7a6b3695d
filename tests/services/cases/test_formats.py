import json
from dataclasses import replace
from pathlib import Path

import e2br3
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree

from sidestream.config import UserError
from sidestream.services import CaseReaction, Patient, Reporter
from sidestream.services.cases.record import today
from tests.fakes import edit, ingest
from tests.services.cases import ich
from tests.services.cases.test_cases import FULL, received
from tests.services.vocabulary import releases

AWKWARD = "<b>&amp; ]]> \"'\x0b\x1b\ufffe\r\n 🤢 {{ 7*7 }} <script>"


def e2b(desk, *named, **options):
    done = desk.export("out.xml", "e2b", named, reviewer="kim", **options)
    return [message.icsr for message in e2br3.parse("out.xml").messages], " ".join(done.warnings)


@pytest.fixture
def ich_check(shared):
    return lambda: ich.check(shared / "formats/e2b", Path("out.xml").read_bytes())


def test_another_parser_reads_what_the_case_says(desk):
    desk.load_meddra()
    case = desk.finished(FULL)
    (report,), warnings = e2b(desk)
    assert (report.safety_report_id, report.worldwide_case_id) == (f"GB-ACMEPHARMACO-{case.id}",) * 2
    assert (report.patient.age.value, report.patient.sex.code, report.narrative) == (34, "2", case.narrative)
    assert (report.primary_sources[0].qualification.code, report.primary_sources[0].country.code) == (
        "5",
        "GB",
    )
    seizure = report.reactions[0]
    assert (seizure.native_term, seizure.meddra.code, seizure.meddra.code_system_version) == (
        "seizure",
        "90000004",
        "28.0",
    )
    assert (seizure.hospitalisation, seizure.results_in_death.null_flavor, seizure.outcome.code) == (
        True,
        "NI",
        "1",
    )
    assert [(d.product_name, d.role.code, d.action_taken.code) for d in report.drugs] == [
        ("Zoloft", "1", "1"),
        ("metformin", "2", "0"),
    ]
    case = desk.get(case.id)
    assert (case.state, warnings) == ("exported", "")
    assert [(one.actor, one.format, one.version, one.draft) for one in case.exports] == [
        ("kim", "e2b", 1, False)
    ]


def test_follow_ups_amendments_and_nullification(lite):
    lite.load_meddra()
    lite.receive("Zoloft gave me a headache, aged 34")
    received(lite, 3)
    case = lite.complete(lite.open("1", reviewer="kim"), reviewer="kim")
    reports = e2b(lite)[0]
    lite.store.settings = lite.store.settings.model_copy(update={"case_sender": "Renamed"})

    lite.complete(lite.edit(lite.get(case.id), patient=Patient(age=43), reviewer="kim"), reviewer="kim")
    reports += e2b(lite, ready=True)[0]
    ingest(lite.store, edit(9, "Zoloft gave me a headache and nausea"))
    lite.complete(lite.open("1", reviewer="kim"), reviewer="kim")
    reports += e2b(lite, ready=True)[0]
    lite.nullify(lite.get(case.id), "Another company's product", reviewer="kim")
    reports += e2b(lite, ready=True)[0]

    assert len({(report.safety_report_id, str(report.first_received_date)) for report in reports}) == 1
    assert [
        (
            r.most_recent_date != r.first_received_date,
            getattr(r.nullification_amendment, "code", None),
            r.nullification_reason,
        )
        for r in reports
    ] == [
        (False, None, None),
        (False, "2", "Corrected: patient: age."),
        (True, None, None),
        (True, "1", "Another company's product"),
    ]
    assert [one.version for one in lite.get(case.id).exports] == [1, 2, 3, 4]
    with pytest.raises(UserError, match="no case to export"):
        e2b(lite, ready=True)


@pytest.mark.parametrize(
    "text", ["Wegovy put me in the hospital", "pregnant, on Ozempic", f"Zoloft headache {AWKWARD}"]
)
def test_a_bare_draft_meets_ichs_rules(lite, ich_check, text):
    lite.case(text, author=None, created_at=None, source=None)
    lite.load_meddra()  # after the case was opened
    assert e2b(lite, draft=True)[1] == ""
    values, lacking = ich_check()
    assert lacking == []
    assert (values["D.1"], values["D.7.2"], values["C.2.r.5"]) == (["(UNK)"], ["(UNK)"], ["1"])
    assert (values["N.2.r.1"], values["N.2.r.4"]) == (values["C.1.1"], values["C.1.2"])
    assert values["H.4"][0].startswith("DRAFT")


def test_every_field_is_where_ichs_table_looks_for_it(lite, ich_check):
    lite.load_meddra()
    case, twin, related = lite.case(FULL), lite.case("Zoloft nausea", "2"), lite.case("Zoloft dizzy", "3")
    e2b(lite, draft=True)
    case = lite.link(lite.merge(lite.get(case.id), twin.id, reviewer="kim"), related.id, reviewer="kim")
    long = "é" * 250
    filled = {
        "route": "oral",
        "batch": "B12",
        "started": "2025-03",
        "stopped": "2025-04-02",
        "rechallenge": "recurred",
    }
    case = lite.edit(
        case,
        patient=Patient(initials="AB", age_group="elderly", history="x" * 10_000),
        reporter=Reporter(kind="pharmacist", identifiable=True, country="fr"),
        drugs=[replace(drug, indication=long, **filled) for drug in case.drugs],
        reactions=[replace(one, words=long, started="2025") for one in case.reactions],
        situations=["medication_error"],
        narrative="n" * 100_000,
        reviewer="kim",
    )
    ingest(lite.store, edit(9, "Zoloft gave me a seizure"))
    lite.nullify(lite.open("1", reviewer="kim"), "r" * 2000, reviewer="kim")
    assert "narrative is cut" in e2b(lite, case.id)[1]
    values, lacking = ich_check()
    assert lacking == []
    expected = {
        "C.1.4": f"{today():%Y%m%d}",
        "C.1.7": "true",
        "C.1.9.1": "true",
        "C.1.9.1.r.2": f"GB-ACMEPHARMACO-{twin.id}",
        "C.1.10.r": f"GB-ACMEPHARMACO-{related.id}",
        "C.1.11.1": "1",
        "C.2.r.1.4": "(MSK)",
        "C.2.r.3": "FR",
        "C.2.r.4": "2",
        "C.3.2": "Acme-Pharma & Co",
        "D.1": "AB",
        "D.2.3": "6",
        "D.8.r.1": "Prozac",
        "D.8.r.4": "202503",
        "E.i.1.1b": "eng",
        "E.i.4": "2025",
        "G.k.2.3.r.1": "sertraline",
        "G.k.4.r.7": "B12",
        "G.k.4.r.8": "50 mg",
        "G.k.4.r.10.1": "oral",
        "G.k.7.r.1": long,
        "G.k.10.r": "7",
    }
    assert {number: values.get(number, [None])[0] for number in expected} == expected


def test_without_meddra_it_says_what_is_missing_and_invents_no_code(lite, ich_check):
    case = lite.finished()
    with pytest.raises(UserError, match=r"No MedDRA release.*'Headache'"):
        e2b(lite)
    assert (Path("out.xml").exists(), lite.get(case.id)) == (False, case)
    assert "No MedDRA release" in e2b(lite, draft=True)[1]
    assert ich_check()[1] == ["E.i.2.1a", "E.i.2.1b"]
    assert lite.get(case.id).state == "complete"
    empty = lite.case("Started Ozempic today", "2")
    assert "lacks a reaction" in e2b(lite, empty.id, draft=True)[1]
    assert ich_check()[1] == ["E.i.2.1a", "E.i.2.1b"]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(exclude_categories=["Cs"]), max_size=20))
def test_any_text_stays_text(lite, text):
    text = f"({text}{AWKWARD})"
    case = lite.case("Zoloft gave me a headache")
    case = lite.edit(case, reactions=[CaseReaction(words=text)], comments=text, reviewer="kim")
    kept = "".join(c if c in "\t\n\r" or (c >= " " and c not in "\ufffe\uffff") else "\ufffd" for c in text)
    assert e2b(lite, draft=True)[0][0].reactions[0].native_term == kept
    lite.export("out.html", "cioms", draft=True, reviewer="kim")
    page = etree.HTML(Path("out.html").read_bytes())
    assert (page.xpath("//script"), "{{ 7*7 }} <script>" in page.xpath("string(//bdi)")) == ([], True)


def test_cioms_and_json(lite):
    case = lite.finished(FULL)
    draft = lite.case("Zoloft gave me nausea", "2")
    done = lite.export("out.json", "json", reviewer="kim")
    assert (done.cases, "left out: 1" in done.warnings[0]) == ([case.id], True)
    (written,) = json.loads(Path("out.json").read_text())
    assert (written["sources"][0]["text"], lite.get(case.id).state) == (FULL, "complete")
    with pytest.raises(UserError, match="--draft"):
        lite.export("out.html", "cioms", [draft.id], reviewer="kim")

    lite.export("out.html", "cioms", [case.id, draft.id], draft=True, reviewer="kim")
    first, second = etree.HTML(Path("out.html").read_bytes()).xpath("//article")
    boxes = {box[0].text.split(".")[0]: box[1].text for box in first.xpath(".//div[h3][p]")}
    assert [boxes[n] for n in ("2a", "3", "14", "15", "20")] == [
        "34 years",
        "Female",
        "Zoloft (sertraline)",
        "50 mg",
        "Not known",
    ]
    assert "Involved or prolonged inpatient hospitalisation" in first.xpath(".//li[i='X']/text()")
    assert ["DRAFT" in one.xpath("string()") for one in (first, second)] == [False, True]
    assert [lite.get(one.id).state for one in (case, draft)] == ["exported", "draft"]


def test_a_failed_export_leaves_the_earlier_file_and_records_nothing(desk, monkeypatch):
    case = desk.finished()
    Path("out.html").write_text("earlier")
    monkeypatch.setattr("sidestream.services.cases.formats.cioms._abated", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        desk.export("out.html", "cioms", reviewer="kim")
    with pytest.raises(UserError, match="folder"):
        desk.export("nowhere/out.json", "json", reviewer="kim")
    assert (Path("out.html").read_text(), desk.get(case.id)) == ("earlier", case)


def test_it_carries_the_terms_of_an_imported_release(lite, cli):
    case = lite.case("Zoloft gave me a seizure and a headache")
    assert cli("vocab", "import", releases.Invented().write()).code == 0
    recoded = [
        case.reactions[0],
        replace(case.reactions[1], concept="head pain"),
        CaseReaction(concept="Floaty feeling"),
    ]
    case = lite.edit(case, reactions=recoded, reviewer="kim")
    assert [one.term for one in case.reactions] == ["Seizure", "Headache", "Déjà flottant"]
    (report,), warnings = e2b(lite, draft=True)
    assert [one.meddra.code for one in report.reactions] == [
        releases.CONVULSION,
        releases.HEAD_PAIN,
        releases.FLOATY,
    ]
    assert ({one.meddra.code_system_version for one in report.reactions}, warnings) == ({"1.0"}, "")
