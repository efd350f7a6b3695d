import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidestream.config import UserError
from sidestream.config.settings import DEFAULTS
from sidestream.config.watchlist import WatchedDrug, Watchlist
from sidestream.models.drugs import DrugFinder
from sidestream.models.records import DrugMention


@pytest.fixture(scope="module")
def finder():
    return DrugFinder()


def found(finder, text):
    return [(drug.text, drug.name) for drug in finder.find(text)]


def watching(*drugs):
    return DrugFinder(Watchlist(drugs))


def test_a_mention_keeps_its_place_and_brand(finder):
    assert finder.find("Zoloft, or sertraline") == [
        DrugMention("sertraline", "Zoloft", 0, 6, "zoloft"),
        DrugMention("sertraline", "sertraline", 11, 21, None),
    ]


@pytest.mark.parametrize(
    ("text", "written", "generic"),
    [
        ("VYVANSE again", "VYVANSE", "lisdexamfetamine"),
        ("Mounjaro™ week 3", "Mounjaro", "tirzepatide"),
        ("sodium valproate", "sodium valproate", "valproic acid"),
        ("two paracetamol", "paracetamol", "acetaminophen"),
        ("my salbutamol", "salbutamol", "albuterol"),
        ("losartan potassium 50 mg", "losartan potassium", "losartan"),
        ("Suboxone", "Suboxone", "buprenorphine/naloxone"),
        ("naloxone/buprenorphine", "naloxone/buprenorphine", "buprenorphine/naloxone"),
        ("co-codamol", "co-codamol", "acetaminophen/codeine"),
        ("Tylenol #3", "Tylenol #3", "acetaminophen/codeine"),
        ("Tylenol 3 times a day", "Tylenol", "acetaminophen"),
        ("St. John’s wort", "St. John’s wort", "st john's wort"),
        ("Nexavar", "Nexavar", "sorafenib"),
        ("sertaline", "sertaline", "sertraline"),
        ("semiglutide", "semiglutide", "semaglutide"),
        ("seroquil", "seroquil", "quetiapine"),
        ("tirzepitide", "tirzepitide", "tirzepatide"),
        ("adderal", "adderal", "amphetamine/dextroamphetamine"),
        ("taking ozympic", "ozympic", "semaglutide"),
        ("#cymbaltawithdrawal", "cymbalta", "duloxetine"),
        ("#ThanksSeroquel", "Seroquel", "quetiapine"),
        ("#myozempicjourney", "ozempic", "semaglutide"),
        ("Lexapro's fault", "Lexapro", "escitalopram"),
        ("two ambiens", "ambiens", "zolpidem"),
        ("zoloft50mg", "zoloft", "sertraline"),
        ("50mgzoloft", "zoloft", "sertraline"),
        ("effexorxr", "effexor", "venlafaxine"),
        ("İİİ 😵 Zoloft", "Zoloft", "sertraline"),
        ("se\u0301maglutide", "se\u0301maglutide", "semaglutide"),
        ("𝐙𝐨𝐥𝐨𝐟𝐭", "𝐙𝐨𝐥𝐨𝐟𝐭", "sertraline"),
        ("吃了Zoloft以后", "Zoloft", "sertraline"),
        ("Oz3mpic week 2", "Oz3mpic", "semaglutide"),
        ("0zempic!", "0zempic", "semaglutide"),
        ("two x@nax", "x@nax", "alprazolam"),
        ("**oz*mpic**", "oz*mpic", "semaglutide"),
        ("Vyvans3 again", "Vyvans3", "lisdexamfetamine"),
        ("#W3g0vy", "W3g0vy", "semaglutide"),
        ("\u041ezempic", "\u041ezempic", "semaglutide"),
        ("Oze\u200bmpic", "Oze\u200bmpic", "semaglutide"),
        ("St John´s wort", "St John´s wort", "st john's wort"),
        ("St John`s wort", "St John`s wort", "st john's wort"),
        ("&quot;St John&amp;#039;s&nbsp;wort&quot;", "St John&amp;#039;s&nbsp;wort", "st john's wort"),
        ("s&eacute;maglutide&reg;", "s&eacute;maglutide", "semaglutide"),
        ("r/Ozempic", "Ozempic", "semaglutide"),
        ("hate it...prozac.come on", "prozac", "fluoxetine"),
        ("mum's Exelon patch", "Exelon", "rivastigmine"),
        ("sema gives me nausea", "sema", "semaglutide"),
        ("I was prescribed iron", "iron", "iron"),
        ("been on lithium for years", "lithium", "lithium"),
        ("lithium wrecked both kidneys", "lithium", "lithium"),
        ("so constipated from the iron", "iron", "iron"),
        ("woke up angry after sevoflurane", "sevoflurane", "sevoflurane"),
    ],
)
def test_finds(finder, text, written, generic):
    assert found(finder, text) == [(written, generic)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "today I ate rice, honey and grapefruit with water",
        "the ambient lyrical concert was a concerto",
        "Exelon shares fell",
        "Meridia's beacon",
        "a more effient way",
        "Allegra came to tea",
        "Yasmin has a headache",
        "time for plan b",
        "the lithium battery gave me a headache",
        "insulin resistance and my pills",
        "I iron shirts, doctor",
        "a parcel from Yasmin",
        "https://example.org/zoloft www.xanax.example buy-viagra.com/now",
        "@z0loft t.co/0z3mpic h3llo w0rld 1r0n",
        "@zoloft @my_xanax_life u/ozempic prozac@example.org",
    ],
)
def test_ignores(finder, text):
    assert finder.find(text) == []


