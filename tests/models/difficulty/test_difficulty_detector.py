import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidestream.config.glossary import Gloss, Glossary
from sidestream.models.difficulty import Detector
from sidestream.models.difficulty.languages import language


@pytest.fixture(scope="module")
def english():
    glosses = [Gloss("Myalgia", "muscle pain", "."), Gloss("Hepatic failure", "liver failure", ".")]
    return Detector(glossary=Glossary(glosses))


@pytest.fixture(scope="module")
def french():
    return Detector("fr")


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


def test_a_sentence_is_scored_alike_beside_others(english):
    alone = english.groups("She has pleural effusion.")
    beside = english.groups("She has pleural effusion. " + "It rained all day. " * 50)
    assert beside[: len(alone)] == alone


@given(
    st.lists(
        st.sampled_from(["ascites", "l'", "İ", "😭", " ", "-", ".", "\n", "e\u0301", "4.5"])
        | st.text(max_size=4)
    )
)
def test_groups_are_ordered_slices_of_any_text(english, french, parts):
    text = "".join(parts)
    for detector in (english, french):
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
