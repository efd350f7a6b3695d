"""Spreads batches over model processes, and returns their results in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterable, Mapping
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cached_property
from itertools import chain
from typing import TypeVar

from msgspec import json

from ..config import UserError
from ..config.garbage import collect_garbage_seldom
from ..models import Document
from . import metrics
from .pipeline import Processed, StageLoader, process
from .stages import Stage

T = TypeVar("T")

BATCHES_WORTH_A_POOL = 5
"""Fewer than this are done in the time that starting the processes would take."""
BATCHES_AHEAD_PER_WORKER = 3


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class StagePool:
    """Loads the models only where, and when, a document needs them."""

    def __init__(self, load: StageLoader, workers: int = 1) -> None:
        self._load = load
        self._workers = workers

    @cached_property
    def _stages(self) -> Mapping[str, Stage]:
        return self._load()

    def process(self, documents: list[Document]) -> Processed:
        """Run one batch in this process."""
        processed = process(self._stages, documents) if documents else Processed()
        metrics.record_stages(processed.seconds)
        return processed

    def map(self, jobs: Iterable[tuple[T, list[Document]]]) -> Generator[tuple[T, Processed], None, None]:
        """Yield each job's label with its result. With one worker it reads no job ahead, otherwise a few."""
        jobs = iter(jobs)
        held: list[tuple[T, list[Document]]] = []
        for label, documents in jobs:
            if self._workers == 1 or not (held or documents):
                yield label, self.process(documents)
                continue
            held.append((label, documents))
            if len(held) == BATCHES_WORTH_A_POOL:
                yield from self._in_processes(chain(held, jobs))
                return
        for label, documents in held:
            yield label, self.process(documents)

    def _in_processes(
        self, jobs: Iterable[tuple[T, list[Document]]]
    ) -> Generator[tuple[T, Processed], None, None]:
        # Spawned, because a fork would copy open connections and other threads' locks.
        context = multiprocessing.get_context("spawn")
        executor = ProcessPoolExecutor(self._workers, context, _start_worker, (self._load,))
        running: deque[tuple[T, Future[bytes]]] = deque()

        def oldest() -> tuple[T, Processed]:
            label, future = running.popleft()
            processed = json.decode(future.result(), type=Processed)
            metrics.record_stages(processed.seconds)
            return label, processed

        try:
            for label, documents in jobs:
                running.append((label, _submit(executor, json.encode(documents))))
                if len(running) > BATCHES_AHEAD_PER_WORKER * self._workers:
                    yield oldest()
            while running:
                yield oldest()
        except BrokenProcessPool:
            raise UserError("a model process died, perhaps for lack of memory; try fewer --workers") from None
        finally:
            executor.shutdown(cancel_futures=True)


def _submit(executor: ProcessPoolExecutor, documents: bytes) -> Future[bytes]:
    # A submission may start a worker, which inherits this mask. Ctrl-C reaches the whole process
    # group, and only the parent is to act on it.
    if not hasattr(signal, "pthread_sigmask"):
        return executor.submit(_work, documents)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        return executor.submit(_work, documents)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


_worker_pool: StagePool


def _start_worker(load: StageLoader) -> None:
    global _worker_pool
    collect_garbage_seldom()
    if hasattr(os, "nice"):
        os.nice(5)  # the parent feeds every worker, so it must not wait behind them for a core
    _worker_pool = StagePool(load)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(documents: bytes) -> bytes:
    """Batches travel as JSON, which is several times quicker than pickling the records."""
    return json.encode(_worker_pool.process(json.decode(documents, type=list[Document])))
