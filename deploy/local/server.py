"""A server on loopback that keeps its files in one folder, and can be stopped by a later process."""

import os
import signal
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, Self

import psutil

from sidestream.config import UserError

HOST = "127.0.0.1"
START_TIMEOUT_S = 240
STOP_TIMEOUT_S = 60
_POLL_S = 0.2

_handed_out: set[int] = set()


def free_port() -> int:
    """A port that is free now, and that this process has not been given before."""
    while True:
        with socket.create_server((HOST, 0)) as listener:
            port: int = listener.getsockname()[1]
        if port not in _handed_out:
            _handed_out.add(port)
            return port


class Server(ABC):
    """As a context manager, it is started and stopped. Without a port it takes a free one."""

    name: ClassVar[str]
    stop_signal: ClassVar[signal.Signals] = signal.SIGTERM

    def __init__(self, folder: Path, port: int | None = None) -> None:
        self.folder = folder.resolve()
        self.port = port or free_port()
        self.log = self.folder / "log"
        self._pid_file = self.folder / "pid"
        self._child: subprocess.Popen[bytes] | None = None

    @abstractmethod
    def launch(self) -> None:
        """Write the server's files, and `spawn` it."""

    @abstractmethod
    def answers(self) -> bool: ...

    @property
    def address(self) -> str:
        return f"{HOST}:{self.port}"

    def ports(self) -> dict[str, int]:
        """The ports that it needs, by the variable that moves each."""
        return {f"{self.name.upper()}_PORT": self.port}

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def check_ports(self) -> None:
        for variable, port in self.ports().items():
            try:
                socket.create_server((HOST, port)).close()
            except OSError as error:
                raise UserError(
                    f"{self.name} cannot have port {port} ({os.strerror(error.errno or 0)});"
                    f" free it, or choose another: make up {variable}=N"
                ) from None

    def start(self) -> None:
        """Start it unless it is running, and block until it answers."""
        if not self.process():
            self.check_ports()
            self.folder.mkdir(parents=True, exist_ok=True)
            self.launch()
        deadline = time.monotonic() + START_TIMEOUT_S
        while not self.answers():
            if not self.process() or time.monotonic() > deadline:
                raise self.failure("did not start")
            time.sleep(_POLL_S)

    def stop(self, number: signal.Signals | None = None) -> bool:
        """Block until it has ended. False means that it was not running."""
        process = self.process()
        if process:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number or self.stop_signal)
                deadline = time.monotonic() + STOP_TIMEOUT_S
                while self.process():
                    if time.monotonic() > deadline:
                        process.kill()
                    time.sleep(_POLL_S / 4)
        if self._child:
            self._child.wait()
        self._pid_file.unlink(missing_ok=True)
        return process is not None

    def process(self) -> psutil.Process | None:
        """The process that was started here, if it lives, and never a later one with the same id."""
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            pid, birth = self._pid_file.read_text().split()
            process = psutil.Process(int(pid))
            ended = process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
            if _birth(process) == birth and not ended:
                return process
        return None

    def spawn(self, command: list[str | Path], **options: Any) -> None:
        """Start the server in a session of its own, so that it outlives the terminal."""
        self._child = self._popen(command, start_new_session=True, **options)
        self._pid_file.write_text(f"{self._child.pid} {_birth(psutil.Process(self._child.pid))}\n")

    def prepare(self, command: list[str | Path], **options: Any) -> None:
        """Run a step that must succeed before the server can start."""
        if self._popen(command, **options).wait():
            raise self.failure("could not be set up")

    def failure(self, what: str) -> UserError:
        lines = self.log.read_text(errors="replace").strip().splitlines() or ["nothing"]
        last = next(line for line in reversed(lines) if not line.startswith("\t"))
        return UserError(f"{self.name} {what}; {self.log} ends with: {last[:300]}")

    def _popen(self, command: list[str | Path], **options: Any) -> "subprocess.Popen[bytes]":
        with self.log.open("ab") as log:
            return subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd="/", **options
            )


def _birth(process: psutil.Process) -> str:
    # Linux counts it in ticks since boot, which setting the clock does not move.
    if psutil.LINUX:
        return Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[19]
    return str(process.create_time())
