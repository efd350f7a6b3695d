"""The examples in docstrings run, each module's in an empty folder."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

from sidestream.config import load_settings

ROOT = Path(__file__).resolve().parents[1]
MODULES = [
    ".".join(("sidestream", *path.relative_to(ROOT).with_suffix("").parts)).removesuffix(".__init__")
    for package in ("config", "models", "streams", "services")
    for path in sorted((ROOT / package).rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


@pytest.fixture
def reviewed():
    """What the examples of `Database` speak of: `sidestream.db`, with one report in it."""
    from sidestream import services
    from sidestream.services.store import open_store
    from tests.fakes import ingest, post

    with open_store(load_settings()) as store:
        ingest(store, post(text="Zoloft made me dizzy"))
    with services.Database() as database:
        offered = {name: getattr(services, name) for name in services.__all__}
        yield offered | {"database": database, "post": next(database.posts())}


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_run(name, request):
    names = {"Path": Path, "load_settings": load_settings}
    if name == "sidestream.services.database":
        names |= request.getfixturevalue("reviewed")
    failed, attempted = doctest.testmod(import_module(name), extraglobs=names, optionflags=doctest.ELLIPSIS)
    assert attempted and not failed
