import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sidestream.models import Document, DrugMention, Post
from sidestream.models.networks.graph import POSITIONS
from sidestream.models.networks.pieces import WORD
from sidestream.models.spans.windows import ANY_DRUG, HEADING, OTHER, PRODUCT, Windower
from sidestream.models.spans.words import Splitter

TEXTS = st.lists(
    st.sampled_from(["sick", " ", ". ", "\n", ",", "2.5", "xqzvwkjxqzv", "🤢", "İ", "&#039;"])
    | st.text(max_size=5),
    max_size=300,
).map("".join)


def document(text, drugs=(), product=None, condition=None):
    return Document(
        post=Post(id="1", text=text, condition=condition), drugs=list(drugs), assumed_drug=product
    )


def cut(pieces, *documents, room=80):
    words = Splitter(pieces)(documents)
    return words, Windower(pieces, ["sertraline"], room)(documents, words)


@given(st.lists(TEXTS, min_size=1, max_size=2))
def test_every_word_is_in_exactly_one_window(pieces, texts):
    texts = [text.replace("\ue000", "").replace("\ue001", "") for text in texts]
    words, windows = cut(
        pieces, *(document(text, product="x", condition="pain " * 50) for text in texts), room=232
    )
    seen = [
        texts[post][start:end] for post, start, end in zip(words.posts, words.starts, words.ends, strict=True)
    ]
    expected = [match[0] for text in texts for match in WORD.finditer(text) if pieces.of_word(match[0])]
    assert [word for word in seen if not word.isspace()] == expected
    assert sum(windows.sizes) == len(seen)
    assert all(2 < len(rows) <= POSITIONS for rows in windows.rows)
    if seen:
        assert (np.concatenate(windows.rows)[windows.places, 0] == words.ids[words.firsts[:-1]]).all()


def test_long_text_is_cut_at_sentences_and_not_inside_a_dose(pieces):
    text = "I have been taking 2.5 mg every morning with my breakfast. " * 30
    words, windows = cut(pieces, document(text))
    assert len(windows.rows) > 3
    assert {text[words.starts[first] :][:6] for first in np.cumsum([0, *windows.sizes[:-1]])} == {"I have"}


def test_a_drug_is_one_piece_whatever_it_is_called(pieces):
    known, other = cut(
        pieces,
        document("on Zoloft", [DrugMention("sertraline", "Zoloft", 3, 9)]),
        document("on valproic acid", [DrugMention("valproic acid", "valproic acid", 3, 16)]),
    )[1].rows
    assert known[:, 0].tolist() == other[:, 0].tolist()
    assert (known[:, 1].tolist(), other[:, 1].tolist()) == ([0, 0, ANY_DRUG + 1, 0], [0, 0, ANY_DRUG, 0])


def test_the_heading_holds_the_product_and_its_name_in_the_text_is_marked_alike(pieces):
    drugs = [DrugMention("sertraline", "Zoloft", 0, 6), DrugMention("paroxetine", "Paxil", 6, 11)]
    (rows,) = cut(pieces, document("ZoloftPaxil", drugs, "sertraline", "pain"))[1].rows
    assert rows[:, 2].tolist() == [0, PRODUCT, HEADING, HEADING, HEADING, PRODUCT, OTHER, 0]


def test_entities_and_odd_apostrophes_read_like_plain_ones(pieces):
    spellings = ["can't & so", "can&#039;t &amp; so", "can´t &amp;amp; so", "can`t&nbsp;& so"]
    assert len({rows.tobytes() for rows in cut(pieces, *map(document, spellings))[1].rows}) == 1


def test_stretched_and_accented_words_read_like_plain_ones(pieces):
    assert [pieces.plain(word) for word in ("sooooo", "SLEEEEP", "naüsea", "1000")] == [
        "so",
        "sleep",
        "nausea",
        "1000",
    ]
