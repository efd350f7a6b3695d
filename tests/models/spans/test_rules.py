import pytest

from sidestream.models.spans.cues import cue_for, direct_negation, is_wanted
from sidestream.models.spans.topics import tags_of


def span(marked):
    start, end = marked.index("["), marked.index("]") - 1
    return marked.replace("[", "").replace("]", ""), start, end


@pytest.mark.parametrize(
    ("marked", "negated"),
    [
        ("no [rash] at all", True),
        ("it didn't give me any [nausea]", True),
        ("I'm not [dizzy] on it", True),
        ("havent had a single [cramp]", True),
        ("never had [migraines] before this drug", False),
        ("never had a [headache] like this", False),
        ("can't stop [vomiting]", False),
        ("no idea why I'm so [dizzy]", False),
        ("piano [headache]", False),
    ],
)
def test_direct_negation(marked, negated):
    assert bool(direct_negation(*span(marked))) is negated


@pytest.mark.parametrize("phrase", ["appetite", "sleep", "sex drive", "energy", "feel my legs"])
def test_lacking_these_is_a_symptom(phrase):
    assert is_wanted(phrase)


@pytest.mark.parametrize("phrase", ["nausea", "sleepy", "appetite loss", "sleep problems", "weight gain"])
def test_lacking_these_is_not(phrase):
    assert not is_wanted(phrase)


def test_a_cue_comes_from_the_mentions_own_clause():
    assert cue_for(*span("worried it will cause [acne]"), "hypothetical") == "will"
    assert cue_for(*span("no rash. Then [acne]"), "negated") is None
    assert cue_for(*span("no [rash]"), "reported") is None


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("Effexor withdrawls are hell", ["withdrawal"]),
        ("quit cold turkey and had no withdrawal", ["withdrawal"]),
        ("had no withdrawal from it", []),
        ("my Prozac has stopped working", ["lack_of_effect"]),
        ("Advil isn’t helping at all", ["lack_of_effect"]),
        ("not working today, staying in with my Advil", []),
        ("he OD'd on oxy", ["overdose_or_misuse"]),
        ("good food and high blood pressure", []),
        ("20 weeks pregnant and tapering off Paxil", ["withdrawal", "pregnancy"]),
        ("I'm not pregnant", []),
    ],
)
def test_tags(text, tags):
    assert tags_of(text) == tags
