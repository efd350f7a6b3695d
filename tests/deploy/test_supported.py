import subprocess

import pytest

from deploy.supported import problem


@pytest.mark.parametrize(
    ("extra", "version", "machine", "words"),
    [
        ("", (3, 10), "arm64", "3.11 to 3.14, and has 3.10"),
        ("local", (3, 15), "arm64", "3.11 to 3.14, and has 3.15"),
        ("dev", (3, 14), "arm64", "3.11 to 3.13, and has 3.14"),
        ("", (3, 12), "x86_64", "Intel Mac"),
    ],
)
def test_what_has_no_wheels_is_named(extra, version, machine, words):
    assert words in problem(extra, version, "Darwin", machine)


def test_what_has_wheels_passes():
    assert problem("", (3, 14), "Darwin", "arm64") is None
    assert problem("dev", (3, 13), "Linux", "x86_64") is None


def test_make_asks_before_it_creates_anything(request, tmp_path):
    for name in ("pyproject.toml", "constraints.txt"):
        (tmp_path / name).touch()
    command = ["make", "--dry-run", "-f", request.config.rootpath / "Makefile", "test-quick"]
    steps = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert steps.index("supported.py dev") < steps.index("-m venv") < steps.index("not servers")
