import pytest
from scipy import stats

from sidestream.config import UserError
from sidestream.models.experiments.normalisers import report, runner
from sidestream.models.experiments.normalisers.datasets import FOLDS, load_fold
from sidestream.models.experiments.normalisers.results import Result
from sidestream.models.experiments.normalisers.systems import System, Tier

RUN = ("evaluate", "normalisers", "--dataset", "twadr-l", "--folds", "2")


def folds(system, hits):
    return [Result("twadr-l", system, fold, 60, n, 40, 0, 0.0) for fold, n in enumerate(hits)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_fold_reads_the_same_however_it_was_saved(data, encoding):
    (data / "twadr-l/TwADR-L.fold-0.test.txt").write_bytes('C1\tHeadache\t"can’t think\r\n'.encode(encoding))
    assert load_fold(data, "twadr-l", 0)[1] == [('"can’t think', "C1")]


def test_a_bad_line_is_named(data):
    (data / "twadr-l/TwADR-L.fold-0.test.txt").write_text("C1\tHeadache\touch\nC1,Headache,ouch\n")
    with pytest.raises(UserError, match="line 2: expected 3"):
        load_fold(data, "twadr-l", 0)


def test_folds_without_validation_hold_out_a_tenth_of_training(tmp_path):
    (tmp_path / "cadec-phrases").mkdir()
    (tmp_path / "cadec-phrases/train_0.tsv").write_text("".join(f"phrase {i}\t1\n" for i in range(30)))
    (tmp_path / "cadec-phrases/test_0.tsv").write_text("other\t1\n")
    task, test = load_fold(tmp_path, "cadec-phrases", 0)
    assert (len(task.validation), len({*task.train, *task.validation}), test) == (3, 30, [("other", "1")])


def test_every_published_fold_loads(shared):
    sizes = {
        name: sum(len(load_fold(shared / "data", name, fold)[1]) for fold in range(FOLDS[name]))
        for name in ("twadr-l", "askapatient")
    }
    assert sizes == pytest.approx({"twadr-l": 1436, "askapatient": 8662}, abs=10)


def test_main_systems_get_every_fold_before_slow_ones_get_three():
    systems = [
        System("slow", None, Tier.SECONDARY),
        System("main", None),
        System("named", None, needs_names=True),
    ]
    jobs = runner.plan(systems, ["cadec-phrases"])
    assert [(job.system, job.fold) for job in jobs] == [
        *(("main", fold) for fold in range(5)),
        *(("slow", fold) for fold in range(3)),
    ]


def test_the_t_test_pairs_only_shared_folds():
    results = folds("dnorm", [30, 40, 35, 10]) + folds("gru-minilm", [35, 46, 39])
    _, gru = report.summarise(reversed(results))
    test = gru.against["dnorm"]
    assert (test.folds, test.p) == (3, pytest.approx(stats.ttest_rel([35, 46, 39], [30, 40, 35]).pvalue))
    assert report.tables([gru]) == {"TwADR-L": [["gru-minilm", "3", "40.0", "38.8", "66.7", "0.0", "", "+D"]]}


def test_one_fold_or_a_constant_difference_has_no_t_test():
    assert report.compare(folds("a", [5]), folds("b", [1, 2])) is None
    assert report.compare(folds("a", [5, 6]), folds("b", [1, 2])) is None


def test_seen_and_unseen_phrases_are_scored_apart(cli, data):
    lookup, tfidf = cli(*RUN, "--data", data, "--system", "lookup", "--system", "tfidf", "--json").records
    assert (lookup["folds"], lookup["seen"], lookup["unseen"]) == (2, 0.5, 0)
    assert lookup["accuracy"] == pytest.approx(1 / 3)
    assert (tfidf["unseen"], tfidf["paper"]) == (1, 0.2293)


def test_a_run_resumes_with_the_missing_folds(cli, data, tmp_path):
    arguments = (*RUN, "--data", data, "--system", "lookup", "--results", "out")
    first = cli(*arguments)
    (tmp_path / "out/twadr-l.lookup.1.json").unlink()
    assert "fold 1" not in cli(*arguments, "--cpu-minutes", 0).err
    second = cli(*arguments)
    assert "fold 1" in second.err and "fold 0" not in second.err
    assert second.out == first.out


def test_trained_vectors_feed_a_network_its_page_and_its_plot(cli, data, tmp_path):
    (tmp_path / "notes.txt").write_text("the room was spinning\n" * 3)
    (tmp_path / "notes.jsonl").write_text('{"text": "my skull hurts"}\n\n' * 3)
    trained = cli("train", "vectors", "notes.txt", "notes.jsonl", "--dimensions", 8, "--json")
    assert trained.records == [{"output": "vectors.bin", "words": 7, "dimensions": 8}]
    cli(*RUN, "--data", data, "--vectors", "own=vectors.bin", "--system", "cnn-own", "--max-epochs", 2)

    page = tmp_path / "page.md"
    page.write_text("before\n<!-- results -->\nstale\n<!-- /results -->\nafter\n")
    shown = cli("evaluate", "normalisers", "--report-only", "--markdown", "--page", page, "--plot", "a.svg")
    assert "| cnn-own | 2 |" in shown.out
    assert page.read_text() == f"before\n<!-- results -->\n\n{shown.out}\n<!-- /results -->\nafter\n"
    assert "cnn-own" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--system", "lstm"], "no system matches 'lstm'"),
        (["--dataset", "twadr-s"], "unknown dataset 'twadr-s'"),
        (["--vectors", "file.bin"], "NAME=FILE"),
        (["--vectors", "a.b=file.bin"], "cannot name vectors 'a.b'"),
        (["--vectors", "own=file.bin"], "no vectors file file.bin"),
        (["--dataset", "askapatient"], "AskAPatient.fold-0.train.txt is missing"),
        (["--report-only"], "holds no results"),
    ],
)
def test_unusable_options_exit_2_and_name_the_cause(cli, data, arguments, message):
    result = cli("evaluate", "normalisers", "--data", data, *arguments)
    assert result.code == 2
    assert message in result.err
