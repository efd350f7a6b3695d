import gzip
import re

import pytest

from sidestream.config import UserError
from sidestream.models.corpora.labelled import LabelledPost
from sidestream.models.labelling import wordless
from sidestream.models.labelling.notation import CONTRASTS, label, read_notation, read_written
from sidestream.models.records import CRITERIA, ROLES, STATUSES, TAGS
from sidestream.models.spans.outputs import DETAILS


def test_the_guides_example_reads_as_it_says():
    guide = (wordless.LABELS.parent / "guide.md").read_text(encoding="utf-8")
    text, line = re.search(r"for=Depression\n(.*)\n\n17 \| (.*)", guide).groups()
    post = label(LabelledPost(id=17, text=text), line)
    assert [(text[gold.start : gold.end], gold.concept, gold.drugs) for gold in post.reported] == [
        ("the runs", "Diarrhoea", ["*"]),
        ("seizure", "Convulsion", ["*"]),
        ("sleepy", "Somnolence", ["Prozac"]),
    ]
    assert post.shows("hospitalisation") and not post.shows("emergency")


def test_repeated_words_are_taken_in_order_or_by_their_context():
    post = label(LabelledPost(id=1, text="pain, painful pain and my pain"), "I pain | I pain | R my [pain]")
    assert [gold.start for gold in post.reactions] == [0, 14, 26]


@pytest.mark.parametrize(
    ("labels", "message"), [("R rash", "'rash' is not in the post"), ("Z itch", "not a code")]
)
def test_a_bad_row_is_named(tmp_path, labels, message):
    (tmp_path / "ours.tsv").write_text(f"drug\tcondition\ttext\tlabels\n\t\tan itch\t{labels}\n")
    with pytest.raises(UserError, match=f"row 2: .*{message}"):
        read_notation(tmp_path / "ours.tsv")


def test_the_written_examples_show_every_criterion_situation_and_detail():
    assert {sign.kind for post in read_written() for sign in post.signs} >= {*CRITERIA, *TAGS, *DETAILS}


def test_every_contrast_reads_and_both_answers_are_common():
    reporting = [bool(post.reported) for post in read_written(CONTRASTS)]
    assert 0.3 < sum(reporting) / len(reporting) < 0.7


def test_the_labels_of_real_posts_hold_none_of_their_words():
    allowed = {*STATUSES, *ROLES, *CRITERIA, *TAGS, *DETAILS, "possibly_serious", "null"}
    allowed |= {"digest", "passage", "drugs", "mentions", "signs"}
    for path in wordless.LABELS.iterdir():
        stored = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        bare = re.sub(r"\b[0-9a-f]{16}\b|\bC\d{7}\b|\d", " ", stored.decode())
        assert set(re.findall(r"\w+", bare)) <= allowed, path.name
