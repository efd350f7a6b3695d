import numpy as np
import pytest

from sidestream.config import UserError
from sidestream.models.experiments.normalisers import matching, vectors
from sidestream.models.experiments.normalisers.dnorm import fit_dnorm
from sidestream.models.experiments.normalisers.translation import Translator, fit_translation
from sidestream.models.experiments.normalisers.vectors import Vectors


def test_the_lookup_table_knows_only_training_phrases(task):
    assert matching.fit_lookup(task)(["Room  spinning!", "the room is spinning"]) == ["C4", ""]


@pytest.mark.parametrize("fit", [matching.fit_tfidf, matching.fit_bm25])
def test_term_matching_finds_the_name_with_the_same_stems(task, fit):
    assert fit(task)(["gained weight", "weight losses", "feeling dizzy"]) == ["C2", "C3", "C4"]


def test_embsim_matches_through_vectors_alone(task):
    plain = Vectors()
    predict = matching.fit_embsim(task, Vectors(lambda _: {"woozy": plain.matrix(["dizziness"])[0]}))
    assert predict(["woozy"]) == ["C4"]
    assert len(predict(["?"])) == 1


@pytest.mark.parametrize("fit", [fit_dnorm, lambda task: fit_translation(task, Vectors())])
def test_learnt_synonyms_carry_over_to_new_phrases(task, fit):
    predict = fit(task)
    assert predict(["everything keeps spinning", "dropped two sizes already"]) == ["C4", "C3"]
    assert len(predict(["", "?"])) == 2


def test_the_translator_joins_parts_of_different_phrases_and_copies_unknown_words():
    pairs = {"tummy ache": "abdominal pain", "tummy": "abdominal", "leg cramps": "leg spasm", "leg": "leg"}
    translator = Translator({(tuple(a.split()), tuple(b.split())): 1 for a, b in pairs.items()})
    assert translator.translate(("bad", "tummy", "cramps"))[0] == ("bad", "abdominal", "spasm")


def test_unknown_words_get_the_same_small_vector_in_any_order():
    first, second = Vectors().matrix(["a", "b"]), Vectors().matrix(["b", "a"])
    assert (first == second[::-1]).all()
    assert 0.2 < np.abs(first).max() <= 0.25


def test_a_cased_word2vec_file_prefers_lower_case_and_falls_back_on_capitals(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("3 2\npain 1 2\nPain 3 4\nLipitor 5 6\n")
    assert vectors.from_word2vec(path).matrix(["pain", "lipitor"]).tolist() == [[1, 2], [5, 6]]


@pytest.mark.parametrize("content", ["", "not vectors\n", "3 2\npain 1 2\n"])
def test_a_broken_word2vec_file_is_named(tmp_path, content):
    path = tmp_path / "vectors.txt"
    path.write_text(content)
    with pytest.raises(UserError, match=r"vectors\.txt as word2vec"):
        vectors.from_word2vec(path)
