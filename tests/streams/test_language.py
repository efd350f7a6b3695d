import pytest

from sidestream.streams.language import language_of, reads_foreign
from sidestream.streams.reposts import is_repost
from tests.fakes import post

SPANISH = "llevo dos semanas con sertralina y tengo mucho sueño"


@pytest.mark.parametrize(
    ("language", "text"),
    {
        "es": SPANISH,
        "fr": "depuis que je prends du Zoloft, j'ai mal à la tête",
        "de": "seit ich Ozempic nehme, ist mir immer übel",
        "ja": "Zoloftを飲んでから頭が痛い",
        "ru": "после Zoloft болит голова",
    }.items(),
)
def test_other_languages_are_named(language, text):
    assert language_of(post(text=text)) == language


@pytest.mark.parametrize(
    "text",
    [
        "zoloft",
        "ngl sema no bueno fr fr",
        "🙂 Zoloft headache, dizzy, weird",
        "fine results...does cause drowsiness",
        "xanax = zzz 😴",
        "Zoloft (ノಠ益ಠ)ノ",
        "prozac da bomb yo",
        "déjà vu on Paxil",
        "ugh i hate metformin im sick",
        "xarelto....afib related stroke med",
    ],
)
def test_short_or_slangy_english_stays(text):
    assert not reads_foreign(post(text=text))


def test_english_is_believed_unless_it_is_only_an_apps_default():
    assert reads_foreign(post(text=SPANISH, lang="en", source="bluesky"))
    assert not reads_foreign(post(text=SPANISH, lang="en", source=None))


@pytest.mark.parametrize("text", ["RT @ada: dizzy", "rt@ada dizzy", "“@ada: dizzy” @bo", "> so dizzy"])
def test_reposts(text):
    assert is_repost(text)


@pytest.mark.parametrize(
    "text", ['"Zoloft made me dizzy"', ">10 days dizzy", "art @ada", "“@ada: hi” I am dizzy"]
)
def test_own_words(text):
    assert not is_repost(text)
