import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

from sidestream.config import UserError
from sidestream.models.difficulty import Detector
from sidestream.models.difficulty.chunker import Chunker
from sidestream.models.difficulty.languages import language
from sidestream.models.difficulty.lexicon import UNKNOWN, Entry, Lexicon
from sidestream.models.difficulty.scorers import Scorer
from sidestream.models.difficulty.training import chunking, train_difficulty
from sidestream.models.difficulty.training.corpora import Target, cwi_english
from sidestream.models.difficulty.training.fitting import Trainer, export_forest, folds_of, labels_of
from sidestream.models.experiments.difficulty.shipped import returned

CONLLU = """# text = Le chat parle du beau temps.
1 Le le DET _ _ 2 det _ _
2 chat chat NOUN _ _ 3 nsubj _ _
3 parle parler VERB _ _ 0 root _ _
4-5 du _ _ _ _ _ _ _ _
4 de de ADP _ _ 7 case _ _
5 le le DET _ _ 7 det _ _
6 beau beau ADJ _ _ 7 amod _ _
7 temps temps NOUN _ _ 3 obl:arg _ _
8 . . PUNCT _ _ 3 punct _ _
"""


@pytest.fixture(scope="module")
def trainer():
    detector = Detector(domain="general")
    return Trainer(detector.words, detector.chunker, detector.pieces)


def test_exported_trees_answer_as_scikit_learns_do():
    rows = np.random.default_rng(0).normal(size=(700, 5)).astype(np.float32)
    model = HistGradientBoostingClassifier(max_iter=20, max_depth=4).fit(
        rows[:300], rows[:300, 0] > rows[:300, 3] ** 2
    )
    assert export_forest(model).log_odds(rows[300:]) == pytest.approx(
        model.decision_function(rows[300:]), abs=1e-4
    )


@pytest.mark.parametrize("fit", [Trainer.fit, Trainer.fit_without_context])
def test_a_scorer_overfits_and_reloads(trainer, tmp_path, fit):
    # The reverse of any real corpus, so that only learning can pass
    tokens = language("en").tokens("dog ascites house myalgia")
    targets = [Target(str(copy), tokens, at, at + 1, at % 2 == 0) for copy in range(60) for at in range(4)]
    fit(trainer, targets).save(tmp_path / "scorer.safetensors")
    assert (
        trainer.predict(Scorer.load(tmp_path / "scorer.safetensors"), targets) == labels_of(targets)
    ).all()


def test_a_chunker_overfits_and_reloads(tmp_path):
    (folder := tmp_path / "difficulty" / "french-sequoia").mkdir(parents=True)
    comment, rows = CONLLU.split("\n", 1)
    (folder / "fr_sequoia-ud-train.conllu").write_text((comment + "\n" + rows.replace(" ", "\t") + "\n") * 5)
    parsed, lexicon = chunking.sequoia(tmp_path, "train"), Lexicon.of({})
    chunking.fit_chunker(parsed, lexicon, 0).save(tmp_path)
    assert Chunker.load(tmp_path, lexicon).groups(parsed[0].tokens) == [(0, 2), (2, 3), (3, 6)]


def test_a_lexicon_finds_whole_words_only(tmp_path):
    entries = {"ache": Entry(40, basic=1), "aches": Entry(30), "été": Entry(50, part="NOM", sounds="VCV")}
    Lexicon.of(entries).save(tmp_path)
    lexicon = Lexicon.load(tmp_path)
    assert {key: lexicon.entry(key) for key in entries} == entries
    assert [lexicon.entry(key) for key in ("ach", "zzz", "ü")] == [UNKNOWN] * 3


def test_folds_keep_documents_whole():
    targets = [Target(str(index % 7), [], 0, 0, False) for index in range(50)]
    for training, held_out in folds_of(targets, 10):
        assert not {targets[i].document for i in training} & {targets[i].document for i in held_out}


def test_a_failed_run_leaves_the_earlier_model(tmp_path):
    (earlier := tmp_path / "out" / "difficulty").mkdir(parents=True)
    (earlier / "version.txt").write_text("1")
    with pytest.raises(UserError, match="has no sider"):
        train_difficulty(tmp_path, tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").rglob("*")] == ["difficulty", "version.txt"]


def test_the_bundled_model_beats_frequency_on_cwis_dev_sets(shared):
    dev = cwi_english(shared / "data", "Dev")
    true, found = labels_of(dev), returned(Detector(domain="general"), dev)
    assert 2 * (true & found).sum() / (true.sum() + found.sum()) > 0.78


def test_a_target_is_found_when_a_returned_term_overlaps_it():
    tokens = language("en").tokens("The  man has had ascites.")
    targets = [Target("", tokens, *span, hard=True) for span in ((0, 2), (3, 4), (3, 5), (4, 5))]
    assert returned(Detector(), targets).tolist() == [False, False, True, True]
