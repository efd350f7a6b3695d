"""`make up` and `make down`, and how the servers' programs are found."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from deploy.local import Missing, Postgres, free_port, programs
from deploy.local.stack import PORTS
from tests.servers import installed

ROOT = Path(__file__).parents[2]


@pytest.fixture
def make(tmp_path, monkeypatch):
    """The stack's command, in a folder that only this user can enter, and whose name needs quoting."""
    folder = tmp_path / "my café"
    folder.mkdir(mode=0o700)
    monkeypatch.chdir(folder)
    path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(ROOT)]))

    def run(action, **ports):
        variables = os.environ | {name: str(port) for name, port in ports.items()} | {"PYTHONPATH": path}
        command = [sys.executable, "-m", "deploy.local", action]
        return subprocess.run(command, env=variables, capture_output=True, text=True)

    yield run
    run("down")


def test_up_provides_working_servers_and_down_stops_them(make, cli, monkeypatch):
    with installed():
        programs.kafka_jars()
        for program in (programs.JAVA, programs.INITDB, programs.PROMETHEUS, programs.ALERTMANAGER):
            programs.find(program)
    ports = {name: free_port() for name in PORTS}
    started = make("up", **ports)
    assert started.returncode == 0, started.stderr
    pids = {path: path.read_text() for path in Path(".local").glob("*/pid")}
    assert len(pids) == 4
    assert make("up").returncode == 0  # it remembers the ports, and starts nothing twice
    assert pids == {path: path.read_text() for path in pids}

    shell = subprocess.run(
        ["sh", "-c", "set -a; . .local/env; env"], capture_output=True, text=True, check=True
    )
    for name, _, value in (line.partition("=") for line in shell.stdout.splitlines()):
        if name.startswith("SIDESTREAM_"):
            monkeypatch.setenv(name, value)
    assert Path(os.environ["SIDESTREAM_KEY_FILE"]).is_file()
    (status,) = cli("status", "--json").records
    assert (status["posts"], status["kafka"]["lag"], len(status["kafka"]["topics"])) == (0, 0, 4)
    without_password = f"postgresql://sidestream@127.0.0.1:{ports['POSTGRES_PORT']}/sidestream"
    assert "password" in cli("status", "--db", without_password).err

    assert make("down").stdout.count("Stopped") == 4
    for port in ports.values():
        socket.create_server(("127.0.0.1", port)).close()


def test_a_busy_port_is_named_before_anything_starts(make):
    ports = {name: free_port() for name in PORTS}
    with socket.create_server(("127.0.0.1", ports["PROMETHEUS_PORT"])):
        refused = make("up", **ports)
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert "make up PROMETHEUS_PORT=N" in refused.stderr
    assert not list(Path(".local").glob("*/pid"))


def test_a_stranger_with_a_servers_old_id_is_left_alone(tmp_path):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stranger:
        (tmp_path / "pid").write_text(f"{stranger.pid} 1\n")
        assert not Postgres(tmp_path).stop()
        assert psutil.Process(stranger.pid).status() != psutil.STATUS_ZOMBIE
        stranger.communicate(b"\n")


def test_an_absent_program_is_installed_or_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    program = programs.Program("The widget", ("widget",), "widget-deb", "widget-conda")
    with pytest.raises(Missing, match="install Debian's widget-deb or conda-forge's widget-conda"):
        programs.find(program)

    installer = tmp_path / "micromamba"
    installer.write_text('#!/bin/sh\n/bin/mkdir -p "$4/bin" && /bin/cp "$0" "$4/bin/widget"\n')
    installer.chmod(0o755)
    assert programs.find(program) == tmp_path / "cache/sidestream/widget-conda/bin/widget"
