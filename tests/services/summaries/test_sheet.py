"""The sheet that is handed out: its brand, merged effects, warnings, language and length."""

import io
from datetime import date

import pytest
from sqlalchemy import update

from sidestream.config import Settings, UserError
from sidestream.config.patient_sheet import load_patient_sheet
from sidestream.models.labels.records import Effect
from sidestream.models.normaliser import Concepts
from sidestream.services.store import open_store
from sidestream.services.store.tables import findings
from sidestream.services.summaries import summarise, wording, wording_fr
from sidestream.services.summaries.terms import Terms
from sidestream.services.vocabulary.labels.records import ProductLabel
from sidestream.services.vocabulary.labels.sources import replace_source
from tests import browsing, fakes
from tests.fakes import ingest, post
from tests.servers import missing

CONCEPTS = Concepts.load(Settings())


@pytest.fixture
def sheet():
    with open_store(Settings(port=0)) as store:
        yield store


@pytest.fixture
def report(monkeypatch):
    """Each of `people` reports these concepts in one post."""

    def write(store, people, *names, drug="Ozempic", end=""):
        words = {f"x{CONCEPTS.find(name)}": (CONCEPTS.find(name), name) for name in names}
        monkeypatch.setattr(fakes, "CONCEPTS", words)
        text = f"I take {drug}: {' '.join(words)}{end}"  # too short for the posts to count as copies
        ingest(store, *(post(f"{names}{drug}{n}", text, author=f"{n}") for n in people))

    return write


def import_label(store, brand="ozempic", **sections):
    effects = [
        Effect(CONCEPTS.find(name), name, sections=[section])
        for section, names in sections.items()
        for name in names
    ]
    label = ProductLabel(
        product=brand.title(), drug="semaglutide", brand=brand, document=True, effects=effects
    )
    with store.write() as connection:
        replace_source(connection, brand, date(2026, 1, 8), [label])


def warnings(summary):
    return [(sign.name, sign.from_label, sign.from_posts) for sign in summary.get_help]


def test_the_brand_is_named_and_the_pooling_is_said(sheet, report):
    report(sheet, range(5), "Nausea", drug="Wegovy")
    report(sheet, range(5, 7), "Nausea", drug="Rybelsus")
    summary = summarise(sheet, "OZEMPIC")
    assert (summary.drug, summary.brand, summary.effects[0].people) == ("semaglutide", "Ozempic", 7)
    assert summary.title.endswith("Ozempic (semaglutide)")
    assert wording.brand_of("Ozempic", "semaglutide", ["Wegovy"]) in summary.introduction
    assert wording.pooled(["Wegovy"]) in summarise(sheet, "semaglutide").introduction


def test_terms_that_are_alike_are_one_effect_of_distinct_people(store, report):
    report(store, range(4), "Pancreatitis", "Abdominal pain upper", "Blood glucose increased")
    report(store, range(2, 6), "Pancreatitis acute", "Abdominal pain lower", "Hyperglycaemia")
    report(store, range(5), "Cholelithiasis", "Diarrhoea")
    assert [(effect.heading, effect.people) for effect in summarise(store, "Ozempic").effects] == [
        ("Belly pain (Abdominal pain)", 6),
        ("High blood sugar (Hyperglycaemia)", 6),
        ("Swollen pancreas (Pancreatitis)", 6),
        ("Gallstones (Cholelithiasis)", 5),
        ("Diarrhea", 5),
    ]


def test_what_the_medicine_works_against_is_set_aside_unless_the_label_lists_it(sheet, report):
    for drug in ("Ozempic", "Zoloft"):
        report(sheet, range(9), "Weight increased", drug=drug)
        report(sheet, range(5), "Nausea", drug=drug)

    def folded(drug):
        return [(effect.concept, effect.folded) for effect in summarise(sheet, drug).effects]

    assert folded("Ozempic") == [("Weight increased", True), ("Nausea", False)]
    assert wording.set_aside(["weight gain"]) in summarise(sheet, "Ozempic").notes
    import_label(sheet, adverse_reactions=["Weight increased"])
    assert folded("Ozempic") == folded("Zoloft") == [("Weight increased", False), ("Nausea", False)]


def test_those_who_tell_of_withdrawal_are_counted_apart_from_five(store, report):
    report(store, range(8), "Dizziness", "Nausea", drug="Zoloft")
    report(store, range(5, 10), "Dizziness", drug="Zoloft", end=" in withdrawal")
    report(store, range(4), "Nausea", drug="Zoloft", end=" in withdrawal")
    dizzy, sick = summarise(store, "Zoloft").effects
    assert (dizzy.people, dizzy.withdrawal, sick.people, sick.withdrawal) == (10, 5, 8, None)
    assert dizzy.sentences[1:] == [wording.reporters(10), wording.withdrawal(5)]


