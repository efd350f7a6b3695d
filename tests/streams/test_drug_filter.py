from pathlib import Path

import pytest

from sidestream.models import Post
from sidestream.streams.drug_filter import DrugFilter


def read(text, drug):
    return DrugFilter(Path("watchlist.toml")).read(Post(id="1", text=text, drug=drug))


@pytest.mark.parametrize(
    ("field", "assumed"),
    [
        ("Mirena Utrn", "levonorgestrel"),
        ("Ozem\u200bpic\x00\r\n", "semaglutide"),
        ("New\x1b[2J\r\nDrug\x85\u2028\u202e X", "new [2j drug x"),
        ("\x00\t\u200e", None),
    ],
)
def test_the_drug_field_is_one_printable_line(field, assumed):
    assert read("so dizzy", field).assumed_drug == assumed


def test_the_pill_in_a_review_does_not_pass_a_watch_on_contraceptives():
    Path("watchlist.toml").write_text('[[drug]]\nname = "birth control"\n')
    drugs = DrugFilter(Path("watchlist.toml"))
    assert not drugs.passes(read("the pill made me cough", "Lisinopril Oral"))
    assert drugs.passes(read("the pill made me cough", None))
    assert drugs.passes(read("it made me cough", "Yaz (28) Oral"))
