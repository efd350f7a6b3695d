import pytest

from sidestream.models.experiments.difficulty.agreement import fleiss_kappa

LINES = ["She has myalgia – again.", "", "A terrible headache."]
HEADER = "document,sentence,group,first,second\n"


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_one_result_for_each_line(cli, tmp_path, encoding, newline):
    (tmp_path / "in.txt").write_bytes(newline.join(LINES).encode(encoding))
    records = cli("difficulty", "in.txt", "--json").records
    assert [record["text"] for record in records] == LINES
    (group,) = [group for record in records for group in record["groups"] if group["difficult"]]
    assert list(group) == ["start", "end", "text", "difficult", "score", "terms"]
    assert group["terms"] == [{"start": 8, "end": 15, "text": "myalgia", "plain": "muscle pain"}]


def test_people_see_brackets_and_plain_words(cli):
    assert (
        cli("difficulty", stdin=b"She has myalgia.\n").out == "She has [myalgia].\n  myalgia: muscle pain\n"
    )


@pytest.mark.parametrize("domain", ["general", "medical"])
def test_french_terms_are_explained(cli, domain):
    text = "Il a des céphalées et un prurit."
    out = cli("difficulty", "--lang", "fr", "--domain", domain, "--text", text).out
    assert out.splitlines()[1:] == ["  céphalées: mal de tête", "  prurit: démangeaisons"]


def test_a_line_over_the_limit_is_reported_and_the_rest_are_read(cli):
    result = cli("difficulty", "--json", stdin=b"a " * 80_000 + b"\nascites\n")
    assert (result.code, ["skipped" in record for record in result.records]) == (0, [True, False])
    assert "line 1 is over the limit of 50,000" in result.err


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["difficulty", "--text", "a", "--lang", "de"], "use en or fr"),
        (["difficulty", "--text", "a", "--lang", "fr", "--domain", "legal"], "use general or medical"),
        (["difficulty", "missing.txt"], "cannot read missing.txt"),
        (["difficulty", "in.txt", "--text", "a"], "not both"),
        (["train", "difficulty"], "--data"),
        (["evaluate", "difficulty"], "--data"),
        (["evaluate", "difficulty", "--part", "all"], "choose from shipped"),
    ],
)
def test_unusable_input_is_one_line(cli, arguments, problem):
    result = cli(*arguments)
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert problem in result.err


def test_own_annotations_give_agreement_the_papers_table_and_plots(cli, tmp_path):
    sentence = '"The man had ascites, and myalgia."'
    marks = {"The man": "0,understood", "had": "0,", "ascites": "not understood,2", "myalgia": "0,Not sure"}
    rows = [
        f"{document},{sentence},{group},{mark}\n" for document in range(8) for group, mark in marks.items()
    ]
    (tmp_path / "ours.csv").write_text(HEADER + "".join(rows), encoding="utf-8-sig")
    records = cli(
        "evaluate", "difficulty", "--annotations", "ours.csv", "--folds", 2, "--plots", ".", "--json"
    ).records

    def part(name, *columns):
        return [tuple(record[column] for column in columns) for record in records if record["part"] == name]

    assert part("agreement", "kappa", "strongest_label", "majority")[0] == (0.333, 0.5, 0.25)
    assert part("annotators", "added", "hard_groups", "f1") == [("first", 8, 0.667), ("second", 16, 1.0)]
    systems = part("paper", "classifier", "features", "training", "f1")
    assert len(systems) == 5 * 3 * 2 + 1
    assert {("random forest", "both", "full", 1.0), ("terminology", None, None, 1.0)} <= set(systems)
    assert sorted(path.name for path in tmp_path.glob("*.svg")) == [
        "ablation-ours.svg",
        "annotators-ours.svg",
    ]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "needs the columns"),
        (HEADER + "1,A cat.,A dog,0,0\n", "line 2: 'A dog' is not in its sentence"),
        (HEADER + "1,A cat.,cat,0,perhaps\n", "line 2: 'perhaps' is no label"),
        (HEADER + "1,A cat, a dog.,cat,0,0\n", "line 2 has more cells"),
        (HEADER + "1,A cat.,cat,2,\n", "an empty cell means"),
    ],
)
def test_bad_annotations_are_named(cli, tmp_path, text, problem):
    (tmp_path / "ours.csv").write_text(text)
    result = cli("evaluate", "difficulty", "--annotations", "ours.csv")
    assert (result.code, problem in result.err) == (2, True)


def test_fleiss_kappa():
    # Agreement is (1 + 1 + 1/3 + 1/3) / 4 = 2/3, where chance gives 1/2.
    assert fleiss_kappa([(3, 3), (0, 3), (1, 3), (2, 3)]) == 0.333
    assert fleiss_kappa([(0, 3), (0, 3)]) is None
