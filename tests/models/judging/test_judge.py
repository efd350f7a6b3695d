"""The rules together, on what the models might have read."""

import re
import shutil

import pytest
from openpyxl import Workbook

from sidestream.config import Settings, UserError
from sidestream.models import Candidate, Document, DrugMention, Evidence, Post, Reaction
from sidestream.models.judging import policy as policy_module
from sidestream.models.judging.judge import judge
from sidestream.models.judging.policy import Policy


@pytest.fixture
def judged(normaliser):
    """`[words]` are mentions, of the concepts given in turn. `signs` has each kind of evidence's words."""

    def run(marked, *concepts, signs=None, sure=0.9, drug="sertraline", settings=None, **fields):
        text = re.sub(r"[][]", "", marked)
        document = Document(post=Post(id="1", text=text), drugs=[DrugMention(drug, drug, 0, 0)])
        for number, (match, name) in enumerate(zip(re.finditer(r"\[(.*?)\]", marked), concepts, strict=True)):
            start, concept = match.start() - 2 * number, normaliser.concepts.find(name)
            known = {
                "status": "reported",
                "confidence": 0.9,
                "candidates": [Candidate(concept, name, 0.9)],
            } | fields
            place = {"text": match[1], "start": start, "end": start + len(match[1])}
            document.reactions.append(
                Reaction(**place, drugs=[drug], concept_id=concept, concept=name, **known)
            )
        for kinds, words in (signs or {}).items():
            start = text.index(words)
            document.evidence += [Evidence(kind, start, start + len(words), sure) for kind in kinds.split()]
        judge(document, Policy(Settings(**settings or {}), normaliser.concepts))
        return document

    return run


def verdict(document):
    (reaction,) = document.reactions
    return reaction.status, reaction.rule


def test_an_intended_effect_is_a_benefit_for_that_drug_alone_unless_it_is_complained_of(judged):
    assert verdict(judged("I [lost 20 lbs]", "Weight decreased", drug="semaglutide")) == (
        "benefit",
        "intended_effect",
    )
    assert verdict(judged("I [lost 20 lbs]", "Weight decreased", drug="topiramate")) == ("reported", None)
    assert (
        verdict(judged("[lost weight] far  too\tfast", "Weight decreased", drug="semaglutide"))[0]
        == "reported"
    )


@pytest.mark.parametrize("concept", ["Headache", "Convulsion", "Death", "Weight decreased"])
@pytest.mark.parametrize(
    "marked", ["> It gave me [that]\nSorry", "so sad RT @ada: [that]", "“@ada: [that]” oh no"]
)
def test_no_rule_undoes_a_quotation(judged, marked, concept):
    signs = {"serious medically_important pregnancy": "that"}
    document = judged(marked, concept, signs=signs, drug="semaglutide")
    assert verdict(document) == ("not_personal", "quoted")
    assert (document.seriousness, document.possibly_serious, document.tags) == ([], False, [])


def test_an_advert_addresses_the_reader_and_tells_no_story(judged):
    advert = judged(
        "[Cancer]? You may be entitled to money", "Neoplasm malignant", signs={"serious": "Cancer"}
    )
    assert (verdict(advert), advert.seriousness) == (("not_personal", "advert"), [])
    assert verdict(judged("I had to order it online and got a [rash]", "Rash")) == ("reported", None)


def test_a_doubtful_span_that_fits_no_concept_is_set_aside_unless_it_is_grave(judged):
    assert verdict(judged("[power out]", "Asthenia", score=0.7, confidence=0.8)) == ("reported", None)
    assert verdict(judged("[power out]", "Asthenia", score=0.7, confidence=0.2)) == (
        "not_personal",
        "no_clear_symptom",
    )
    grave = judged("[power out]", "Coma", score=0.7, confidence=0.2, signs={"serious": "out"}, sure=0.2)
    assert verdict(grave) == ("reported", None)


def test_a_grave_concept_that_the_tagger_sees_nothing_in_goes_to_a_person_and_is_not_counted(judged):
    document = judged("I [want to nap]", "Suicidal ideation", score=0.6)
    assert (verdict(document), document.possibly_serious) == (("not_personal", "no_clear_symptom"), True)
    assert verdict(judged("I [want to die]", "Suicidal ideation", score=0.95)) == ("reported", None)


@pytest.mark.parametrize(
    "marked", ["she nearly [died]", "he [almost died]", "could've [died]", "i'm [dead] died"]
)
def test_a_death_that_did_not_happen_is_never_one(judged, marked):
    words = re.search(r"\[(.*?)\]", marked)[1]
    document = judged(marked, "Death", signs={"serious death": words})
    assert (verdict(document), document.seriousness) == (("not_personal", "no_death"), ["life_threatening"])


def test_a_relatives_death_is_one(judged):
    document = judged("my father [died] on it", "Death", signs={"serious": "died"})
    assert (document.seriousness, document.reactions[0].serious) == (["death"], True)


def test_a_post_is_serious_with_no_reaction_and_its_drug_is_the_suspect(judged):
    document = judged("it put me in hospital", signs={"serious hospitalisation emergency": "hospital"})
    assert (document.seriousness, document.drugs[0].role) == (["hospitalisation"], "suspect")


