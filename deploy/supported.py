"""Says, before `make` installs anything, whether the pinned libraries have wheels for this Python.

python deploy/supported.py [dev]

Python 3.8 and later can run it.
"""

import platform
import sys

OLDEST = (3, 11)
NEWEST = {"": (3, 14), "dev": (3, 13)}  # past these, ahocorasick-rs and gensim must be compiled


def problem(extra: str, version: "tuple[int, int]", system: str, machine: str) -> "str | None":
    newest = NEWEST.get(extra, NEWEST[""])
    if not OLDEST <= version <= newest:
        low, high, found = (".".join(map(str, each)) for each in (OLDEST, newest, version))
        return (
            f"this needs Python {low} to {high}, and has {found}. "
            f"Remove any .venv, and give make another, as in PYTHON=python{high}."
        )
    if (system, machine) == ("Darwin", "x86_64"):
        return "ONNX Runtime has no wheel for an Intel Mac. Use Linux, or an arm64 Python on Apple silicon."
    return None


if __name__ == "__main__":
    if found := problem("".join(sys.argv[1:]), sys.version_info[:2], platform.system(), platform.machine()):
        sys.exit(f"sidestream: {found} To try all the same, add UNCHECKED=1.")
