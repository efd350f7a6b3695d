import torch

from sidestream.config import Settings
from sidestream.models.corpora.invented import read_invented
from sidestream.models.corpora.labelled import tab_rows
from sidestream.models.networks.fitting import Run
from sidestream.models.normaliser import Normaliser
from sidestream.models.normaliser.normaliser import Description
from sidestream.models.normaliser.training.build import save
from sidestream.models.normaliser.training.fitting import Student
from sidestream.models.normaliser.training.phrases import EXAMPLES, Phrase


def test_it_overfits_a_tiny_set_and_survives_saving(pieces, tmp_path):
    names = {"C1": "First", "C2": "Second", "C3": "Twin of the first"}
    phrases = [Phrase("blue moon", "C1", 4), Phrase("red sun", "C2", 4), Phrase("green tea", None, 4)]
    student = Student(pieces, ["C1", "C2"], Run())
    targets = torch.eye(3, 384)
    student.place_concepts(phrases, targets)
    student.learn("tiny", phrases, targets, epochs=30, peak=2e-3)
    save(student, names, {"C3": "C1"}, Description([], 20, 0.95), tmp_path / "normaliser")

    codings = Normaliser(Settings(models=tmp_path, device="cpu")).normalise(
        ["blue moon", "red sun", "green tea", "twin of the first"]
    )
    assert [coding.best and coding.best.concept_id for coding in codings] == ["C1", "C2", None, "C1"]


def test_the_examples_name_only_real_concepts(normaliser):
    named = {row[0] for path in EXAMPLES.glob("*.tsv") for row in tab_rows(path)[1:]}
    named |= {gold.concept for post in read_invented() for gold in post.reactions if gold.concept}
    assert len(named) > 600
    assert named <= set(normaliser.concepts.names.values())
