"""Every sentence that a summary can hold is plain, whichever effects it lists."""

import re
from datetime import date

from sidestream.config import Settings
from sidestream.config.glossary import load_glossary
from sidestream.models.difficulty import Detector, HardWords
from sidestream.services.summaries import wording
from sidestream.services.summaries.effects import describe

FIXED = [
    *(value for name, value in vars(wording).items() if name.isupper() and isinstance(value, str)),
    *wording.CAUTIONS,
    *wording.LABEL.values(),
    *wording.period(date(2026, 1, 1), date(2026, 2, 28)),
    wording.posters(12),
    wording.reporters(12),
]
# Like a concept's own words, these may stand in a heading, where the meaning below explains them.
NO_PLAINER_NAME = {"gallbladder", "gallstone", "gallstones", "ovary", "pancreas", "sinus"}
NO_PLAINER_NAME |= {"ammonia", "phosphate", "potassium"}
GLOSSES = list(load_glossary(Settings.model_fields["glossary"].default))


def grade(*sentences):
    """Flesch-Kincaid, with syllables counted apart from the model's own rules."""
    text = " ".join(sentence.rstrip(".") + "." for sentence in sentences).lower()
    words = re.findall(r"[a-z0-9']+", text)
    syllables = sum(max(1, len(re.findall("[aeiouy]+", re.sub("(?<!l)e$", "", word)))) for word in words)
    return 0.39 * len(words) / text.count(".") + 11.8 * syllables / len(words) - 15.59


def test_the_grade_tells_plain_from_dense():
    assert grade("The cat sat on the mat.") < 2
    assert grade("Concomitant administration potentiates hepatotoxicity.") > 16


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


def test_nothing_advises_stopping():
    advice = re.compile(
        r"\b(stop|quit|skip) (taking|using|(the|this|your) (drug|medicine|dose))", re.IGNORECASE
    )
    texts = [*FIXED, *(gloss.meaning for gloss in GLOSSES if "withdrawal" not in gloss.concept.lower())]
    assert [text for text in texts if advice.search(text)] == []
