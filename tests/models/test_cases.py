"""The bundled models on invented, model-labelled posts that they were not trained on."""

import re
from pathlib import Path

from sidestream.models import Post
from sidestream.models.corpora.labelled import tab_rows

CASES = tab_rows(Path(__file__).with_name("cases.tsv"))[1:]
READINGS = tab_rows(Path(__file__).with_name("case-reading.tsv"))[1:]


def is_right(annotation, expected):
    """`drug:Concept|Other` pairs, separated by `;`. A `?` marks an optional pair, and `-` means none."""
    found = {
        (drug, reaction.concept)
        for reaction in annotation.reactions
        if reaction.status == "reported"
        for drug in reaction.drugs
    }
    explained = set()
    for wanted in [] if expected == "-" else expected.split(";"):
        drug, concepts = wanted.lstrip("?").split(":")
        matches = {pair for pair in found if re.search(drug, pair[0]) and pair[1] in concepts.split("|")}
        if not matches and not wanted.startswith("?"):
            return False
        explained |= matches
    return explained == found


def test_at_least_36_of_the_39_cases_are_right(annotator):
    wrong = [text for _, text, expected in CASES if not is_right(annotator.annotate(text), expected)]
    assert len(CASES) == 39
    assert len(wrong) <= 3, wrong


def test_a_post_reads_the_same_alone_and_in_any_batch(annotator):
    texts = [text for _, text, _ in CASES]
    alone = [annotator.annotate(text).reactions for text in texts]
    together = [annotation.reactions for annotation in annotator.annotate_all([*texts, *reversed(texts)])]
    assert together == [*alone, *reversed(alone)]


def test_a_report_at_the_end_of_a_long_post_is_found(annotator):
    text = "We drove up the coast and had lunch by the harbour. " * 900 + "Lexapro gave me terrible nausea."
    (reaction,) = [r for r in annotator.annotate(text).reactions if r.status == "reported"]
    assert (reaction.concept, reaction.drugs) == ("Nausea", ["escitalopram"])
    assert text[reaction.start : reaction.end] == reaction.text


def test_offsets_count_code_points(annotator):
    text = "😩😩 İİ ß café… Zoloft gave me a headache"
    (reaction,) = annotator.annotate(text).reactions
    assert text[reaction.start : reaction.end] == reaction.text == "headache"


def test_a_negated_list_is_split_into_its_items(annotator):
    found = annotator.annotate("Two weeks on Mounjaro and no nausea, vomiting or constipation").reactions
    assert [(r.text, r.status, r.cue) for r in found] == [
        ("nausea", "negated", "no"),
        ("vomiting", "negated", "no"),
        ("constipation", "negated", "no"),
    ]


def holds(annotation, flag):
    found = {*annotation.seriousness, *annotation.tags, *(["serious"] if annotation.seriousness else [])}
    return flag.removeprefix("not_") not in found if flag.startswith("not_") else flag in found


def test_most_kinds_of_case_are_read_rightly(annotator):
    wrong = []
    for _, drug, text, expected, flags in READINGS:
        found = annotator.annotate(Post(id="1", text=text.replace("\\n", "\n"), drug=drug.strip("-") or None))
        if not (is_right(found, expected) and all(holds(found, flag) for flag in flags.split(",") if flag)):
            wrong.append(text)
    assert len(READINGS) == 34
    assert len(wrong) <= 4, wrong
