import gzip
import json

import pytest

from sidestream.config import UserError
from sidestream.config.watchlist import WatchedDrug, Watchlist
from sidestream.models.bundle import BUNDLED
from sidestream.models.drugs import DrugFinder
from sidestream.models.drugs.class_lists import class_members, class_names
from sidestream.models.drugs.dictionary import FILE_NAME, load_dictionary
from sidestream.models.drugs.sources import LISTS, ListedClass, read_classes, read_names, read_words


@pytest.fixture(scope="module")
def finder():
    return DrugFinder()


def names(finder, text, subject=None):
    return [drug.name for drug in finder.find(text, subject)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("my SSRI makes me sweat", ["ssri"]),
        ("statins gave me muscle pain", ["statin"]),
        ("GLP1s, or a GLP-1 receptor agonist", ["glp-1 agonist", "glp-1 agonist"]),
        ("beta-blockers and benzos", ["beta blocker", "benzodiazepine"]),
        ("new antidepresant", ["antidepressant"]),
        ("birth control pills, then an IUD", ["oral contraceptive", "intrauterine device"]),
        ("steroids gave me a moon face", ["corticosteroid"]),
        ("a pug on steroids", []),
        ("the opioid crisis and antibiotic resistance", []),
        ("300 ppi is sharp", []),
    ],
)
def test_classes_are_found(finder, text, expected):
    assert names(finder, text) == expected


@pytest.mark.parametrize(
    ("text", "subject", "is_contraceptive"),
    [
        ("the pill made me so moody", None, True),
        ("I came off the pill in May", None, True),
        ("heavy periods until the pill", None, True),
        ("on the pill and Zoloft, and now spotting", None, True),
        ("I was on the pill before this", "copper iud", True),
        ("the pill is hard to swallow", None, False),
        ("it says so on the pill bottle", None, False),
        ("Zoloft, day 3: the pill made me sick", None, False),
        ("on the pill a week and my period is late", "lisinopril", False),
        ("the pill made me moody", "drospirenone/ethinylestradiol", False),
    ],
)
def test_the_pill(finder, text, subject, is_contraceptive):
    assert ("oral contraceptive" in names(finder, text, subject)) == is_contraceptive


@pytest.mark.parametrize(
    ("generic", "classes"),
    [
        ("sertraline", ("ssri", "antidepressant")),
        ("ssri", ("antidepressant",)),
        ("tirzepatide", ("glp-1 agonist",)),
        ("hydrocodone/acetaminophen", ("opioid",)),
        ("atorvastatin/unknown", ("statin",)),
        ("levonorgestrel", ("intrauterine device", "contraceptive")),
        ("levonorgestrel/ethinylestradiol", ("oral contraceptive", "contraceptive")),
        ("nystatin", ("antifungal",)),
        ("aripiprazole", ("antipsychotic",)),
        ("unknown", ()),
    ],
)
def test_classes_of(finder, generic, classes):
    assert finder.classes_of(generic) == classes


def test_members(finder):
    assert {"ssri", "sertraline", "olanzapine/fluoxetine"} < finder.members("antidepressant")
    assert finder.members("sertraline") == frozenset()
    assert (finder.is_class("ssri"), finder.is_class("sertraline")) == (True, False)


def test_watching_a_class_watches_its_members_but_not_the_reverse():
    by_class = DrugFinder(Watchlist((WatchedDrug("SSRIs"),)))
    assert list(map(by_class.watches, ["ssri", "sertraline", "antidepressant"])) == [True, True, False]
    assert not DrugFinder(Watchlist((WatchedDrug("sertraline"),))).watches("ssri")


def test_a_class_is_searched_for_by_its_members_too(finder):
    assert {"ssri", "ssris", "zoloft", "citalopram"} < set(finder.terms("ssri"))
    assert "the pill" not in finder.terms("birth control")


def test_a_dictionary_in_the_first_layout_keeps_its_names_and_gains_the_rest(tmp_path):
    early = {"names": {"sertraline": ["sertraline", None, 0], "ourbrand": ["sertraline", "ourbrand", 0]}}
    early |= {"anchors": {}, "familiar": [], "common_words": [], "lookalikes": [], "rivals": []}
    (tmp_path / "drugs").mkdir()
    (tmp_path / "drugs" / FILE_NAME).write_bytes(gzip.compress(json.dumps(early).encode()))
    finder = DrugFinder(models=tmp_path)
    assert finder.resolve("Ourbrand Oral") == "sertraline"
    assert names(finder, "Ourbrand and a beta blocker") == ["sertraline", "beta blocker"]
    assert finder.classes_of("sertraline") == ("ssri", "antidepressant")


def test_a_mistake_in_the_classes_is_named(tmp_path):
    with pytest.raises(UserError, match=r"\[ssri\]: sertaline"):
        class_members({"ssri": ListedClass(members=("sertaline",))}, {"sertraline"}, strict=True)
    path = tmp_path / "classes.toml"
    path.write_text('[ssri]\nmember = "sertraline"')
    with pytest.raises(UserError, match="not a list of classes"):
        read_classes(path)


def test_the_bundled_dictionary_holds_the_current_lists():
    dictionary, classes = load_dictionary(BUNDLED / "drugs"), read_classes(LISTS / "classes.toml")
    generics = {name.generic for name in dictionary.names.values()} - {""}
    assert dictionary.classes == class_members(classes, generics, strict=True)
    assert set(dictionary.forms) == set(read_words(LISTS / "forms.txt"))
    listed = read_names(LISTS / "products.txt") | class_names(classes)
    assert [key for key, name in listed.items() if dictionary.names[key].generic != name.generic] == []
