import pytest

from sidestream.config import Settings, UserError
from sidestream.models import Candidate, Document, Post, Reaction
from sidestream.models.judging import judge as judging
from sidestream.models.judging.policy import Policy


@pytest.fixture
def judge(normaliser):
    def run(
        marked,
        concept,
        drug="sertraline",
        status="reported",
        runner_up=None,
        score=None,
        confidence=0.9,
        **settings,
    ):
        start, end = marked.index("["), marked.index("]") - 1
        text = marked.replace("[", "").replace("]", "")
        reaction = Reaction(text=text[start:end], start=start, end=end, status=status, drugs=[drug])
        reaction.score, reaction.confidence = (
            float(status == "reported") if score is None else score,
            confidence,
        )
        reaction.concept_id = normaliser.concepts.find(concept)
        if runner_up:
            reaction.candidates = [Candidate(normaliser.concepts.find(runner_up), runner_up, 0.3)]
        document = Document(post=Post(id="1", text=text), reactions=[reaction])
        judging.judge(document, Policy(Settings(**settings), normaliser.concepts))
        return reaction

    return run


def test_an_intended_effect_is_a_benefit_for_that_drug_alone(judge):
    assert judge("I [lost 20 lbs]", "Weight decreased", "semaglutide").status == "benefit"
    assert judge("I [lost 20 lbs]", "Weight decreased", "topiramate").status == "reported"


def test_a_complaint_about_an_intended_effect_is_a_report(judge):
    assert judge("I've [lost weight] far too fast", "Weight decreased", "semaglutide").status == "reported"


def test_only_reports_are_serious(judge):
    assert judge("got [pancreatitis]", "Pancreatitis").serious
    assert not judge("no [pancreatitis]", "Pancreatitis", status="negated").serious
    assert not judge("got a [rash]", "Rash").serious


def test_a_likely_serious_runner_up_is_enough(judge):
    assert judge("[dark thoughts]", "Depression", runner_up="Suicidal ideation").serious


@pytest.mark.parametrize(
    ("marked", "serious"),
    [
        ("[threw up] all night. Ended up in the ER", True),
        ("hospitalised with [dehydration]", True),
        ("[threw up] but didn't go to the hospital", False),
        ("[threw up] until I moved to the ER version", False),
        ("[threw up], so she switched me to ER", False),
        ("switched meds and was hospitalised for [throwing up]", True),
        ("[threw up], should I go to the ER?", False),
    ],
)
def test_hospital_admission(judge, marked, serious):
    assert judge(marked, "Vomiting").serious is serious


def test_nobody_reports_their_own_death(judge):
    assert judge("the laxative, i'm [dead]", "Death").status == "not_personal"
    assert judge("my father [died] on it", "Death").serious


def test_the_list_is_editable_and_checked(judge, tmp_path):
    path = tmp_path / "serious.toml"
    path.write_text('[groups]\nours = ["rash"]')
    assert judge("got a [rash]", "Rash", serious=path).serious
    path.write_text('[groups]\nours = ["Pancreatitus"]')
    with pytest.raises(UserError, match="did you mean 'Pancreatitis'"):
        judge("got a [rash]", "Rash", serious=path)


def test_a_doubtful_span_that_fits_no_concept_is_set_aside(judge):
    assert judge("my [power goes out]", "Asthenia", score=0.7, confidence=0.8).status == "reported"
    vague = judge("my [power goes out]", "Asthenia", score=0.7, confidence=0.15)
    assert (vague.status, vague.cue) == ("not_personal", "no clear symptom")


def test_a_serious_event_needs_less_certainty(judge):
    assert judge("maybe [pancreatitis]", "Pancreatitis", status="hypothetical", score=0.3).serious
    assert judge("maybe a [rash]", "Rash", status="hypothetical", score=0.3).status == "hypothetical"


@pytest.mark.parametrize(
    "marked", ["fine here RT @ada: [dizzy]", "&gt; I was [dizzy]\n\nfine", "“@ada: [dizzy]” no"]
)
def test_a_quoted_reaction_is_not_the_authors(judge, marked):
    assert judge(marked, "Dizziness").status == "not_personal"