@pytest.mark.parametrize(
    "text",
    ["olanzapine, fluoxetine", "olanzapine and fluoxetine", "olanzapine & fluoxetine", "Zyprexa/Prozac"],
)
def test_a_list_is_not_a_combination(finder, text):
    assert [drug.name for drug in finder.find(text)] == ["olanzapine", "fluoxetine"]


def test_a_drug_named_plainly_vouches_for_its_slang(finder):
    assert len(finder.find("Mounjaro. " + "la " * 40 + "I love MJ")) == 2


@given(st.text(), st.text())
def test_offsets_hold_in_any_text(finder, before, after):
    text = f"{before} . Zoloft . {after}"
    mentions = finder.find(text)
    assert (len(before) + 3, "Zoloft") in [(drug.start, drug.text) for drug in mentions]
    assert all(text[drug.start : drug.end] == drug.text for drug in mentions)


PIECES = "Zoloft carbidopa levodopa losartan potassium Tylenol PM 3 beta blocker iron sertaline taking @ x"


@given(st.lists(st.tuples(st.sampled_from(PIECES.split()), st.sampled_from([" ", "-", " / ", ", ", ""]))))
def test_the_short_cut_for_plain_names_changes_nothing(finder, pieces):
    text = "".join(word + gap for word, gap in pieces)
    # A stray accent sends any text the long way.
    assert finder.find(text) == finder.find(f"{text} \u0301")


def test_a_long_post_is_read_to_its_end(finder):
    assert found(finder, "a." * 24_000 + " \ud800\0 Zoloft") == [("Zoloft", "sertraline")]


@pytest.mark.parametrize(
    ("name", "generic"),
    [
        (" WEGOVY ", "semaglutide"),
        ("Exelon", "rivastigmine"),
        ("Sertraline HCl 50 mg tablets", "sertraline"),
        ("Ozempic (semaglutide)", "semaglutide"),
        ("levodopa and carbidopa", "carbidopa/levodopa"),
        ("sertaline", None),
        ("insulin resistance", None),
        ("", None),
    ],
)
def test_resolve(finder, name, generic):
    assert finder.resolve(name) == generic


def test_suggest(finder):
    assert finder.suggest("semiglutide")[0] == "semaglutide"
    assert finder.suggest("qqqq") == []


def test_terms(finder):
    assert set(finder.terms("semaglutide")[:4]) == {"semaglutide", "ozempic", "wegovy", "rybelsus"}
    assert finder.terms("sertraline")[0] == "zoloft"
    assert "mj" not in finder.terms("tirzepatide")
    assert "nexavar" in finder.terms("sorafenib")


def test_a_watchlist_narrows_what_is_watched_but_not_what_is_found(finder):
    narrow = watching(WatchedDrug("Subutex"))
    assert narrow.watches("buprenorphine")
    assert narrow.watches("buprenorphine/naloxone")
    assert not narrow.watches("sertraline")
    assert finder.watches("sertraline")
    assert found(narrow, "Zoloft") == [("Zoloft", "sertraline")]
    assert narrow.version != finder.version


def test_aliases_and_custom_drugs_match_anywhere(finder):
    own = watching(WatchedDrug("semaglutide", ("sema", "the pen")), WatchedDrug("XY-123", custom=True))
    assert found(own, "Sema, the pen, xy123") == [
        ("Sema", "semaglutide"),
        ("the pen", "semaglutide"),
        ("xy123", "xy-123"),
    ]
    assert "sema" in own.terms("semaglutide")
    assert finder.find("Sema, the pen, xy123") == []


def test_exclusions():
    own = watching(WatchedDrug("semaglutide", ("sema",), ("sema show", "trucks")))
    assert found(own, "sick at the SEMA show from Ozempic") == [("Ozempic", "semaglutide")]
    assert own.find("#semashow") == []
    assert found(own, "trucks at SEMA, on semaglutide") == [("semaglutide", "semaglutide")]


def test_a_mistake_in_the_watchlist_is_refused():
    with pytest.raises(UserError, match="did you mean sertraline"):
        watching(WatchedDrug("sertaline"))
    with pytest.raises(UserError, match="alias of both"):
        watching(WatchedDrug("sertraline", ("blue",)), WatchedDrug("sildenafil", ("blue",)))


def test_a_damaged_dictionary_is_refused(tmp_path):
    (tmp_path / "drugs").mkdir()
    (tmp_path / "drugs" / "dictionary.json.gz").write_text("nonsense")
    with pytest.raises(UserError, match="train drugs"):
        DrugFinder(models=tmp_path)


def test_intended_effects_use_generic_names(finder):
    effects = tomllib.loads((DEFAULTS / "intended.toml").read_text())["effect"]
    assert [drug for effect in effects for drug in effect["drugs"] if finder.resolve(drug) != drug] == []
    assert not any("Hypoglycaemia" in effect["concepts"] for effect in effects)
