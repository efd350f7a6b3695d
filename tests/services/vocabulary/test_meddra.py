import shutil
import zipfile
from pathlib import Path

import pytest

from sidestream.config import Settings, UserError
from sidestream.services import Database, Decision
from sidestream.services.store import open_store, tables
from sidestream.services.vocabulary import Names, read_codings
from sidestream.services.vocabulary.meddra import files
from sidestream.services.vocabulary.meddra.release import read_release
from tests.fakes import ingest, post, rows, snapshot, stored_post
from tests.services.signals.scenes import Scene
from tests.services.vocabulary import releases as r
from tests.services.vocabulary.releases import Invented

MEDDRA_TABLES = [table for name, table in tables.metadata.tables.items() if name.startswith("meddra")]
POSTS = [post(1, "Zoloft gave me a headache"), post(2, "Zoloft: a seizure"), post(3, "Zoloft: dizzy, nausea")]


@pytest.fixture
def lite():
    with open_store(Settings()) as store:
        ingest(store, *POSTS)
        yield store


def load(cli, release=None, *options):
    result = cli("vocab", "import", (release or Invented()).write(), "--json", *options)
    assert result.code == 0, result.err
    return result.records[0]


def listed(cli, *options, columns=("llt", "pt", "organ_class", "meddra_version")):
    return {row["concept"]: tuple(map(row.get, columns)) for row in cli("export", *options).records}


def recode(store, post_id, concept):
    seen = stored_post(store, post_id)
    first = seen.reactions[0]
    with Database(store.settings.db) as database:
        decision = Decision(version=seen.version, start=first.start, end=first.end, concept=concept)
        return database.decide(seen, decision, reviewer="kim")


def test_listings_are_coded_and_the_models_answers_stay(cli, store, db_url):
    ingest(store, *POSTS)
    before = snapshot(store)
    assert listed(cli, "--db", db_url)["Headache"] == (None, None, "Nervous system disorders", None)
    done = load(cli, None, "--db", db_url)
    assert (done["version"], done["llts"], done["pts"], done["smqs"], done["mapped"]) == ("1.0", 10, 6, 3, 5)
    assert done["unmapped"][0] == {"concept_id": "C0012833", "concept": "Dizziness", "posts": 1}
    assert listed(cli, "--db", db_url) == {
        "Headache": ("Headache", "Headache", "Nerve troubles", "1.0"),
        "Convulsion": ("Convulsion", "Seizure", "Nerve troubles", "1.0"),
        "Nausea": ("Nausea", "Nausea", "Gut troubles", "1.0"),
        "Dizziness": (None, None, "Nervous system disorders", None),
    }
    assert set(listed(cli, "--db", db_url, "--group", "brain upsets")) == {"Headache", "Convulsion"}
    assert Names(store).search_concepts("floaty") == {r.FLOATY: "Floaty feeling"}
    assert load(cli, None, "--db", db_url)["changes"] == []
    assert snapshot(store) == before


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_a_release_reads_alike_however_it_comes(encoding):
    expected = read_release(Invented().write("plain", "utf-8"))
    assert expected.pts[r.FLOATING].name == "Déjà flottant" and list(expected.socs)[:2] == [r.GUT, r.NERVES]
    folder = Invented().write("download/MedDRA 1.0/MedAscii", encoding)
    for file in list(folder.iterdir()):
        file.rename(file.with_name(file.name.title() if "l" in file.name else file.name.upper()))
    packed = Path(shutil.make_archive("download", "zip", "download"))
    with zipfile.ZipFile(packed, "a") as archive:
        archive.writestr("__MACOSX/MedAscii/._llt.asc", b"\0\5")
    for path in (folder, folder.parent, folder.parent.parent, folder / "Llt.Asc", packed):
        assert files.is_release(path) and read_release(path) == expected


def test_one_accent_at_the_end_of_a_long_file_is_read():
    llts = {str(93000000 + n): (f"Filler {n}", r.HEADACHE, "Y") for n in range(9000)}
    release = Invented(llts=Invented().llts | llts | {"94000000": ("Ménière’s turn", r.HEADACHE, "Y")})
    release.pts[r.FLOATING] = ("Floating", r.NERVES)
    assert read_release(release.write()).llts["94000000"].name == "Ménière’s turn"


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("llt.asc", None, "no llt.asc"),
        ("smq_content.asc", None, "no smq_content.asc"),
        ("meddra_release.asc", lambda text: "", "no version"),
        ("llt.asc", lambda text: text[:-20], "llt.asc, line 10 is cut short"),
        ("llt.asc", lambda text: text.partition("\n")[2], "which llt.asc lacks"),
        ("llt.asc", lambda text: text + text, "repeats the code"),
        ("llt.asc", lambda text: text.replace("$Y$", "$$"), "whether its term is current"),
        ("pt.asc", lambda text: text.partition("\n")[2], "which pt.asc lacks"),
        ("pt.asc", lambda text: "", "no term"),
        ("smq_content.asc", lambda text: "", "no term"),
        ("soc.asc", lambda text: text.partition("\n")[2], "which soc.asc lacks"),
        ("mdhier.asc", lambda text: text.partition("\n")[2], "no primary organ class"),
        ("smq_content.asc", lambda text: text.replace(r.RASH, "7"), "which llt.asc lacks"),
        ("llt.asc", lambda text: "<html>Sign in</html>", "not in MedDRA's layout"),
    ],
)
def test_a_broken_release_says_why(name, damage, cause):
    file = Invented().write() / name
    if damage:
        file.write_bytes(damage(Invented().files()[name]).encode("cp1252"))
    else:
        file.unlink()
    assert files.is_release(file.parent)
    with pytest.raises(UserError, match=cause):
        read_release(file.parent)


