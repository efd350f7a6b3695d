import io
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from sidestream.services.cli import main

pytest_plugins = ["tests.servers"]

# The tests' matrices are tiny, and PyTorch's threads would spend the time waiting for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

SERVER_FIXTURES = {"postgres", "broker", "monitoring", "browser"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that uses a server, or is run again on PostgreSQL, is left out of `make test-quick`."""
    for item in items:
        choices = item.callspec.params if hasattr(item, "callspec") else {}
        if SERVER_FIXTURES & set(item.fixturenames) or choices.get("empty_db_url") == "postgres":
            item.add_marker("servers")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test runs in an empty folder, without the developer's own settings."""
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("SIDESTREAM_")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def shared():
    """The corpora and format samples that cannot be redistributed, in a folder beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("needs the corpora in ../shared")
    return SHARED


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command line in this process: `cli("status", "--json").records`."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Result(stop.value.code or 0, *capsys.readouterr())

    return run