def test_only_the_event_is_serious_and_not_all_that_stands_near_the_hospital(judged):
    signs = {"serious hospitalisation": "hospital"}
    named = judged("[burps], then [pancreatitis] and hospital", "Eructation", "Pancreatitis", signs=signs)
    assert named.seriousness == ["hospitalisation", "medically_important"]
    told = judged(
        "Some [burps]. Then I [threw up] and was in hospital", "Eructation", "Vomiting", signs=signs
    )
    assert [[r.serious for r in document.reactions] for document in (named, told)] == [[False, True]] * 2


def test_a_report_far_from_the_hospital_is_not_taken_for_the_event(judged):
    signs, story = {"serious hospitalisation": "hospital"}, "I kept up with my walks and my meal plan. "
    near, far = (
        judged(f"I had [burps]. {story * count}It put me in hospital", "Eructation", signs=signs)
        for count in (1, 4)
    )
    assert (near.reactions[0].serious, far.reactions[0].serious) == (True, False)
    assert far.seriousness == ["hospitalisation"]


def test_doubt_goes_to_a_person(judged):
    doubts = [
        judged("I [passed out]", "Syncope", signs={"serious": "passed out"}, sure=0.3),
        judged("in a [coma] all afternoon", "Coma"),
        judged("my [seizures]", "Convulsion", status="indication", score=0.3),
        judged("[dark thoughts]", "Depression", candidates=[Candidate("C0424000", "Suicidal ideation", 0.3)]),
    ]
    assert [(document.seriousness, document.possibly_serious) for document in doubts] == [([], True)] * 4
    assert not judged("for my [seizures]", "Convulsion", status="indication", score=0.01).possibly_serious
    assert not judged("no [seizures]", "Convulsion", status="negated", score=0.3).possibly_serious


@pytest.mark.parametrize("denial", ["didn't", "didnt", "didn’t", "didn´t", "didn&#039;t", "never", "did not"])
def test_every_spelling_of_a_denial_is_one(judged, tmp_path, denial):
    (tmp_path / "ours.toml").write_text('admission_phrases = ["crash team"]')
    settings = {"serious": tmp_path / "ours.toml"}
    assert judged("[sick], and I saw the crash team", "Nausea", settings=settings).possibly_serious
    assert not judged(
        f"[sick] but I {denial} see the crash team", "Nausea", settings=settings
    ).possibly_serious
    assert judged(f"I {denial} get [sick]", "Nausea", status="negated").reactions[0].cue.endswith(denial[-3:])


def test_a_cue_comes_from_the_mentions_own_clause(judged):
    assert judged("worried it will cause [acne]", "Acne", status="hypothetical").reactions[0].cue == "will"
    assert judged("no rash. Then [acne]", "Acne", status="negated").reactions[0].cue is None


def workbook(path):
    book = Workbook()
    for row in (
        ["Important medical events"],
        [],
        ["MedDRA Code", "PT Name"],
        [1, "Rash"],
        [2, "Not in SIDER"],
    ):
        book.active.append(row)
    book.save(path)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("ours.toml", lambda path: path.write_text('[groups]\nours = ["rash"]')),
        (
            "ours.csv",
            lambda path: path.write_text("IME list\nCode;PT Name\n1;RASH\n2;Not in SIDER\n", "utf-16"),
        ),
        ("ours.xlsx", workbook),
    ],
)
def test_a_teams_own_list_adds_and_strikes_off(judged, tmp_path, name, write):
    write(tmp_path / name)
    settings = {"serious": tmp_path / name}
    assert judged("got a [rash]", "Rash", settings=settings).seriousness == ["medically_important"]
    signs = {"serious medically_important": "fit"}
    assert judged("had a [fit]", "Convulsion", signs=signs).seriousness == ["medically_important"]
    assert judged("had a [fit]", "Convulsion", signs=signs, settings=settings).seriousness == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("ours.toml", '[groups]\nours = ["Pancreatitus"]', "did you mean 'Pancreatitis'"),
        ("ours.csv", "PT Name\nbanana\n", "names no known concept"),
        ("ours.csv", "PT Name\n", "has no term"),
        ("ours.xlsx", "not a workbook", "cannot read"),
    ],
)
def test_an_unusable_list_is_refused(judged, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(UserError, match=message):
        judged("hello", settings={"serious": tmp_path / name})


def test_the_version_follows_the_lists_and_the_rules(normaliser, tmp_path, monkeypatch):
    (tmp_path / "empty.toml").write_text("")
    choices = ({}, {"serious": "empty.toml"}, {"intended": "empty.toml"})
    versions = {Policy(Settings(**choice), normaliser.concepts).version for choice in choices}
    rules = shutil.copytree(policy_module.__file__.removesuffix("policy.py"), tmp_path / "rules")
    monkeypatch.setattr(policy_module, "__file__", str(rules / "policy.py"))
    assert Policy(Settings(), normaliser.concepts).version in versions
    (rules / "english.py").write_text("changed")
    assert len({*versions, Policy(Settings(), normaliser.concepts).version}) == 4
