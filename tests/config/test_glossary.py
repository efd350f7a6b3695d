import pytest

from sidestream.config import Settings, UserError
from sidestream.config.glossary import Gloss, glossary_in, load_glossary
from sidestream.config.safety import load_serious

ROWS = "# A comment\nconcept\tplain\tmeaning\nMyalgia\tmuscle pain\tYour muscles ache – a lot.\n\n"
FROM_SPREADSHEET = '"# A comment, quoted"\t\t\nConcept\tPlain\tMeaning\n'
FROM_SPREADSHEET += ' Myalgia \tmuscle pain\t"Your muscles ache – a lot."\t\n\t\t\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", [ROWS, ROWS.replace("\n", "\r\n"), FROM_SPREADSHEET])
def test_reads_alike_however_it_was_saved(tmp_path, text, encoding):
    (path := tmp_path / "glossary.tsv").write_bytes(text.encode(encoding))
    assert list(load_glossary(path)) == [Gloss("Myalgia", "muscle pain", "Your muscles ache – a lot.")]


@pytest.mark.parametrize(
    "text",
    [
        "Meaning\tnote\tPlain\tConcept\nIt aches, a lot.\tnew\tpain\tMyalgia",
        "concept;plain;meaning\nMyalgia;pain;It aches, a lot.",
    ],
)
def test_the_header_says_which_column_is_which(tmp_path, text):
    (path := tmp_path / "glossary.tsv").write_text(text)
    assert list(load_glossary(path)) == [Gloss("Myalgia", "pain", "It aches, a lot.")]


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("Rash, rash, Red skin.", "with tabs"),
        ("Rash\t\tRed skin.", "with tabs"),
        ("MYALGIA\ta\tb", "twice"),
        ("Rash\ta\tb\tc\td", "with tabs"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, problem):
    (path := tmp_path / "glossary.tsv").write_text(ROWS + row, encoding="utf-8")
    with pytest.raises(UserError, match=f"line 5: .*{problem}"):
        load_glossary(path)


def test_medical_names_do_not_stand_in_for_a_missing_column(tmp_path):
    (path := tmp_path / "glossary.tsv").write_text("concept\tmeaning\tterms\nRash\tDes boutons.\trash\n")
    with pytest.raises(UserError, match="line 2: write a concept, a plain name"):
        load_glossary(path)


def test_medical_names_are_an_optional_column(tmp_path):
    rows = "concept\tplain\tmeaning\tterms\n"
    rows += "Rash\tboutons\tDes boutons.\téruption | rash\nCough\ttoux\tOn tousse.\n"
    (path := tmp_path / "glossary.tsv").write_text(rows, encoding="utf-8")
    assert [gloss.terms for gloss in load_glossary(path)] == [("éruption", "rash"), ()]


def test_the_french_glossary_has_the_same_concepts():
    english, french = ([gloss.concept for gloss in glossary_in(lang, Settings())] for lang in ("en", "fr"))
    assert english == french


def test_the_bundled_glossary_explains_every_serious_event():
    settings = Settings()
    glossary = load_glossary(settings.glossary)
    serious = [name for names in load_serious(settings.serious).groups.values() for name in names]
    assert [name for name in serious if glossary.get(name) is None] == []
    assert len(list(glossary)) >= 600
