import random

import pytest

from sidestream.models.bundle import model_folder
from sidestream.models.labels.finder import EffectFinder
from sidestream.models.labels.records import Passage
from sidestream.models.labels.relations import NEAR_TERMS, relations
from sidestream.models.normaliser import Concepts


@pytest.fixture(scope="module")
def concepts():
    return Concepts(model_folder("normaliser"))


@pytest.fixture(scope="module")
def finder(concepts):
    return EffectFinder(concepts)


def found(finder, text):
    return {effect.concept for effect in finder.find([Passage("adverse_reactions", text)])}


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("Diarrhea and dyspnoea were frequent.", {"Diarrhoea", "Dyspnoea"}),
        ("Elevations of serum lipase occurred.", {"Lipase increased"}),
        ("Not known: acute kidney injury, seizures", {"Renal failure acute", "Convulsion"}),
        ("Eye disorders\nCommon\nDry eye\nCardiac disorders\nRare\nSyncope", {"Dry eye", "Syncope"}),
        ("There were no reports of seizures or hepatic failure. Headache was common.", {"Headache"}),
        ("It is not associated with weight gain, but nausea is frequent.", {"Nausea"}),
        ("Pancreatitis was not observed in the trials.", set()),
        ("Hypoglycaemia does not occur. It doesn't cause seizures, and is not linked to rash.", set()),
        ("There is no known risk of alopecia. The absence of sedation was confirmed.", set()),
        ("Investigations\nIncreased\nlipase\nWeight\nincreased\na) Defined as in patients with asthma.",
         {"Lipase increased", "Weight increased"}),
        ("Cataracts were seen in rats. In patients, tremor was reported.", {"Tremor"}),
        ("It is indicated for migraine. It is contraindicated in glaucoma.", set()),
        ("In patients treated for hypertension, cough was reported in 10%.", {"Cough"}),
        ("Use it carefully in patients with a history of depression.", set()),
        ("Constipatio\nna,b\nThrombo-\ncytopenia\nAnaph\nylactic\nreactio\nnc",
         {"Constipation", "Thrombocytopenia", "Anaphylactic shock"}),
        ("Headache*†\nDizziness1,2\nRashe", {"Headache", "Dizziness", "Rash"}),
        ("", set()),
    ],
)  # fmt: skip
def test_what_a_label_lists_and_what_it_only_names(finder, text, listed):
    assert found(finder, text) == listed


def test_nine_in_ten_of_a_narrow_tables_effects_are_found(finder, concepts):
    chance = random.Random(0)
    wanted = [concepts.names[concept] for concept in chance.sample(concepts.learned, 200)]
    lines = []
    for number, name in enumerate(wanted):
        lines += ["Vascular disorders", "Uncommon"] * (number % 5 == 0)
        words = (name + chance.choice(["", "", "a", "b,c", "1"])).split()
        lines += [word[at : at + 11] for word in words for at in range(0, len(word), 11)]
    assert len(found(finder, "\n".join(lines)) & set(wanted)) >= 180


def test_an_effect_has_its_sentence_or_row_and_its_sections(finder):
    table = "Table 1\nNausea 20.3 6.1\nVomiting 9.2 2.3\nFatigue 3.0 1.1"
    warning = "Stop if it is suspected. Acute pancreatitis has been\nreported. Nausea may occur."
    effects = finder.find([Passage("adverse_reactions", table), Passage("boxed_warning", warning)])
    by_name = {effect.concept: effect for effect in effects}
    assert by_name["Vomiting"].quote == "Vomiting 9.2 2.3"
    assert by_name["Pancreatitis acute"].quote == "Acute pancreatitis has been reported."
    assert by_name["Nausea"].sections == ["boxed_warning", "adverse_reactions"]


def test_a_graver_report_is_never_related_to_a_milder_term(concepts):
    status = {(concepts.names[one.concept_id], one.listed): one.status for one in relations(concepts)}
    assert status["Pancreatitis", "Pancreatitis necrotising"] == "related"
    assert status["Pancreatitis acute", "Pancreatitis"] == "related"
    assert status["Blood pressure increased", "Hypertension"] == "labelled"
    for pair in [("Pancreatitis necrotising", "Pancreatitis"), ("Hepatic failure", "Hepatitis")]:
        assert pair not in status


def test_every_near_term_is_a_concept(concepts):
    lines = [line for line in NEAR_TERMS.read_text("utf-8").splitlines() if not line.startswith("#")]
    assert [name for name in ";".join(lines).replace(">", ";").split(";") if not concepts.find(name)] == []
