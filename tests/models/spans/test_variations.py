import random

from sidestream.models.corpora.invented import parse_invented
from sidestream.models.spans.training.variations import Variations

LINES = [
    "{Zoloft} makes me [dizzy|R]",
    "{Paxil} never made me [sleepy|N]",
    "{Advil} for my [headache|I]",
    "{Wegovy} got me [down 20 lbs|B]",
    "picked up my {Zoloft}",
]


def test_a_mention_swaps_only_with_those_that_fit_its_place():
    posts = [parse_invented(str(number), line) for number, line in enumerate(LINES)]
    drawn = Variations(posts, ["headache", "ascites"], random.Random(0)).draw(300)
    assert any("\n" in text for text in drawn)
    assert {line for text in drawn for line in text.split("\n")} == {
        "Zoloft makes me dizzy",
        "Zoloft makes me sleepy",
        "Paxil never made me sleepy",
        "Paxil never made me dizzy",
        "Advil for my headache",
        "Advil for my ascites",
        "Wegovy got me down 20 lbs",
    }