def test_a_broken_release_changes_nothing(cli, lite, monkeypatch):
    load(cli)
    before = [rows(lite, table) for table in MEDDRA_TABLES]
    (Invented("2.0").write("two/a") / "pt.asc").write_text("")
    assert "nothing was changed" in cli("vocab", "import", "two").err
    Invented("2.0").write("two/b")
    assert "must hold one" in cli("vocab", "import", "two").err
    locked = Path(shutil.make_archive("locked", "zip", "two/b"))
    locked.write_bytes(locked.read_bytes().replace(b"\x14\x03\x14\0\0", b"\x14\x03\x14\0\1"))
    assert "unzip it" in cli("vocab", "import", locked).err
    monkeypatch.setattr(files, "MOST_BYTES", 100)
    result = cli("vocab", "import", "two/b")
    assert result.code == 2 and "over the limit" in result.err
    assert [rows(lite, table) for table in MEDDRA_TABLES] == before


def test_a_reviewer_recodes_to_any_current_term(cli, lite):
    with pytest.raises(UserError, match="not a known concept"):
        recode(lite, 2, "Floaty feeling")
    load(cli)
    with pytest.raises(UserError, match="no longer a current MedDRA term; choose 'Headache'"):
        recode(lite, 1, "headache nos")
    recode(lite, 1, r.HEAD_PAIN)
    recode(lite, 2, "floaty  FEELING")
    found = listed(cli, columns=("concept_id", "llt", "llt_code", "pt"))
    assert found["Headache"] == ("C0018681", "Head pain", r.HEAD_PAIN, "Headache")
    assert found["Déjà flottant"] == (f"meddra:{r.FLOATING}", "Floaty feeling", r.FLOATY, "Déjà flottant")
    assert list(listed(cli, "--concept", "déjà flottant")) == ["Déjà flottant"]
    assert set(listed(cli, "--group", r.BRAIN_SMQ)) == {"Headache", "Déjà flottant"}
    assert cli("vocab", "search", "floaty", "--json").records[0]["llt_code"] == r.FLOATY


def test_a_twins_name_finds_what_the_models_answer(cli, lite):
    recode(lite, 1, "high blood pressure")
    assert list(listed(cli, "--concept", "Blood pressure increased")) == ["Hypertension"]
    recode(lite, 2, "Blood pressure increased")
    assert list(listed(cli, "--concept", "Blood pressure increased")) == ["Blood pressure increased"]


def test_an_smq_has_a_broad_and_a_narrow_search(cli, lite):
    load(cli)
    assert set(listed(cli, "--group", "Brain upsets (SMQ)")) == {"Headache", "Convulsion"}
    assert set(listed(cli, "--group", "Brain upsets (SMQ), narrow")) == {"Convulsion"}
    assert "Brain upsets (SMQ)" in cli("export", "--group", "brian upsets").err
    assert {"Fits (SMQ)", "Bleeding"} <= set(cli("vocab", "groups").out.splitlines())


@pytest.mark.parametrize(
    ("line", "watched"), [("", True), ('smqs = ["spots", "Gone"]', True), ("smqs = []", False)]
)
def test_a_rise_spread_over_an_smq_raises_an_alert(cli, monkeypatch, line, watched):
    Path("groups.toml").write_text(f"{line}\n[groups]\n")
    monkeypatch.setenv("SIDESTREAM_GROUPS", "groups.toml")
    scene = Scene().usual(range(30), drugs=["sertraline"], shares={"Nausea": 0.1})
    for concept in ("Rash", "Urticaria", "Pruritus", "Tremor"):
        scene.add(29, "sertraline", concept, people=2)
    release = Invented()
    release.pts |= {"91000007": ("Pruritus", r.SKIN), "91000008": ("Tremor", r.NERVES)}
    release.smqs[r.SKIN_SMQ][1].extend([("91000007", 4, 2, "A"), ("91000008", 4, 2, "A")])
    with open_store(Settings()) as store:
        scene.play(store)
    assert cli("alerts", "--json").records == []
    load(cli, release)
    assert [a["concept"][:11] for a in cli("alerts", "--json").records] == ["Spots (SMQ)"] * watched


