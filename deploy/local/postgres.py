"""A PostgreSQL cluster of its own, from the system's programs."""

import os
import pwd
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg

from .programs import INITDB, find
from .server import HOST, Server

USER = "sidestream"


class Postgres(Server):
    """Without a password it is a throwaway, which trusts every local connection and never syncs."""

    name = "postgres"
    stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave

    def __init__(self, folder: Path, port: int | None = None, password: str | None = None) -> None:
        super().__init__(folder, port)
        self._password = password

    def url(self, database: str = "postgres") -> str:
        login = f"{USER}:{self._password}" if self._password else USER
        return f"postgresql://{login}@{self.address}/{database}"

    def execute(self, statement: str) -> list[tuple[Any, ...]]:
        with psycopg.connect(self.url(), autocommit=True, connect_timeout=10) as connection:
            cursor = connection.execute(statement.encode())
            return cursor.fetchall() if cursor.description else []

    def answers(self) -> bool:
        try:
            return bool(self.execute("SELECT 1"))
        except psycopg.OperationalError:
            return False

    def launch(self) -> None:
        programs = find(INITDB).parent
        with self._cluster() as (cluster, as_owner):
            if not (self.folder / "cluster/data/PG_VERSION").exists():
                self._initialise(programs, cluster, as_owner)
            options = ["-p", str(self.port), "-h", HOST, "-c", "unix_socket_directories="]
            if not self._password:
                options += ["-c", "fsync=off"]
            self.spawn([programs / "postgres", "-D", f"{cluster}/data", *options], **as_owner)

    def _initialise(self, programs: Path, cluster: str, as_owner: dict[str, Any]) -> None:
        command: list[str | Path] = [programs / "initdb", "-D", f"{cluster}/data", f"--username={USER}"]
        command += ["--encoding=UTF8", "--no-locale"]
        if not self._password:
            self.prepare([*command, "--auth=trust", "--no-sync"], **as_owner)
            return
        secret = self.folder / "cluster/password"
        secret.write_text(self._password)
        secret.chmod(0o644)  # its folder is the owner's alone
        try:
            self.prepare([*command, "--auth=scram-sha-256", f"--pwfile={cluster}/password"], **as_owner)
        finally:
            secret.unlink()

    @contextmanager
    def _cluster(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Give the cluster's folder as the server is to name it, and the options that run it as its owner."""
        cluster = self.folder / "cluster"
        cluster.mkdir(mode=0o700, exist_ok=True)
        if os.geteuid():
            yield str(cluster), {}
            return
        # PostgreSQL refuses to run as root, and its own user may be unable to enter the folders
        # above this one. An inherited descriptor reaches it without opening those to anybody.
        owner = _unprivileged_user()
        os.chown(cluster, owner.pw_uid, owner.pw_gid)
        descriptor = os.open(cluster, os.O_RDONLY)
        try:
            identity = {"user": owner.pw_uid, "group": owner.pw_gid, "extra_groups": []}
            yield f"/proc/self/fd/{descriptor}", {**identity, "pass_fds": [descriptor]}
        finally:
            os.close(descriptor)


def _unprivileged_user() -> pwd.struct_passwd:
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")
