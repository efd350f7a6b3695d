"""A case outlives its post, until somebody erases it on purpose."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from sidestream.config import UserError
from sidestream.services import Patient
from sidestream.services.review import audit
from sidestream.services.store.retention import expire
from sidestream.streams.events import Deletion
from tests.fakes import ingest

WORDS = "Zoloft gave me a seizure in Zanzibar"


def test_it_outlives_deletion_and_expiry_and_says_so(desk):
    deleted, expired = desk.case(WORDS, "1"), desk.case(WORDS, "2")
    ingest(desk.store, Deletion(source="bluesky", id="1"))
    expire(desk.store, datetime.now(UTC) + timedelta(400))
    kept = [desk.get(case.id).sources[0] for case in (deleted, expired)]
    assert [(source.text, source.fate) for source in kept] == [(WORDS, "deleted"), (WORDS, "expired")]
    assert desk.open("1", reviewer="lee").id == deleted.id
    desk.export("out.html", "cioms", draft=True, reviewer="kim")
    assert "deleted from its platform" in Path("out.html").read_text()


def test_a_withheld_posts_case_has_no_words(lite):
    case = lite.case(WORDS, withheld=True)
    assert (case.sources[0].fate, case.reactions[0].concept) == ("withheld", "Convulsion")
    assert "Zanzibar" not in repr(case) and "seizure" not in repr(case)


@pytest.mark.parametrize("whom", [("--author", "ada"), ("--post", "1")])
def test_forget_names_the_cases_and_erases_them_when_told_to(desk, cli, whom):
    db = ("--db", desk.store.settings.db)
    case = desk.case(WORDS, source="forum")
    case = desk.edit(case, patient=Patient(history="Born in Zanzibar"), note="Zanzibar", reviewer="kim")
    other = desk.case("Zoloft gave me nausea", "2", author="bo")
    ingest(desk.store, Deletion(source="forum", id="1"))

    named = cli("forget", *whom, "--yes", *db)
    assert (named.code, case.id in named.out + named.err, other.id in named.out + named.err) == (
        0,
        True,
        False,
    )
    assert cli("forget", *whom, "--yes", "--cases", *db).code == 2
    assert desk.get(case.id).sources[0].text == WORDS

    assert cli("forget", *whom, "--yes", "--cases", "--reason", "Request 17", *db).code == 0
    erased = desk.get(case.id)
    assert (erased.state, desk.get(other.id)) == ("erased", other)
    assert "Zanzibar" not in repr([erased, desk.history(erased)])
    with desk.store.read() as connection:
        (entry,) = audit.read_trail(connection, action="erase_case")
    assert (entry.after, entry.note) == ({"case": case.id}, "Request 17")
    if desk.store.file:
        assert not any(b"Zanzibar" in file.read_bytes() for file in desk.store.file.parent.glob("*.db*"))
    with pytest.raises(UserError, match="erased"):
        desk.export("out.json", "json", [case.id], draft=True, reviewer="kim")


def test_a_restore_does_not_bring_an_erased_case_back(lite, cli):
    case = lite.case(WORDS)
    assert cli("backup", "old").code == 0
    assert cli("forget", "--post", "1", "--yes", "--cases", "--reason", "asked").code == 0
    assert cli("backup", "new").code == 0
    assert cli("restore", "old", "--erasures-from", "new", "--db", "sqlite:///again.db").code == 0
    (listed,) = cli("cases", "list", "--json", "--db", "sqlite:///again.db").records
    assert (listed["id"], listed["state"]) == (case.id, "erased")
    assert b"Zanzibar" not in Path("again.db").read_bytes()