def test_a_team_fills_in_what_did_not_map(cli, lite):
    assert "no MedDRA release" in cli("vocab", "map", "Dizziness", "Floaty feeling").err
    assert "Dizziness" in cli("vocab", "import", Invented().write()).out
    assert "did you mean 'Floaty feeling'" in cli("vocab", "map", "Dizziness", "floaty").err
    assert cli("vocab", "unmapped", "--output", "todo.csv").code == 0
    todo = (
        Path("todo.csv").read_text(encoding="utf-8-sig").replace("Dizziness,1,", "Dizziness,1,Floaty feeling")
    )
    Path("todo.csv").write_text(todo + "C0018681,Headache,1,Headache NOS\n")
    assert "no longer a current" in cli("vocab", "map", "--file", "todo.csv").err
    assert listed(cli)["Dizziness"][0] is None
    Path("todo.csv").write_text(todo)
    assert (
        cli("vocab", "map", "--file", "todo.csv").code
        == cli("vocab", "map", "headache", "Head pain").code
        == 0
    )
    assert cli("vocab", "remove", "--meddra", "1.0").code == 0
    assert listed(cli)["Headache"] == (None, None, "Nervous system disorders", None)
    load(cli, Invented("2.0"))
    assert listed(cli)["Dizziness"] == ("Floaty feeling", "Déjà flottant", "Nerve troubles", "2.0")
    assert listed(cli)["Headache"][0] == "Head pain"
    assert cli("vocab", "map", "headache", "--reset").code == 0
    assert listed(cli)["Headache"][0] == "Headache"
    assert cli("vocab", "status", "--json").records[0]["meddra"] == {"version": "2.0", "mapped": 6}


def test_a_newer_release_reports_its_changes_and_cases_keep_theirs(cli, lite):
    load(cli)
    recode(lite, 3, "Déjà flottant")
    with Database() as database:
        case = database.cases.open("1", reviewer="kim")
    new = Invented("1.1")
    del new.pts[r.FLOATING], new.smqs[r.SKIN_SMQ]
    new.pts |= {
        r.HEADACHE: ("Head ache", r.NERVES),
        r.NAUSEA: ("Nausea", r.NERVES),
        "91000009": ("New", r.GUT),
    }
    new.llts |= {
        r.FLOATING: ("Déjà flottant", r.SEIZURE, "Y"),
        r.FLOATY: ("Floaty feeling", r.SEIZURE, "Y"),
        r.CONVULSION: ("Convulsion", r.SEIZURE, "N"),
    }
    done = load(cli, new)
    assert done["previous"] == "1.0"
    assert [(change["kind"], change["name"], change["after"]) for change in done["changes"]] == [
        ("concept coded differently", "Headache", "Head ache (Nerve troubles)"),
        ("concept coded differently", "Nausea", "Nausea (Nerve troubles)"),
        ("LLT moved", "Floaty feeling", "Seizure"),
        ("LLT no longer current", "Convulsion", None),
        ("PT added", "New", None),
        ("PT demoted", "Déjà flottant", "Seizure"),
        ("PT in another organ class", "Nausea", "Nerve troubles"),
        ("PT renamed", "Head ache", "Head ache"),
        ("SMQ with other terms", "Brain upsets (SMQ)", None),
        ("SMQ removed", "Spots (SMQ)", None),
    ]
    assert listed(cli, "--group", "Fits") == {
        "Convulsion": ("Seizure", "Seizure", "Nerve troubles", "1.1"),
        "Déjà flottant": ("Déjà flottant", "Seizure", "Nerve troubles", "1.1"),
    }
    assert list(listed(cli, "--concept", f"meddra:{r.FLOATING}")) == ["Déjà flottant"]
    assert (
        "PT demoted" not in (back := cli("vocab", "import", Invented().write()).out)
        and "LLT promoted" in back
    )
    load(cli, new)
    with Database() as database:
        assert database.cases.get(case.id).reactions == case.reactions and "1.0" in repr(case.reactions)


def test_the_public_sample_of_the_layout(cli, lite, shared):
    done = cli("vocab", "import", shared / "formats/meddra", "--json").records[0]
    assert (done["version"], done["llts"], done["smqs"], done["mapped"]) == ("0.0", 3, 1, 0)
    with lite.read() as connection:
        coding = read_codings(connection, ["meddra:10001111"]).of("meddra:10001111")
    assert (coding.pt, coding.organ_class) == ("Example Headache", "Example Nervous System Disorders")
    assert Names(lite).group("Example Headache SMQ") == ["meddra:10001111"]
