"""Runs a worker's stages in a process of their own, so that a post which kills it stops nothing else."""

import logging
import multiprocessing
import signal
from contextlib import suppress
from multiprocessing.connection import Connection

from msgspec import json

from ...config import UserError
from ...config.garbage import collect_garbage_seldom
from ...models import Document
from ..pipeline import Failure, Processed, StageLoader, process

log = logging.getLogger(__name__)


class _Died(Exception):
    pass


class StageProcess:
    """For one thread. It blocks until the models are loaded, and raises UserError if they cannot be."""

    def __init__(self, load: StageLoader) -> None:
        self._load = load
        self._start()

    def __call__(self, documents: list[Document], *, suspect: bool = False) -> Processed:
        """Halve a batch that kills the process, until a post does so alone for the second time."""
        try:
            return json.decode(self._ask(json.encode(documents)), type=Processed)
        except _Died as death:
            ending = str(death)
        log.warning("the models' process %s on a batch of %d; starting it again", ending, len(documents))
        self._start()
        if len(documents) == 1 and suspect:
            return Processed([Failure(documents[0], "worker", f"the models' process {ending} on it")])
        half = len(documents) // 2
        parts = (self(part, suspect=True) for part in (documents[:half], documents[half:]) if part)
        return Processed([result for part in parts for result in part.results])

    def close(self) -> None:
        self._pipe.close()
        self._process.join()

    def _start(self) -> None:
        # Spawned, because a fork would copy open connections and other threads' locks.
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(self._load, theirs))
        self._process.start()
        theirs.close()
        try:
            self._ask(b"[]")
        except _Died as death:
            raise UserError(f"the models' process {death} while loading; is there enough memory?") from None

    def _ask(self, documents: bytes) -> bytes:
        try:
            self._pipe.send_bytes(documents)
            answer: bytes | UserError = self._pipe.recv()
        except (EOFError, OSError):
            self.close()
            code = self._process.exitcode or 0
            raise _Died(f"died of {signal.Signals(-code).name}" if code < 0 else f"exited {code}") from None
        if isinstance(answer, UserError):
            raise answer
        return answer


def _serve(load: StageLoader, pipe: Connection) -> None:
    """Ends when the worker does. A signal to the whole group is for the worker, which finishes its batch."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    collect_garbage_seldom()
    stages = None
    with suppress(EOFError, ConnectionError):
        while True:
            documents = json.decode(pipe.recv_bytes(), type=list[Document])
            try:
                stages = stages or load()
                pipe.send(json.encode(process(stages, documents)))
            except UserError as error:
                pipe.send(UserError(str(error)))