def test_a_reported_danger_comes_with_its_signs_and_a_rare_one_stays_hidden(sheet, report):
    report(sheet, range(5), "Hypoglycaemia", "Vomiting")
    report(sheet, range(4), "Pancreatitis")
    summary = summarise(sheet, "Ozempic")
    assert warnings(summary) == [
        ("Severe allergic reaction", False, False),
        ("Low blood sugar (Hypoglycaemia)", False, True),
        ("Losing too much water", False, False),
    ]
    assert summary.effects[0].sentences[-1] == summary.get_help[1].signs


def test_the_brands_label_warns_though_nobody_posted(sheet):
    import_label(
        sheet,
        boxed_warning=["Thyroid cancer", "Osteoporosis", "Death"],
        warnings=["Cholelithiasis", "Nausea"],
        adverse_reactions=["Pancreatitis acute", "Dehydration"],
    )
    import_label(sheet, "wegovy", warnings=["Suicidal ideation"])
    summary = summarise(sheet, "Ozempic")
    assert warnings(summary)[1:] == [
        ("Thyroid cancer", True, False),
        ("Weak bones (Osteoporosis)", True, False),
        ("Gallstones (Cholelithiasis)", True, False),
        ("Swollen pancreas (Pancreatitis acute)", True, False),
    ]
    assert [sign.mark for sign in summary.get_help[:2]] == [None, wording.FROM_LABEL]
    assert wording.UNMARKED in summary.help_notes
    assert wording.also_on_label(["Weak bones (Osteoporosis)"]) in summary.help_notes
    assert wording.label_used("Ozempic", date(2026, 1, 8)) in summary.notes


def test_how_much_is_reviewed_and_confirmed_reports_only(store, report):
    report(store, range(8), "Nausea", "Headache")
    with store.write() as connection:
        keys = sorted({row.post_key for row in connection.execute(findings.select())})
        for concept, count in (("Nausea", 6), ("Headache", 4)):
            checked = findings.c.post_key.in_(keys[:count]) & (findings.c.concept == concept)
            connection.execute(update(findings).where(checked).values(review="confirmed"))
    every, confirmed = summarise(store, "Ozempic"), summarise(store, "Ozempic", confirmed=True)
    assert wording.reviewed(10, 16) in every.introduction
    assert [(effect.concept, effect.people) for effect in confirmed.effects] == [("Nausea", 6)]
    assert wording.CONFIRMED_ONLY in confirmed.introduction


def test_the_command_in_french(sheet, report, cli):
    report(sheet, range(5), "Myalgia", "Pancreatitis")
    text = " ".join(cli("summary", "Ozempic", "--lang", "fr").out.split())
    expected = (*wording_fr.CAUTIONS, wording_fr.SERIOUS, "Mal aux muscles (myalgie)", "1er mars 2026")
    assert [part for part in expected if part not in text] == []
    assert cli("summary", "Ozempic", "--confirmed", "--json").records[0]["effects"] == []
    result = cli("summary", "Ozempic", "--lang", "de")
    assert (result.code, "use en or fr" in result.err) == (2, True)


def test_the_bundled_sheet_names_known_concepts_and_gives_signs_for_every_serious_one():
    settings = Settings()
    assert [
        name for name in load_patient_sheet(settings.patient_sheet).concepts() if not CONCEPTS.named(name)
    ] == []
    terms = Terms(settings, "en")
    assert [terms.names[one] for one in terms.serious - terms.outcomes if not terms.danger_of(one)] == []


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('alike = [["Nausea", "Vomitting"]]', "did you mean 'Vomiting'"),
        ("[[warning]]\nconcepts = []", "length"),
    ],
)
def test_a_mistake_in_a_teams_sheet_is_named(tmp_path, text, problem):
    (tmp_path / "ours.toml").write_text(text)
    with pytest.raises(UserError, match=problem):
        Terms(Settings(patient_sheet=tmp_path / "ours.toml"), "en")


@pytest.mark.servers
def test_the_fullest_sheet_prints_on_two_pages(sheet, report):
    from pypdfium2 import PdfDocument

    if not browsing.CHROMIUM:
        missing("Chromium (Debian: apt-get install chromium)")
    dangers = [danger.concepts for danger in load_patient_sheet(Settings().patient_sheet).dangers]
    for names in dangers[:12]:
        report(sheet, range(5), names[0])
    report(sheet, range(5), "Weight increased", "Increased appetite", "Hyperglycaemia")
    import_label(sheet, warnings=[name for names in dangers for name in names])
    with browsing.serving(sheet) as address, browsing.chromium() as browser:
        page = browser.new_page()
        for lang, words in (("en", wording), ("fr", wording_fr)):
            page.goto(f"{address}/summaries/semaglutide?lang={lang}")
            page.get_by_role("link", name="Ozempic").click()
            page.get_by_role("heading", name="Ozempic (semaglutide)").wait_for()
            assert page.get_by_text(words.OTHERS).is_visible()
            for paper in ("A4", "Letter"):
                assert len(PdfDocument(io.BytesIO(page.pdf(format=paper)))) == 2, (lang, paper)
