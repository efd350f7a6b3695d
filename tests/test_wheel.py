"""The built wheel holds all that sidestream needs, and runs away from the checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("config", "models", "streams", "services")
EXTRAS = (
    "torch",
    "sklearn",
    "gensim",
    "huggingface_hub",
    "matplotlib",
    "psycopg",
    "kafka",
    "faust",
    "tweepy",
)

# Under -S no .pth file is read, so the editable install cannot stand in for a file that the wheel lacks.
LAUNCHER = f"""
import sys

class DefaultInstall:
    def find_spec(self, name, *_):
        if name in {EXTRAS}:
            print(name, file=asked, flush=True)
            raise ModuleNotFoundError(name, name=name)

asked = open("extras-asked-for.txt", "w")
sys.meta_path.insert(0, DefaultInstall())
sys.path += sys.argv[1:3]
from sidestream.services.cli import main
main(sys.argv[3:])
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The unpacked wheel. It is built from a copy, with caches in it, to keep the checkout clean."""
    source, unpacked = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("installed")
    for name in (*PACKAGES, "tests", "deploy"):
        shutil.copytree(ROOT / name, source / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", "NOTICE"):
        shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    done = subprocess.run(build, cwd=source, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    (wheel,) = source.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(unpacked)
    return unpacked


def files_under(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def run(installed, *arguments):
    command = [sys.executable, "-ISB", "-X", "utf8", "-c", LAUNCHER, installed, sysconfig.get_path("purelib")]
    return subprocess.run([*command, *arguments], capture_output=True, encoding="utf-8", timeout=120)


def test_it_holds_the_four_packages_whole_and_nothing_else(installed):
    assert {path.name.partition("-")[0] for path in installed.iterdir()} == {"sidestream"}
    packed = files_under(installed / "sidestream")
    source = {f"{package}/{name}" for package in PACKAGES for name in files_under(ROOT / package)}
    assert packed == {name for name in source if "__pycache__" not in name and "/." not in name}
    assert packed >= {
        "config/serious.toml",
        "config/glossary.tsv",
        "models/weights/drugs/dictionary.json.gz",
        "models/weights/pieces/table.safetensors",
        "models/weights/spans/small.safetensors",
        "models/weights/normaliser/weights.safetensors",
        "models/weights/difficulty/en/medical.safetensors",
        "services/store/migrations/versions/0001_initial.py",
        "services/web/templates/base.html",
        "services/web/static/review.js",
        *(f"{package}/py.typed" for package in PACKAGES),
    }


def test_it_annotates_without_any_extra(installed):
    done = run(installed, "annotate", "--json", "--device", "cpu", "--text", "Zoloft gave me a bad headache")
    assert done.returncode == 0, done.stderr
    (reaction,) = json.loads(done.stdout)["reactions"]
    assert (reaction["concept"], reaction["drugs"]) == ("Headache", ["sertraline"])
    assert Path("extras-asked-for.txt").read_text() == ""


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [(["train", "pieces"], "train"), (["status", "--db", "postgresql://127.0.0.1:1/none"], "postgres")],
)
def test_a_missing_extra_is_one_line_that_says_what_to_install(installed, arguments, extra):
    done = run(installed, *arguments)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert "pip install" in line and f"[{extra}]" in line
