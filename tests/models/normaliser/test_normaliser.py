import pytest

from sidestream.config import Settings, UserError
from sidestream.config.vocabulary import Entry, load_vocabulary, save_vocabulary
from sidestream.models.normaliser import Normaliser


def concepts(normaliser, *phrases):
    return [coding.best and coding.best.concept for coding in normaliser.normalise(phrases)]


@pytest.mark.parametrize(
    ("phrase", "concept"),
    [
        ("appetite on 10", "Increased appetite"),
        ("no appetite", "Decreased appetite"),
        ("gained 7 lbs", "Weight increased"),
        ("lost 10 lbs", "Weight decreased"),
        ("can't sleep", "Insomnia"),
        ("can’t stay awake", "Somnolence"),
        ("constipaton", "Constipation"),
        ("DIZZYYYY", "Dizziness"),
    ],
)
def test_opposites_and_misspellings(normaliser, phrase, concept):
    assert concepts(normaliser, phrase) == [concept]


def test_every_preferred_term_is_reached_by_its_name(normaliser):
    names, twins = normaliser.concepts.names, normaliser.concepts.twins
    assert len(names) == 4251
    answers = [coding.best.concept_id for coding in normaliser.normalise(list(names.values()))]
    assert answers == [twins.get(concept, concept) for concept in names]


def test_near_twins_are_one_concept(normaliser):
    assert set(concepts(normaliser, "drug withdrawal syndrome", "withdrawal syndrome", "withdrawals")) == {
        "Drug withdrawal syndrome"
    }


@pytest.mark.parametrize("phrase", ["my new bicycle", "the quarterly budget", "Tuesday", "", "!!!"])
def test_it_abstains_but_still_gives_candidates(normaliser, phrase):
    (coding,) = normaliser.normalise([phrase])
    assert coding.best is None
    assert len(coding.candidates) == 5


def test_candidates_are_ranked_and_do_not_depend_on_the_batch(normaliser):
    phrases = ["head is pounding", "so sleepy", "legs ache", "cant pee", "Nausea", "skin peeling off " * 40]
    together = normaliser.normalise(phrases)
    assert together == [normaliser.normalise([phrase])[0] for phrase in phrases]
    for coding in together:
        confidences = [candidate.confidence for candidate in coding.candidates]
        assert confidences == sorted(confidences, reverse=True)
        assert sum(confidences) <= 1


def test_a_teams_synonyms_and_concepts_need_no_training(normaliser, tmp_path):
    path = tmp_path / "vocabulary.csv"
    save_vocabulary(
        path, [Entry("the wobblies", "vertigo"), Entry("food noise is back", "Food noise", "LOCAL:1")]
    )
    extended = Normaliser(Settings(vocabulary=path, device="cpu"))
    phrases = ("The wobblies", "food noise", "food noise came back", "throwing up")
    assert concepts(extended, *phrases) == ["Vertigo", "Food noise", "Food noise", "Vomiting"]
    assert extended.concepts.version != normaliser.concepts.version


def test_a_misspelled_concept_in_the_vocabulary_is_named(tmp_path):
    save_vocabulary(tmp_path / "vocabulary.csv", [Entry("the runs", "Diarhoea")])
    with pytest.raises(UserError, match="did you mean 'Diarrhoea'"):
        Normaliser(Settings(device="cpu"))


def test_the_vocabulary_reads_the_same_from_a_spreadsheet(tmp_path):
    path = tmp_path / "words.csv"
    path.write_bytes("Our words\r\n\r\nConcept;Phrase\r\nNausea;écœuré\r\n;\r\n".encode("cp1252"))
    assert load_vocabulary(path) == [Entry("écœuré", "Nausea")]
