import json
import shutil
from pathlib import Path

import pytest

from sidestream.models.bundle import model_folder

TEXT = '"Zoloft gave me a headache"'


def native(folder):
    posts = [
        {"id": 1, "text": TEXT, "reactions": [{"start": 18, "end": 26, "concept": "headache"}]},
        {"id": 1, "text": "<script>x</script> no medicine here", "reactions": [{"start": 0, "end": 8}]},
    ]
    (folder / "gold.jsonl").write_text(
        "".join(json.dumps(post) + "\r\n" for post in posts), encoding="utf-8-sig"
    )
    return folder / "gold.jsonl"


def brat(folder):
    (folder / "a.txt").write_text(TEXT)
    (folder / "a.ann").write_text(
        "T1\tADR 18 26\theadache\nN1\tReference T1 UMLS:C0018681\tHeadache\nT2\tDrug 1 7\tZoloft\n"
    )
    (folder / "b.txt").write_text("no medicine here")
    (folder / "b.ann").write_text("T1\tADR 0 2;12 16\tno here\n")
    return folder


def smm4h(folder):
    (folder / "tweets.tsv").write_text(f"a\t{TEXT}\nb\tno medicine here\n")
    (folder / "spans_norm.tsv").write_text("a\tADE\t18\t26\theadache\t1\nb\tADE\t0\t2\tno\t2\n")
    (folder / "meddra_to_sider.tsv").write_text(
        "code\tterm\tids\tnames\tmethod\n1\theadache\tC0018681\tHeadache\tname\n"
    )
    return folder


@pytest.mark.parametrize("write", [native, brat, smm4h])
def test_each_format_scores_alike_and_touches_no_database(cli, tmp_path, write):
    (report,) = cli("evaluate", "replay", write(tmp_path), "--json").records
    run = report["runs"]["bundled"]
    scores = {name: (score["precision"], score["recall"]) for name, score in run["scores"].items()}
    assert scores.pop("concepts") == (1, 1)  # the report that is lost has no concept
    assert set(scores.values()) == {(1, 0.5)}
    assert "end_to_end_strict" in run["scores"]
    assert run["lost"]["drug filter"] == 1
    assert json.loads(Path("evaluation/report.json").read_text()) == report
    assert not list(tmp_path.glob("sidestream.*"))


def test_two_models_are_compared_and_posts_stay_text(cli, tmp_path):
    shutil.copytree(model_folder("spans"), "timid/spans")
    description = Path("timid/spans/model.json")
    description.write_text(
        json.dumps(json.loads(description.read_text()) | {"threshold": 1, "long_threshold": 1})
    )
    result = cli("evaluate", "replay", native(tmp_path), "--compare", "timid")
    assert result.code == 0
    assert "-0.667" in result.out
    page = Path("evaluation/report.html").read_text()
    assert "<polyline" in page
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no labelled post"),
        ("{broken", "line 1 is not a labelled post"),
        ('{"id": 1, "text": "a", "reactions": [{"start": 0, "end": 9}]}', "outside its text"),
    ],
)
def test_an_unusable_archive_exits_2(cli, content, message):
    Path("gold.jsonl").write_text(content)
    result = cli("evaluate", "replay", "gold.jsonl")
    assert (result.code, message in result.err) == (2, True)


def test_training_without_data_says_what_is_missing(cli, tmp_path):
    assert "--data" in cli("train").err
    result = cli("train", "spans", "--data", tmp_path)
    assert (result.code, "tweets.tsv" in result.err) == (2, True)
