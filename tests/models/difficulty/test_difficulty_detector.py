import shutil
import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidestream.config import Settings
from sidestream.config.glossary import Gloss, Glossary, glossary_in
from sidestream.models.bundle import BUNDLED
from sidestream.models.difficulty import Detector
from sidestream.models.difficulty.explanations import french_words
from sidestream.models.difficulty.languages import language


@pytest.fixture(scope="module")
def english():
    glosses = [Gloss("Myalgia", "muscle pain", "."), Gloss("Hepatic failure", "liver failure", ".")]
    return Detector(glossary=Glossary(glosses))


@pytest.fixture(scope="module")
def french():
    return Detector("fr")


@pytest.fixture(scope="module")
def medical():
    return Detector("fr", "medical", glossary=glossary_in("fr", Settings()))


def hard(detector, text):
    return [(term.text, term.plain) for group in detector.groups(text) for term in group.terms]


@pytest.mark.parametrize(
    ("text", "difficult"),
    [
        ("ascites", True),
        ("myalgia", True),
        ("terrible headache", False),
        ("extremely uncomfortable", False),
        ("Your lips bleed.", False),
    ],
)
def test_length_does_not_decide(english, text, difficult):
    assert any(group.difficult for group in english.groups(text)) == difficult


def test_terms_get_the_glossarys_plain_name_or_none(english):
    assert hard(english, "He had myalgia, then ascites. Hepatic failure followed.") == [
        ("myalgia", "muscle pain"),
        ("ascites", None),
        ("Hepatic failure", "liver failure"),
    ]


def test_english_groups_are_minimal(english):
    groups = english.groups("The old man was treated with a long-acting drug, in the morning.")
    assert [group.text for group in groups] == [
        "The old man",
        "was treated",
        "with a long-acting drug",
        "in the morning",
    ]


def test_french_groups_are_minimal(french):
    groups = french.groups("Le médecin a prescrit un traitement oral à l’enfant.")
    assert [group.text for group in groups] == [
        "Le médecin",
        "a prescrit",
        "un traitement oral",
        "à l’enfant",
    ]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_french_is_read_however_its_accents_are_stored(french, form):
    found = hard(french, unicodedata.normalize(form, "Ma mère a mal à la tête et une dyspnée."))
    assert [unicodedata.normalize("NFC", text) for text, _ in found] == ["dyspnée"]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Elle a des myalgies.", [("myalgies", "mal aux muscles")]),
        ("Une DYSPNEE d’effort.", [("DYSPNEE d’effort", "souffle court à l'effort")]),
        ("Un oedeme de Quincke.", [("oedeme de Quincke", "visage ou gorge qui gonfle")]),
        ("Des signes rénaux.", [("rénaux", "des reins")]),
        ("Une pseudoxanthomatose.", [("pseudoxanthomatose", None)]),
        ("Lorsqu'il tousse, ses poumons et sa cheville lui font mal.", []),
    ],
)
def test_french_medical_terms_however_they_are_written(medical, text, terms):
    assert hard(medical, text) == terms


def test_each_french_word_has_one_explanation():
    french = language("fr")
    names = ["".join(french.stem(token.key) for token in french.tokens(word)) for word, _ in french_words()]
    assert [name for name, count in Counter(names).items() if count > 1] == []
    assert all(plain for _, plain in french_words())


def test_a_term_keeps_its_groups_together(medical):
    groups = medical.groups("Il a eu un infarctus du myocarde hier.")
    assert [(group.text, group.terms[0].plain) for group in groups if group.difficult] == [
        ("un infarctus du myocarde", "crise cardiaque")
    ]


def test_a_tokenised_apostrophe_is_no_hard_word(french):
    assert hard(french, "Lorsqu ' il dit qu ' il a de l ' eau") == []


def test_a_folder_without_the_french_medical_scorer_borrows_it(tmp_path, medical):
    shutil.copytree(
        BUNDLED / "difficulty", tmp_path / "difficulty", ignore=shutil.ignore_patterns("medical*")
    )
    assert hard(Detector("fr", "medical", models=tmp_path), "une ascite") == [("ascite", None)]


def test_a_sentence_is_scored_alike_beside_others(english):
    alone = english.groups("She has pleural effusion.")
    beside = english.groups("She has pleural effusion. " + "It rained all day. " * 50)
    assert beside[: len(alone)] == alone


@given(
    st.lists(
        st.sampled_from(
            [
                "ascites",
                "infarctus",
                " du myocarde",
                "l'",
                " ' ",
                "İ",
                "😭",
                " ",
                "-",
                ".",
                "\n",
                "e\u0301",
                "4.5",
            ]
        )
        | st.text(max_size=4)
    )
)
def test_groups_are_ordered_slices_of_any_text(english, french, medical, parts):
    text = "".join(parts)
    for detector in (english, french, medical):
        position = 0
        for group in detector.groups(text):
            assert position <= group.start < group.end
            assert text[group.start : group.end] == group.text
            assert group.difficult == bool(group.terms) == (group.score >= 0.5)
            assert all(text[term.start : term.end] == term.text in group.text for term in group.terms)
            position = group.end


@pytest.mark.parametrize(
    ("code", "word", "sounds", "syllables"),
    [
        ("en", "shake", "CVC", 1),
        ("en", "nation", "CVCVC", 2),
        ("fr", "lion", "CYV", 1),
        ("fr", "mentir", "CVCVC", 2),
    ],
)
def test_sounds_and_syllables(english, french, code, word, sounds, syllables):
    assert language(code).sounds(word) == sounds
    assert (english if code == "en" else french).words.features(word).syllables == syllables
