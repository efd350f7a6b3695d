"""Every sentence that a summary can hold is plain, in both languages, whichever effects it lists."""

import re
from datetime import date

import pytest

from sidestream.config import Settings
from sidestream.config.glossary import load_glossary
from sidestream.config.patient_sheet import load_patient_sheet
from sidestream.models.difficulty import Detector, HardWords
from sidestream.services.summaries import wording, wording_fr
from sidestream.services.summaries.effects import describe

DANGERS = load_patient_sheet(Settings.model_fields["patient_sheet"].default).dangers
GLOSSES, FRENCH_GLOSSES = (
    list(load_glossary(Settings.model_fields[name].default)) for name in ("glossary", "glossary_fr")
)
# Like a concept's own words, these may stand in a heading, where the meaning below explains them.
NO_PLAINER_NAME = {"gallbladder", "gallstone", "gallstones", "ovary", "pancreas", "sinus"}
NO_PLAINER_NAME |= {"ammonia", "phosphate", "potassium"}


def public(words):
    return {name: value for name, value in vars(words).items() if not name.startswith("_")}


def fixed(words, lang):
    return [
        *(value for name, value in public(words).items() if name.isupper() and isinstance(value, str)),
        *words.CAUTIONS,
        *words.LABEL.values(),
        *words.CALL.values(),
        *words.period(date(2026, 1, 1), date(2026, 2, 28)),
        *(words.posters(12), words.reporters(12), words.reviewed(0, 12), words.reviewed(6, 12)),
        *(words.brand_of("Max", "Tom", ["Tom"]), words.pooled(["Tom"]), words.also_on_label(["Tom"])),
        *(words.label_used("Max", date(2026, 3, 2)), words.also_posted(["Tom"])),
        *(words.withdrawal(12), words.set_aside(["Tom"])),
        *(getattr(danger, lang).signs for danger in DANGERS),
    ]


FIXED, FRENCH_FIXED = fixed(wording, "en"), fixed(wording_fr, "fr")


def grade(*sentences):
    """Flesch-Kincaid, with syllables counted apart from the model's own rules."""
    text = " ".join(sentence.rstrip(".") + "." for sentence in sentences).lower()
    words = re.findall(r"[a-z0-9']+", text)
    syllables = sum(max(1, len(re.findall("[aeiouy]+", re.sub("(?<!l)e$", "", word)))) for word in words)
    return 0.39 * len(words) / text.count(".") + 11.8 * syllables / len(words) - 15.59


def ease(*sentences):
    """Kandel and Moles's French form of Flesch's reading ease. From 60 a text is standard, from 70 easy."""
    text = " ".join(sentence.rstrip(".") + "." for sentence in sentences).lower()
    words = re.findall(r"[\w'-]+", text)
    vowels = "[aeiouyàâéèêëîïôûùüœ]+"
    syllables = sum(max(1, len(re.findall(vowels, re.sub("es?$", "", word)))) for word in words)
    return 207 - 1.015 * len(words) / text.count(".") - 73.6 * syllables / len(words)


def test_the_formulas_tell_plain_from_dense():
    assert grade("The cat sat on the mat.") < 2
    assert grade("Concomitant administration potentiates hepatotoxicity.") > 16
    assert ease("Le chat dort sur le lit.") > 100
    assert ease("L'administration concomitante potentialise l'hépatotoxicité.") < 0


def test_the_fixed_sentences_read_at_grade_eight():
    assert {sentence: grade(sentence) for sentence in FIXED if grade(sentence) > 8} == {}


def test_every_effect_reads_at_grade_eight_with_its_medical_term():
    effects = [describe("C0", gloss.concept, 5, gloss, on_label=True, serious=False) for gloss in GLOSSES]
    assert [effect.concept for effect in effects if grade(effect.heading, *effect.sentences) > 8] == []


def test_no_hard_word_is_left_unexplained():
    words = HardWords()
    found = {text: words.find(text) for text in (*FIXED, *(gloss.meaning for gloss in GLOSSES))}
    for gloss in GLOSSES:
        found[gloss.plain] = set(words.find(gloss.plain)) - set(words.find(gloss.concept)) - NO_PLAINER_NAME
    assert {text: hard for text, hard in found.items() if hard} == {}


def test_the_detector_finds_no_difficult_group_in_the_fixed_sentences():
    assert [group.text for group in Detector().groups("\n".join(FIXED)) if group.difficult] == []


def test_french_has_every_english_sentence():
    assert public(wording_fr).keys() == public(wording).keys()


def test_the_french_sentences_are_of_standard_ease_or_better():
    assert {sentence: ease(sentence) for sentence in FRENCH_FIXED if ease(sentence) < 60} == {}


def test_every_french_effect_is_of_standard_ease_with_its_medical_term():
    effects = [
        describe("C0", gloss.concept, 5, gloss, on_label=True, serious=False, words=wording_fr)
        for gloss in FRENCH_GLOSSES
    ]
    assert [effect.concept for effect in effects if ease(effect.heading, *effect.sentences) < 60] == []


def test_the_french_detector_finds_no_jargon():
    texts = [
        *FRENCH_FIXED,
        *(danger.fr.name for danger in DANGERS),
        *(text for gloss in FRENCH_GLOSSES for text in (gloss.plain, gloss.meaning)),
    ]
    groups = Detector("fr", "medical").groups("\n".join(texts))
    assert {term.text for group in groups for term in group.terms} <= {"B12"}


@pytest.mark.parametrize(
    ("sentences", "glosses", "advice"),
    [
        (FIXED, GLOSSES, r"\b(stop|quit|skip) (taking|using|(the|this|your) (drug|medicine|dose))"),
        (FRENCH_FIXED, FRENCH_GLOSSES, r"(?<!vous )\b(arrêtez|cessez|stoppez|interrompez|ne prenez p)"),
    ],
    ids=["en", "fr"],
)
def test_nothing_advises_stopping(sentences, glosses, advice):
    texts = [*sentences, *(gloss.meaning for gloss in glosses if "withdrawal" not in gloss.concept.lower())]
    assert [text for text in texts if re.search(advice, text, re.IGNORECASE)] == []
