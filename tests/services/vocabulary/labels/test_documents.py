import gzip
import json
import re
from datetime import date
from pathlib import Path

import pytest

from sidestream.config import Settings, UserError
from sidestream.services.vocabulary.labels.documents.opening import read_documents
from sidestream.services.vocabulary.labels.importing import Importer
from sidestream.services.vocabulary.labels.reading import Given
from tests.labels import docx, openfda, packed, pdf, record, smpc, spl

SECTIONS = {
    "indications_and_usage": "Obesity",
    "contraindications": "Glaucoma",
    "warnings_and_cautions": "5.1 Pancreatitis\nPancreatitis has been reported. Adenomas occurred in rats.",
    "adverse_reactions": "Common\nNausea\nAlopecia\nNo cases of jaundice were seen – in any trial.",
}
TEXT, XML, RECORD = (make("Wegovy", "semaglutide", **SECTIONS) for make in (smpc, spl, record))
BULK = json.dumps({"meta": {"results": {"total": 1}}, "results": [RECORD]})
US_TEXT = "WEGOVY® (semaglutide) injection\nRevised: 5 January 2026\n4 CONTRAINDICATIONS\nGlaucoma\n" + (
    "5 WARNINGS AND PRECAUTIONS\n{warnings_and_cautions}\n6 ADVERSE REACTIONS\n{adverse_reactions}\n"
    "10 OVERDOSAGE\nComa has been reported."
).format(**SECTIONS)
DELETED = "<w:p><w:del><w:r><w:delText>Tremor</w:delText></w:r></w:del></w:p>"
FORMATS = {
    "text": TEXT.encode(),
    "utf-16": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "cp1252": TEXT.encode("cp1252"),
    "unnumbered": re.sub(r"(?m)^\d+\.\d* ", "", TEXT).encode(),
    "two strengths": (TEXT.partition("Package leaflet")[0] + TEXT.replace("5 mg", "10 mg")).encode(),
    "us text": US_TEXT.encode(),
    "word": docx(TEXT, DELETED),
    "pdf": pdf(TEXT.replace("Alopecia", "Alopeci\naa,b")),
    "spl": XML.encode(),
    "spl zip": packed({"box.jpg": b"\xff\xd8\xff", "label.xml": XML, "__MACOSX/._label.xml": "x"}),
    "zip of zips": packed({"prescription/one.zip": packed({"label.xml": XML})}),
    "openfda": BULK.encode("utf-8-sig"),
    "openfda zip": packed({"drug-label-0001-of-0013.json": BULK}),
    "openfda gzip": gzip.compress(BULK.encode()),
    "record": json.dumps(RECORD).encode(),
    "array": json.dumps([RECORD], indent=1).encode(),
}
BOMB = '<!DOCTYPE d [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><document>&b;</document>'
REFUSED = {
    "scanned": (pdf("1"), "scanned"),
    "cut pdf": (pdf(TEXT)[:300], "damaged or cut short"),
    "leaflet": (b"Package leaflet\n4. Possible side effects\nNausea", "no heading"),
    "empty": (b"", "empty"),
    "entities": (BOMB.encode(), "entities"),
    "entities in word": (packed({"word/document.xml": BOMB}), "entities"),
    "cut xml": (XML[:-30].encode(), "cut short"),
    "other xml": (b"<html/>", "no SPL"),
    "deep xml": (b"<document>" + b"<a>" * 5000 + b"</a>" * 5000 + b"</document>", "nested too deeply"),
    "cut json": (BULK[:-30].encode(), "cut short"),
    "deep json": (b"[" * 5000 + b"]" * 5000, "nested"),
    "other json": (b'{"text": "a post"}', "not one of openFDA"),
    "no results": (b'{"meta": {}, "results": []}', "holds no label"),
    "cut zip": (FORMATS["spl zip"][:-40], "cut short"),
    "zip bomb": (packed({"label.xml": b"<" + b" " * 2**25}), "over the limit of 32 MiB"),
    "long label": (smpc("A", "b", adverse_reactions="x" * 1_000_001).encode(), "1,000,000 characters"),
    "old word": (b"\xd0\xcf\x11\xe0" + bytes(100), "save it as .docx"),
}


@pytest.fixture(scope="module")
def importer():
    return Importer(Settings(), Given())


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_gives_the_same_label(importer, kind):
    Path("label").write_bytes(FORMATS[kind])
    (label,) = importer.read(Path("label"))
    assert (label.product.title(), label.drug, label.brand) == ("Wegovy", "semaglutide", "wegovy")
    assert label.dated == date(2026, 1, 5)
    assert {effect.concept: effect.sections for effect in label.effects} == {
        "Alopecia": ["adverse_reactions"],
        "Nausea": ["adverse_reactions"],
        "Pancreatitis": ["warnings"],
    }


