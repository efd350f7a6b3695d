import pytest

from sidestream.config import Settings
from sidestream.models import Post
from sidestream.streams import Annotator


def blamed(annotation):
    return {r.concept: (r.drugs, r.attribution) for r in annotation.reactions if r.status == "reported"}


def test_each_reaction_is_blamed_on_its_own_drug(annotator):
    found = annotator.annotate("Paxil made me gain weight, and now Wellbutrin gives me headaches")
    assert blamed(found) == {
        "Weight increased": (["paroxetine"], "named"),
        "Headache": (["bupropion"], "named"),
    }


def test_the_drug_field_is_only_an_assumption(annotator):
    review = Post(id="1", text="This stuff gave me awful nausea", drug="Ozempic")
    assert blamed(annotator.annotate(review)) == {"Nausea": (["semaglutide"], "assumed")}
    review.text = "Metformin gave me awful nausea"
    assert blamed(annotator.annotate(review)) == {"Nausea": (["metformin"], "named")}


@pytest.mark.parametrize(
    "text", ["", " \n ", "***", "🤢" * 500, "a" * 50_000, "no " * 16_000, "Zoloft Paxil rash, " * 2000]
)
def test_odd_texts_are_read_without_failing(annotator, text):
    found = annotator.annotate(text)
    assert "failed" not in str(found.skipped)
    assert all(text[r.start : r.end] == r.text for r in found.reactions)


@pytest.mark.parametrize("profile", ["fast", "accurate"])
def test_each_profile_has_its_own_version(annotator, profile):
    text = "Zoloft gave me a rash"
    found = Annotator(Settings(profile=profile, device="cpu")).annotate(text)
    assert blamed(found) == {"Rash": (["sertraline"], "named")}
    assert found.versions["spans"] != annotator.annotate(text).versions["spans"]


@pytest.mark.parametrize("space", ["\N{NO-BREAK SPACE}", "\t", "  ", " \N{THIN SPACE} "])
def test_spacing_changes_nothing_but_the_offsets(annotator, space):
    def read(text):
        found = annotator.annotate(text)
        assert all(text[r.start : r.end] == r.text for r in found.reactions)
        reactions = [(r.text.split(), r.status, r.score, r.concept, r.drugs) for r in found.reactions]
        return reactions, found.tags

    text = "Paxil did not give me a rash, but I have no appetite since I went cold turkey off Xanax"
    assert len(read(text)[0]) >= 2
    assert read(f"{space}{text.replace(' ', space)}\r\n") == read(text)
