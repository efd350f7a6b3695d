import pytest

from sidestream.models.drugs import DrugFinder


@pytest.fixture(scope="module")
def finder():
    return DrugFinder()


@pytest.mark.parametrize(
    ("product", "generic"),
    [
        ("Mirena Utrn", "levonorgestrel"),
        ("Mirena IUD", "levonorgestrel"),
        ("enbrel subq", "etanercept"),
        ("Bactrim DS Oral", "sulfamethoxazole/trimethoprim"),
        ("Chantix Continuing Month Pak Oral", "varenicline"),
        ("Daytrana-transdermal", "methylphenidate"),
        ("Lamictal-Tablet--Extended-Release-24-hr", "lamotrigine"),
        ("Necon 1/35 (28) Oral", "norethindrone/ethinylestradiol"),
        ("FLAGYL I.V. IN PLASTIC CONTAINER", "metronidazole"),
        ("Children's Tylenol, dye-free", "acetaminophen"),
        ("Benadryl Allergy", "diphenhydramine"),
        ("losartan potassium 50 mg", "losartan"),
        ("Ozempic (my second try)", "semaglutide"),
        ("Newbrand (sertraline)", "sertraline"),
        ("Diovan HCT Oral", "valsartan/hydrochlorothiazide"),
        ("Mucinex DM", "dextromethorphan/guaifenesin"),
        ("Tylenol w/ codeine no. 3", "acetaminophen/codeine"),
        ("Tylenol Extra Strength PM", "acetaminophen/diphenhydramine"),
        ("Caltrate 600 + D", "calcium/vitamin d"),
        ("triamterene-hydrochlorothiazid Oral", "triamterene/hydrochlorothiazide"),
        ("clonidine-chlorthalidone tablet", "chlorthalidone/clonidine"),
        ("Depo-Estradiol IM", "estradiol"),
        ("Dexilant", "dexlansoprazole"),
        ("SSRIs", "ssri"),
    ],
)
def test_a_product_resolves(finder, product, generic):
    assert finder.resolve(product) == generic


@pytest.mark.parametrize(
    "product",
    [
        "Tylenol Cold",
        "Tylenol Allergy",
        "Mucinex Fast-Max",
        "Advil Sinus",
        "Aspirin-Free Excedrin",
        "Librax (with methscopolamine)",
        "Zoloft and Xanax",
        "sertraline, alprazolam",
        "Zoloft-Xanax",
        "oral tablet",
        "hydrochlorothiazid",
    ],
)
def test_a_name_that_may_hold_other_ingredients_does_not(finder, product):
    assert finder.resolve(product) is None


def test_a_less_known_brand_that_is_also_a_word_needs_context(finder):
    assert [drug.name for drug in finder.find("Heather had the ParaGard removed")] == ["copper iud"]
    assert [drug.name for drug in finder.find("I was prescribed Heather")] == ["norethindrone"]
