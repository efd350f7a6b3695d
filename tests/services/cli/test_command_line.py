import subprocess
import sys
from pathlib import Path

import pytest

from sidestream.services.store.database import key_path
from sidestream.streams.events import BadRecord
from tests.fakes import ingest, post


def test_help_starts_with_what_a_newcomer_needs(cli):
    result = cli("--help")
    listed = [
        line.split()[0] for line in result.out.split("Start here:\n")[1].splitlines() if line[2:3].strip()
    ]
    assert listed[:6] == ["demo", "annotate", "replay", "run", "serve", "alerts"]
    assert "Commands:" not in result.out  # each has a section


@pytest.mark.parametrize(
    "group", ["", "evaluate", "train", "db", "dead-letters", "users", "vocab", "watchlist"]
)
def test_help_cuts_no_description(cli, group):
    result = cli(*group.split(), "-h")
    assert (result.code, result.out.partition("\n")[2].count("...")) == (0, 0)


def test_a_group_alone_shows_its_commands(cli):
    result = cli("watchlist")
    assert (result.code, "Commands:" in result.out, result.err) == (0, True, "")


def test_version(cli):
    assert cli("--version").out.startswith("sidestream ")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("replya", "replya"), ("replay", "FILE"), ("export --format pdf", "pdf"), ("status --jsno", "--jsno")],
)
def test_a_mistake_is_one_line(cli, arguments, cause):
    result = cli(*arguments.split())
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_line(cli):
    cli("db", "upgrade")
    with Path("/dev/full").open("wb") as full:
        command = [sys.executable, "-m", "sidestream.services.cli", "status", "--json"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)


def test_a_terminal_that_lacks_a_character_still_gets_the_result(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    command = [sys.executable, "-m", "sidestream.services.cli", "annotate", "--text", "Zoloft 🤢"]
    assert b"1: Zoloft ?" in subprocess.run(command, capture_output=True, check=True).stdout


def test_a_misspelt_drug_is_pointed_out(cli):
    assert "did you mean 'zoloft'?" in cli("annotate", "--text", "so dizzy", "--drug", "zolofft").err
    assert cli("annotate", "--text", "so dizzy", "--drug", "Zoloft").err == ""


def test_status_warns_of_a_missing_key_and_export_never_overwrites_it(cli, store, db_url):
    ingest(store, post())
    key = key_path(store.settings)
    assert cli("export", "--output", key, "--db", db_url).code == 2
    assert cli("status", "--db", db_url).err == ""
    key.unlink()
    result = cli("status", "--db", db_url)
    assert (result.code, "SIDESTREAM_KEY_FILE" in result.err, key.exists()) == (0, True, False)


@pytest.mark.parametrize("arguments", ["--raw", "--raw list", "list --raw"])
def test_dead_letters_takes_its_options_anywhere(cli, store, db_url, arguments):
    ingest(store, BadRecord(origin="file", reason="not JSON", raw="{"))
    result = cli("dead-letters", "--json", "--db", db_url, *arguments.split())
    assert [letter["raw"] for letter in result.records] == ["{"]
