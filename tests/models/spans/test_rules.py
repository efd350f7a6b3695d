import pytest

from sidestream.models.judging.wording import cue_for, is_advert, overrule
from sidestream.models.spans.topics import tags_of


def span(marked):
    start, end = marked.index("["), marked.index("]") - 1
    return marked.replace("[", "").replace("]", ""), start, end


@pytest.mark.parametrize(
    ("marked", "tagged", "status"),
    [
        ("no [rash] at all", "reported", "negated"),
        ("it didn't give me any [nausea]", "reported", "negated"),
        ("I'm not [dizzy] on it", "reported", "negated"),
        ("havent had a single [cramp]", "reported", "negated"),
        ("it doesn't make me [hungry]", "reported", "negated"),
        ("no [sleep problems]", "reported", "negated"),
        ("it doesn't make me feel like a total [zombie]", "reported", "negated"),
        ("[nausea] hasn't been an issue", "reported", "negated"),
        ("[nausea] was not a problem until today", "reported", "reported"),
        ("[cramps]? none so far", "reported", "negated"),
        ("no sign of the famous [rash]", "reported", "negated"),
        ("it isn't to blame for my [rash]", "reported", "negated"),
        ("[acne] is not a known side effect", "reported", "negated"),
        ("I'd be risking a [seizure]", "reported", "hypothetical"),
        ("worth the risk but [dizzy]", "reported", "reported"),
        ("not only the [rash]", "reported", "reported"),
        ("I can't eat a thing without [nausea]", "reported", "reported"),
        ("I wonder whether it makes me [dizzy]", "reported", "hypothetical"),
        ("maybe later, but now I'm [dizzy]", "reported", "reported"),
        ("it might give me [acne]", "reported", "hypothetical"),
        ("I would get [dizzy] each morning", "reported", "reported"),
        ("never had [migraines] before this drug", "negated", "reported"),
        ("no side effects other than some [burping]", "negated", "reported"),
        ("[zero energy] on it", "negated", "reported"),
        ("can't stop [vomiting]", "reported", "reported"),
        ("no idea why I'm so [dizzy]", "reported", "reported"),
        ("not [able to walk]", "reported", "reported"),
        ("piano [headache]", "reported", "reported"),
        ("I take it as I have no [energy]", "indication", "indication"),
    ],
)
def test_plain_wording_overrules_the_tagger(marked, tagged, status):
    assert overrule(*span(marked), tagged)[0] == status


def test_a_lack_that_is_the_symptom_takes_in_its_negation():
    assert overrule(*span("and no [sex drive] at all"), "negated") == ("reported", 4)


def test_adverts_address_the_reader_and_tell_no_story():
    assert is_advert("Hurt by Zantac? You may be entitled to money")
    assert not is_advert("I had to order my Zoloft online and it gave me a rash")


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
