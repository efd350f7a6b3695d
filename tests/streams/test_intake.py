from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidestream.streams.drug_filter import DrugFilter
from sidestream.streams.events import BadRecord, Deletion
from sidestream.streams.identity import Keys
from sidestream.streams.intake import Intake
from sidestream.streams.messages import DeadLetter, Removal
from sidestream.streams.screening import repair_text
from tests.fakes import edit, post

KEYS = Keys(b"secret")


@pytest.fixture
def intake():
    return Intake(DrugFilter(Path("watchlist.toml")), KEYS)


@pytest.mark.parametrize(
    ("event", "outcome"),
    [
        (post(text="a lovely day"), "filtered"),
        (post(repost=True), "skipped"),
        (post(text="RT @someone: Zoloft gave me a headache"), "skipped"),
        (post(lang="fr-CA", source="x"), "skipped"),
        (post(text="Zoloft вызывает у меня головную боль"), "skipped"),
    ],
)
def test_what_ends_at_intake(intake, event, outcome):
    assert intake(event) == outcome


@pytest.mark.parametrize("lang", [None, "", "en", "EN_gb", "und", "English"])
def test_english_and_undecided_posts_pass(intake, lang):
    assert intake(post(lang=lang)).drugs[0].name == "sertraline"


@pytest.mark.parametrize("source", ["bluesky", "mastodon"])
def test_where_the_language_is_an_apps_setting_the_text_decides(intake, source):
    assert intake(post(text="Zoloft headache again today", lang="de", source=source)).drugs
    assert intake(post(text="von Zoloft bekomme ich Kopfschmerzen", lang="de", source=source)) == "skipped"


@given(st.text(st.characters() | st.sampled_from("\0\ud800\udfff")))
def test_repair_keeps_offsets(text):
    repaired = repair_text(text)
    assert len(repaired) == len(text) and b"\0" not in repaired.encode()


def test_offsets_count_code_points_in_the_repaired_text(intake):
    document = intake(post(text="\0😵\ud83d Zoloft", author="\ud83d"))
    (drug,) = document.drugs
    assert document.post.text[drug.start : drug.end] == "Zoloft" and drug.start == 4


@pytest.mark.parametrize(
    "event",
    [
        post(author="ada.lovelace", thread="ada.lovelace/7"),
        post(author="ada.lovelace", text="x" * 50_001),
        Deletion(source="bluesky", author="ada.lovelace"),
        BadRecord(origin="a.jsonl", reason="cut short", raw='{"author": "ada.lovelace", "te'),
    ],
)
def test_no_authors_name_gets_past_intake(intake, event):
    assert b"lovelace" not in msgspec.json.encode(intake(event))


def test_the_limit_on_length_is_exact(intake):
    assert intake(post(text="x" * 50_000)) == "filtered"
    letter = intake(post(text="x" * 50_001))
    assert isinstance(letter, DeadLetter) and "50,000" in letter.reason


def test_identity(intake):
    assert intake(post(text="Zoloft 1")).key == intake(post(text="Zoloft 2")).key
    assert intake(post()).key != intake(post(source="mastodon")).key
    assert intake(post(text="Zoloft 1", source=None)).key != intake(post(text="Zoloft 2", source=None)).key
    assert intake(post()).key != Keys(b"other").post(post())


def test_an_edit_without_a_drug_retracts(intake):
    event = edit(1, "never mind")
    assert intake(event) == Removal(key=intake(post()).key, reason="edited", revised_at=event.revised_at)


@pytest.mark.parametrize(("written", "name"), [("Zoloft", "sertraline"), (" Trial-X9 ", "trial-x9")])
def test_the_drug_field(intake, written, name):
    assert intake(post(text="so dizzy", drug=written)).assumed_drug == name


def test_names_lose_their_control_characters_and_entities(intake):
    document = intake(
        post(text="so dizzy", drug="Trial\0X9\r\n\x1b\u202e", condition="Crohn&#039;s\n" + "x" * 999)
    )
    assert (document.post.drug, document.assumed_drug) == ("Trial X9", "trial x9")
    assert document.post.condition.startswith("Crohn's x") and len(document.post.condition) <= 200


def test_the_watchlist_is_followed_and_a_broken_one_ignored(caplog):
    path, now = Path("watchlist.toml"), [0]
    intake = Intake(DrugFilter(path, clock=lambda: now[0]), KEYS)
    assert intake(post()) != "filtered"
    for content in ('[[drug]]\nname = "ibuprofen"', "[drugs"):
        path.write_text(content)
        now[0] += 2
        assert intake(post()) == "filtered"
        assert len(intake(post(text="Zoloft and ibuprofen")).drugs) == 2
    assert "keeping the previous watchlist" in caplog.text
