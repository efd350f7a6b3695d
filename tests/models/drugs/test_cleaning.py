import pytest

from sidestream.config import UserError
from sidestream.models.bundle import BUNDLED
from sidestream.models.drugs import DrugFinder
from sidestream.models.drugs.cleaning import Cleaner
from sidestream.models.drugs.dictionary import Name, Needs, load_dictionary
from sidestream.models.drugs.sources import LISTS, Entry, read_names


@pytest.fixture
def cleaner(tmp_path):
    (tmp_path / "names.txt").write_text("# comment\nalbuterol: Ventolin, salbutamol, Puff??\n")
    return Cleaner(read_names(tmp_path / "names.txt"), {"thyroid"}, ["mab"], {"today": 1e-3, "honey": 1e-5})


def entry(title, *synonyms, has_guide=True):
    return Entry(title, list(synonyms), has_guide, in_drugbank=True, in_wikipedia=False)


@pytest.mark.parametrize(
    ("source", "generic"),
    [
        (entry("salbutamol inhalers"), "albuterol"),
        (entry("pirbuterol acetate"), "pirbuterol"),
        (entry("calcium acetate"), "calcium acetate"),
        (entry("doxepin (insomnia)"), "doxepin"),
        (entry("erenumab-aooe"), "erenumab"),
        (entry("salbutamol and ipratropium"), "albuterol/ipratropium"),
        (entry("thyroid"), None),
        (entry("honey", has_guide=False), None),
        (entry("pacific halibut", has_guide=False), None),
        (entry("zalutumumab", has_guide=False), "zalutumumab"),
    ],
)
def test_generic_names(cleaner, source, generic):
    assert cleaner.generic_of(source) == generic


def test_the_list_wins_and_words_are_not_synonyms(cleaner):
    names = cleaner.clean([entry("romidepsin", "istodax", "today", "ventolin")])
    assert names["istodax"] == Name("romidepsin", "istodax")
    assert names["ventolin"] == Name("albuterol", "ventolin")
    assert names["puff"].needs == Needs.PHRASE
    assert "today" not in names


@pytest.mark.parametrize("text", ["one: Brand\ntwo: brand", "one: Brand\nno colon"])
def test_a_bad_line_is_named(tmp_path, text):
    (tmp_path / "names.txt").write_text(text)
    with pytest.raises(UserError, match="line 2"):
        read_names(tmp_path / "names.txt")


def test_the_bundled_dictionary_holds_the_current_list():
    assert read_names(LISTS / "names.txt").items() <= load_dictionary(BUNDLED / "drugs").names.items()


def test_every_generic_names_itself():
    finder = DrugFinder()
    generics = {name.generic for name in load_dictionary(BUNDLED / "drugs").names.values()} - {""}
    assert [generic for generic in generics if finder.resolve(generic) != generic] == []
