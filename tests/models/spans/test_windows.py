from hypothesis import given
from hypothesis import strategies as st

from sidestream.models import DrugMention
from sidestream.models.networks.graph import POSITIONS
from sidestream.models.networks.pieces import WORD
from sidestream.models.spans.windows import ANY_DRUG, Windower

TEXTS = st.lists(
    st.sampled_from(["sick", " ", ". ", "\n", ",", "2.5", "xqzvwkjxqzv", "🤢", "İ"]) | st.text(), max_size=300
)


def words(text, window):
    return [text[start:end] for start, end in zip(window.starts, window.ends, strict=True)]


@given(TEXTS.map("".join))
def test_every_word_is_in_exactly_one_window(pieces, text):
    windows = Windower(pieces, [])(text, [])
    seen = [word for window in windows for word in words(text, window) if word != "\n"]
    assert seen == [match[0] for match in WORD.finditer(text) if pieces.of_word(match[0])]
    assert all(2 < len(window.ids) <= POSITIONS for window in windows)


def test_long_text_is_cut_at_sentences_and_not_inside_a_dose(pieces):
    text = "I have been taking 2.5 mg every morning with my breakfast. " * 30
    windows = Windower(pieces, [])(text, [])
    assert len(windows) > 3
    assert {words(text, window)[0] for window in windows} == {"I"}


def test_a_drug_is_one_piece_whatever_it_is_called(pieces):
    windower = Windower(pieces, ["sertraline"])
    (known,) = windower("on Zoloft", [DrugMention("sertraline", "Zoloft", 3, 9)])
    (other,) = windower("on valproic acid", [DrugMention("valproic acid", "valproic acid", 3, 16)])
    assert known.ids == other.ids
    assert (known.drugs, other.drugs) == ([0, 0, ANY_DRUG + 1, 0], [0, 0, ANY_DRUG, 0])


def test_stretched_and_accented_words_read_like_plain_ones(pieces):
    assert [pieces.plain(word) for word in ("sooooo", "SLEEEEP", "naüsea", "1000")] == [
        "so",
        "sleep",
        "nausea",
        "1000",
    ]