@pytest.mark.parametrize("kind", REFUSED)
def test_a_bad_document_is_refused_with_its_cause(kind):
    content, cause = REFUSED[kind]
    Path("label").write_bytes(content)
    with pytest.raises(UserError, match=cause):
        list(read_documents(Path("label")))


@pytest.mark.parametrize(
    ("product", "substance", "drug", "brand"),
    [
        ("Atorvastatin Calcium", "atorvastatin calcium", "atorvastatin", ""),
        ("Effexor XR", "venlafaxine hydrochloride", "venlafaxine", "effexor"),
        ("Zentrabex", "sertraline", "sertraline", "zentrabex"),
        ("Zentrabex", "zorbatinib", "zorbatinib", "zentrabex"),
    ],
)
def test_products_get_the_names_that_findings_have(importer, product, substance, drug, brand):
    Path("label.txt").write_text(smpc(product, substance), encoding="utf-8")
    openfda("label.json", [record(product, substance)])
    assert [(label.drug, label.brand) for label in importer.read(Path())] == [(drug, brand)] * 2


def test_a_bulk_file_is_read_before_its_end_is_reached():
    Path("bulk.json").write_text(json.dumps({"meta": {}, "results": [RECORD] * 5000})[:-9])
    labels = read_documents(Path("bulk.json"))
    assert next(labels).product == "Wegovy"
    with pytest.raises(UserError, match="cut short"):
        list(labels)


def test_read_prints_a_line_a_label_goes_on_after_a_bad_file_and_stores_nothing(cli):
    Path("scan.pdf").write_bytes(pdf(""))
    result = cli("vocab", "read", "scan.pdf", openfda("two.json", [RECORD, {"set_id": "1"}]), "--json")
    assert result.code == 2 and "scan.pdf" in result.err and result.err.count("\n") == 1
    first, bare = result.records
    assert (first["product"], first["drug"], first["date"]) == ("Wegovy", "semaglutide", "2026-01-05")
    assert first["effects"][1] | {"quote": ""} == {
        "concept_id": "C0027497", "concept": "Nausea", "quote": "", "sections": ["adverse_reactions"]
    }  # fmt: skip
    assert all(effect["concept"] in effect["quote"] for effect in first["effects"])
    assert (bare["drug"], bare["date"], bare["effects"]) == (None, None, [])
    assert not Path("sidestream.db").exists()


def test_an_import_leaves_out_useless_labels_and_a_failed_one_changes_nothing(cli):
    openfda("bulk.json", [RECORD, record("Ozempic", "semaglutide"), {"adverse_reactions": ["Nausea"]}])
    result = cli("vocab", "import", "bulk.json", "--json")
    assert result.records == [
        {"name": "bulk.json", "dated": "2026-01-05", "drugs": 1, "pairs": 3, "skipped": 2}
    ]
    assert "Ozempic lists no side effect" in result.err and "give --drug" in result.err
    Path("bulk.json").write_text(BULK[:-2] + ', {"set_id": ')
    assert cli("vocab", "import", "bulk.json").code == 2
    assert [source["pairs"] for source in cli("vocab", "status", "--json").records[0]["labels"]] == [3]


def test_the_real_documents(importer, shared):
    (ozempic,) = importer.read(shared / "formats/labels/ozempic-smpc.pdf")
    assert (ozempic.product, ozempic.drug, ozempic.region) == ("Ozempic", "semaglutide", "EU")
    found = {effect.concept for effect in ozempic.effects}
    assert found >= {"Constipation", "Cholelithiasis", "Angioedema", "Dysaesthesia", "Anaphylactic shock"}
    assert found >= {"Lipase increased", "Weight decreased"}  # the last cells, before the footnotes
    assert not found & {"Type 2 diabetes mellitus", "Cardiac failure", "Cardiac disorder", "Thyroid neoplasm"}
    (lipitor,) = importer.read(shared / "formats/labels/spl-lipitor.xml")
    assert (lipitor.drug, lipitor.dated) == ("atorvastatin", date(2014, 1, 13))
    assert {effect.concept for effect in lipitor.effects} >= {"Myalgia", "Rhabdomyolysis", "Tendon rupture"}
    assert len(list(importer.read(shared / "formats/labels/openfda-otc.json"))) == 5
