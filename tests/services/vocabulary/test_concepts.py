import json
from pathlib import Path

import pytest

from sidestream.config.vocabulary import Entry
from sidestream.models.bundle import model_folder
from sidestream.models.normaliser.concepts import SYNONYMS, Concepts
from sidestream.services.vocabulary.organ_classes import bundled_classes


@pytest.fixture(scope="module")
def concepts():
    return Concepts(model_folder("normaliser"))


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Anaphylactic reaction", "Anaphylactic shock"),
        ("acute  kidney injury", "Renal failure acute"),
        ("Increased heart rate", "Tachycardia"),
        ("seizure", "Convulsion"),
        ("PYREXIA", "Body temperature increased"),
        ("Diarrhea", "Diarrhoea"),
        ("tumor lysis syndrome", "Tumour lysis syndrome"),
        ("Generalized edema", "Generalised oedema"),
        ("Acute pancreatitis", "Pancreatitis acute"),
        ("Crohn’s disease", "Crohn's disease"),
        ("auditory hallucination", "Hallucination, auditory"),
        ("Guillain-Barré syndrome", "Guillain-Barre syndrome"),
        ("Nausia", None),
        (" - ", None),
    ],
)
def test_current_and_everyday_names_are_accepted(concepts, typed, name):
    assert concepts.names.get(concepts.find(typed)) == name


def test_each_synonym_leads_to_its_own_concept(concepts):
    for line in SYNONYMS.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            name, synonyms = line.split(" = ")
            assert {concepts.names[concepts.find(synonym)] for synonym in synonyms.split("|")} == {name}


def test_a_teams_concept_may_have_a_synonyms_name():
    entries = [Entry("hot", "Fever"), Entry("fit", "Seizure", "OURS-1"), Entry("Zaps", "Dizziness")]
    own = Concepts(model_folder("normaliser"), entries)
    assert (own.find("seizure"), own.find("zaps")) == ("OURS-1", own.named("Dizziness"))


def test_every_concept_has_an_organ_class(concepts):
    classes = bundled_classes()
    assert classes.keys() == concepts.names.keys() and len(set(classes.values())) == 27
    expected = {"Nausea": "Gastro", "Weight increased": "Invest", "Insomnia": "Psych", "Dizziness": "Nervous"}
    assert all(classes[concepts.named(name)].startswith(start) for name, start in expected.items())


def test_the_designated_medical_events_are_known(concepts, shared):
    names = json.loads((shared / "data/ema-dme/dme_pts.json").read_text(encoding="utf-8"))["pts"]
    assert all("product" in name for name in names if not concepts.find(name))


def test_phrases_and_concepts_are_added_and_removed_without_retraining(cli):
    def coded(phrase):
        return cli("normalise", phrase, "--json").records[0]["candidates"][0]["concept_id"]

    assert cli("vocab", "add", "the floaties", "dizziness").code == 0
    assert cli("vocab", "add", "ozempic face", "Facial volume loss", "--id", "T1").code == 0
    assert cli("vocab", "add", "hollow cheeks", "Facial volume loss").code == 0
    assert cli("vocab", "remove", "Ozempic Face").code == 0
    assert (coded("the floaties"), coded("hollow cheeks")) == ("C0012833", "T1")
    assert cli("vocab", "search", "volume", "loss", "--json").records[0]["concept_id"] == "T1"
    assert "did you mean 'Dizziness'" in cli("vocab", "add", "spinny", "Dizzyness").err
    assert cli("vocab", "remove", "spinny").code == 2
    assert cli("vocab", "remove", "T1").code == 0
    assert "the floaties" in (shown := cli("vocab", "status").out) and "hollow" not in shown
    assert not Path("sidestream.db").exists()


def test_a_search_falls_back_on_meaning(cli):
    assert [row["concept"] for row in cli("vocab", "search", "queasy", "--json").records] == ["Nausea"]
    assert "No concept" in cli("vocab", "search", "good morning everyone").err
