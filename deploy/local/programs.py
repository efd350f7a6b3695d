"""Finds the servers' programs, and installs those that it can: with apt as root, or from conda-forge."""

import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sidestream.config import UserError

POM = Path(__file__).with_name("pom.xml")
COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"


class Missing(UserError):
    """A program is absent and could not be installed. The message says what to install."""


@dataclass(frozen=True)
class Program:
    title: str
    names: tuple[str, ...]
    debian: str
    conda: str | None
    elsewhere: str = ""
    """Where packages put it outside PATH, as a pattern under /usr/lib."""
    suits: Callable[[Path], bool] = lambda _: True


def _runs_kafka(java: Path) -> bool:
    banner = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
    version = re.search(r'version "(\d+)', banner)
    return version is not None and int(version[1]) >= 17


JAVA = Program("Java 17 or later", ("java",), "default-jre-headless", "openjdk", "jvm/*/bin", _runs_kafka)
MAVEN = Program("Maven", ("mvn",), "maven", "maven")
INITDB = Program("PostgreSQL's server", ("initdb",), "postgresql", "postgresql", "postgresql/*/bin")
PROMETHEUS = Program("Prometheus", ("prometheus",), "prometheus", "prometheus")
ALERTMANAGER = Program(
    "Alertmanager", ("prometheus-alertmanager", "alertmanager"), "prometheus-alertmanager", None
)


def cache_folder() -> Path:
    # As root, PostgreSQL runs as another user, who cannot enter root's home.
    default = Path("/var/cache") if os.geteuid() == 0 else Path.home() / ".cache"
    return Path(os.environ.get("XDG_CACHE_HOME") or default) / "sidestream"


@contextmanager
def _alone() -> Iterator[None]:
    """The tests run in several processes. None may install at the same time, or use half an installation."""
    with POM.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


@cache
@_alone()
def find(program: Program) -> Path:
    """The program's real path. It may block for minutes to install it. Raises Missing."""
    installers = _installers(program)
    failure = ""
    while not (found := next(filter(program.suits, _candidates(program)), None)):
        if (commands := next(installers, None)) is None:
            packages = f"Debian's {program.debian}" + f" or conda-forge's {program.conda}" * bool(
                program.conda
            )
            raise Missing(f"{program.title} is not installed{failure}; install {packages}")
        print(f"Installing {program.title} with {commands[0][0]}...", file=sys.stderr)
        for command in commands:
            if error := _failure_of(command, DEBIAN_FRONTEND="noninteractive"):
                failure = f", and {command[0]} failed ({error})"
    return found.resolve()


def kafka_jars() -> Path:
    """The folder of Apache Kafka's jars, which Maven fetches once. Raises Missing."""
    folder = cache_folder() / f"kafka-{hashlib.sha256(POM.read_bytes()).hexdigest()[:12]}"
    if folder.is_dir():
        return folder
    maven, java_home = find(MAVEN), find(JAVA).parents[1]
    print("Fetching Apache Kafka with Maven (45 MB, once)...", file=sys.stderr)
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Renaming means that an interrupted download never looks complete.
    with _alone(), tempfile.TemporaryDirectory(dir=folder.parent) as draft:
        options = ["-DincludeScope=runtime", f"-DoutputDirectory={draft}/jars"]
        command = [str(maven), "-q", "-B", "-f", str(POM), COPY_JARS, *options]
        if error := _failure_of(command, JAVA_HOME=str(java_home)):
            raise Missing(f"Maven could not fetch Kafka's jars ({error}); check its access to a repository")
        if not folder.is_dir():
            Path(draft, "jars").rename(folder)
    return folder


def _candidates(program: Program) -> Iterator[Path]:
    system = sorted(Path("/usr/lib").glob(program.elsewhere), reverse=True) if program.elsewhere else []
    cached = [cache_folder() / program.conda / "bin"] if program.conda else []
    for folder in (None, *system, *cached):
        for name in program.names:
            if found := shutil.which(name, path=folder):
                yield Path(found)


def _installers(program: Program) -> Iterator[list[list[str]]]:
    if os.geteuid() == 0 and shutil.which("apt-get"):
        yield [["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends", program.debian]]
    if program.conda and shutil.which("micromamba"):
        prefix = str(cache_folder() / program.conda)
        yield [["micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", program.conda]]


def _failure_of(command: list[str], **variables: str) -> str | None:
    done = subprocess.run(
        command, env=os.environ | variables, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    if not done.returncode:
        return None
    lines = (done.stdout + done.stderr).strip().splitlines() or [f"exit status {done.returncode}"]
    return next((line for line in lines if "error" in line.lower()), lines[-1])[:200]
