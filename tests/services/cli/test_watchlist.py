from pathlib import Path

import pytest

FILE = Path("watchlist.toml")


def names(cli):
    return [record["name"] for record in cli("watchlist", "show", "--json").records]


def test_no_file_watches_all_drugs(cli):
    assert "all drugs" in cli("watchlist", "show").out
    assert names(cli) == []


def test_add_merges_under_the_generic_name(cli):
    assert "Watching semaglutide" in cli("watchlist", "add", "Ozempic", "--alias", "Sema").out
    result = cli("watchlist", "add", "sema", "--alias", "sema", "--exclude", "sema show", "--json")
    assert result.records == [
        {"name": "semaglutide", "aliases": ["sema"], "exclusions": ["sema show"], "custom": False}
    ]
    assert "wegovy" in cli("watchlist", "show").out
    assert [path.name for path in Path().iterdir()] == [FILE.name]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", "prozac", "semiglutide"], "did you mean semaglutide"),
        (["add", "prozac", "--alias", "zoloft"], "already names sertraline"),
        (["add", "prozac", "--alias", "!!"], "needs a Latin letter"),
        (["add", "prozac", "paxil", "--alias", "x"], "for one drug"),
        (["add", "x" * 500, "--custom"], "at most 200"),
        (["remove", "zoloft", "prozac"], "not on the watchlist"),
        (["remove", "zoloft", "--alias", "z"], "not an alias"),
        (["import", "missing.csv"], "cannot read"),
    ],
)
def test_a_refusal_changes_nothing(cli, arguments, message):
    cli("watchlist", "add", "zoloft")
    before = FILE.read_bytes()
    result = cli("watchlist", *arguments)
    assert (result.code, FILE.read_bytes()) == (2, before)
    assert message in result.err


def test_a_custom_drug(cli):
    assert cli("watchlist", "add", "XY-123", "--custom", "--json").records[0]["custom"]
    assert names(cli) == ["xy-123"]


def test_remove(cli):
    cli("watchlist", "add", "zoloft", "--alias", "zolly")
    assert cli("watchlist", "remove", "sertraline", "--alias", "zolly", "--json").records[0]["aliases"] == []
    assert "all drugs are watched" in cli("watchlist", "remove", "Lustral").err
    assert names(cli) == []


def test_a_mistake_made_by_hand_is_named_and_can_be_removed(cli):
    FILE.write_text('[[drug]]\nname = "Prozac"\n[[drug]]\nname = "sertaline"\n')
    assert "did you mean sertraline" in cli("watchlist", "show").err
    cli("watchlist", "remove", "sertaline")
    assert names(cli) == ["fluoxetine"]


@pytest.mark.parametrize("text", ["drug = 3", "[[drug]]\nname = 'x'\nalias = ['y']", "[["])
def test_a_broken_file_is_not_overwritten(cli, text):
    FILE.write_text(text)
    assert cli("watchlist", "add", "zoloft").code == 2
    assert FILE.read_text() == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "# ours\nZoloft®\n\n- Ozempic\n"),
        ("utf-8", "Zoloft\rOzempic"),
        ("utf-8", "Zoloft, Ozempic"),
        ("utf-8", "```csv\ndrug\nZoloft\nOzempic\n```\n"),
        ("utf-8-sig", 'Drug Name,Id,Notes\r\nZoloft,1,"a, b\r\nc"\r\n"Ozempic 0.5 mg",2,\r\n,,\r\n'),
        ("cp1252", "sep=;\nBrand;Generic\nZoloft;\n;sémaglutide\n"),
        ("utf-8", "Portfolio, March\n\nDrug;Aliases\nZoloft;\nOzempic;sema, oz\n"),
        ("utf-8", "Drugs,\nDrug,Aliases\nZoloft,\nOzempic,sema\n"),
        ("utf-16", "drug\taliases\nZoloft\nOzempic\tsema|oz\n"),
    ],
)
def test_import_reads_a_list_however_it_was_saved(cli, text, encoding):
    Path("team.csv").write_bytes(text.encode(encoding))
    assert cli("watchlist", "import", "team.csv").err == ""
    assert names(cli) == ["sertraline", "semaglutide"]


def test_import_reports_unknown_names_and_keeps_the_rest(cli):
    result = cli("watchlist", "import", "-", "--json", stdin=b"drug,aliases\nozempic,sema; oz\nsertaline,\n")
    assert (result.code, result.records[0]["aliases"]) == (0, ["sema", "oz"])
    assert "line 3, skipped: unknown drug 'sertaline'; did you mean sertraline" in result.err


@pytest.mark.parametrize("content", [b"", b"nonsense", b"PK\x03\x04\0\0", b"x\n" * 20_001], ids=len)
def test_import_refuses_what_is_not_a_drug_list(cli, content):
    assert cli("watchlist", "import", "-", stdin=content).code == 2
    assert not FILE.exists()


def test_a_bad_alias_or_exclusion_is_left_out_and_its_drug_is_watched(cli):
    rows = "drug,aliases,exclusions\nOzempic,sema;Zoloft,Загу Гупиро;trucks\nsertaline,,\n"
    result = cli("watchlist", "import", "-", "--json", stdin=rows.encode())
    assert result.records == [
        {"name": "semaglutide", "aliases": ["sema"], "exclusions": ["trucks"], "custom": False}
    ]
    assert result.err.count("semaglutide is watched without it") == 2
    assert "Not watched: 1 of the 2 names" in result.err


def test_import_takes_the_most_names_below_a_header(cli):
    Path("team.csv").write_text("drug\n" + "".join(f"trial-{number}\n" for number in range(20_000)))
    assert len(cli("watchlist", "import", "team.csv", "--custom", "--json").records) == 20_000
    assert cli("watchlist", "import", "-", "--custom", stdin=b"x," * 20_001).code == 2


def test_a_class_can_be_watched(cli):
    assert "Watching ssri" in cli("watchlist", "add", "SSRIs").out
    assert "zoloft" in cli("watchlist", "show", "--json").records[0]["terms"]


def test_two_drugs_with_a_slash_are_not_taken_for_a_product(cli):
    assert cli("watchlist", "add", "sertraline/fluoxetine").code == 2
