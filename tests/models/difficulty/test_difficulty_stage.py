import subprocess
import sys

import pytest

from sidestream.config import Settings, UserError
from sidestream.models import Document, DrugMention, Post, Reaction
from sidestream.models.difficulty import DifficultyStage


@pytest.fixture(scope="module")
def stage():
    return DifficultyStage(Settings())


def document(text, concept=None, drugs=()):
    reaction = Reaction(text=text, start=0, end=len(text), status="reported", concept=concept)
    return Document(post=Post(id="1", text=text), reactions=[reaction], drugs=list(drugs))


@pytest.mark.parametrize(
    ("text", "concept", "terms"),
    [
        ("terrible headache", "Headache", []),
        ("my legs hurt", "Myalgia", ["myalgia"]),
        ("Ascites", None, ["ascites"]),
        ("ASCITES and myalgia", "Myalgia", ["myalgia", "ascites"]),
        ("groggy and woozy", "Feeling abnormal", []),
        ("sooooo tiiiired 😭", None, []),
        ("diarhea, nausious", None, []),
        ("myalgea", None, ["myalgea"]),
        ("pseudohypoaldosteronaemia", None, ["pseudohypoaldosteronaemia"]),
        ("couldn’t sleep for 48 hours", None, []),
        ("x" * 5000, None, []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_flags_hard_terms_in_the_concept_and_the_phrase(stage, text, concept, terms):
    (reaction,) = stage([document(text, concept)])[0].reactions
    assert (reaction.hard_terms, reaction.difficult) == (terms, bool(terms))


def test_a_named_medicine_is_no_hard_term(stage):
    named = [DrugMention("venlafaxine", "Venlafaxine", 0, 11)]
    unnamed, known = stage([document("Venlafaxine headache"), document("Venlafaxine headache", drugs=named)])
    assert (unnamed.reactions[0].hard_terms, known.reactions[0].hard_terms) == (["venlafaxine"], [])


def test_a_second_run_replaces_the_first(stage):
    (done,) = stage([document("sore legs", "Myalgia")])
    done.reactions[0].concept = "Pain"
    done.versions["spans"] = "1"
    (again,) = stage([done])
    assert not again.reactions[0].difficult
    assert again.versions == {"spans": "1", **stage.versions}


def test_a_damaged_model_is_a_clear_error(tmp_path):
    (folder := tmp_path / "difficulty" / "en").mkdir(parents=True)
    (folder / "lexicon.tsv.gz").write_bytes(b"not gzip")
    with pytest.raises(UserError, match="sidestream train difficulty"):
        DifficultyStage(Settings(models=tmp_path))


def test_serving_needs_no_training_library():
    script = (
        "import sys; from sidestream.models.difficulty import Detector, HardWords;"
        "Detector('fr').groups('une ascite'); HardWords().find('qwzxitis');"
        "print(*{'sklearn', 'scipy', 'torch', 'spacy', 'wordfreq'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""
