"""Parsing batches in several processes of this machine."""

import multiprocessing
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import LifoQueue

from ..discourse import Document, Tree
from ..formats import Failure
from .batches import Batch, BatchParser

# Batches in hand for each worker, so that the others go on while one has a long document.
_AHEAD = 4


def parse_in_workers(
    parser: BatchParser, batches: Iterable[Batch], n_workers: int
) -> Generator[Batch]:
    """The parsed batches, in order."""
    workers = [_Worker(replace(parser, shares=n_workers)) for _ in range(n_workers)]
    idle: LifoQueue[_Worker] = LifoQueue()
    for worker in workers:
        idle.put(worker)

    def parse(batch: Batch) -> Batch:
        worker = idle.get()
        try:
            return worker.parse(batch)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(n_workers)
    pending: deque[Future[Batch]] = deque()
    try:
        for batch in batches:
            if batch:
                pending.append(threads.submit(parse, batch))
            while pending and (pending[0].done() or len(pending) >= _AHEAD * n_workers):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for worker in workers:
            worker.close()
        threads.shutdown(cancel_futures=True)


class _Worker:
    """A process that is replaced if it dies.

    The standard pools will not do: one hangs when a worker is killed, and the other then fails
    every batch, without telling which of them was the cause.
    """

    def __init__(self, parser: BatchParser):
        self._parser = parser
        self._process: BaseProcess | None = None
        self._lock = threading.Lock()
        self._is_closed = False

    def parse(self, batch: Batch) -> Batch:
        """Only a document that kills a process when parsed alone is given up."""
        if parsed := self._attempt(batch):
            return parsed
        cause = "the worker died on this document, perhaps for lack of memory"
        parsed = []
        for item in batch:
            # An empty text loads the pipeline, so that no document is blamed for a death in that.
            if self._process is None and not self._attempt([Document(Tree(""))]):
                raise OSError(
                    "a worker died while loading the model, perhaps for lack of memory: "
                    "run again with fewer --workers"
                )
            parsed += self._attempt([item]) or [Failure(item.id, f"{item.id}: {cause}")]
        return parsed

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._stop()

    def _attempt(self, batch: Batch) -> Batch | None:
        try:
            connection = self._connect()
            connection.send(batch)
            result = connection.recv()
        except EOFError, OSError:
            with self._lock:
                self._stop()
            return None
        if isinstance(result, Exception):
            raise result
        return result

    def _connect(self) -> Connection:
        with self._lock:
            if self._is_closed:
                raise EOFError
            if self._process is None:
                context = multiprocessing.get_context("spawn")
                self._connection, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(self._parser, theirs), daemon=True)
                with theirs:
                    process.start()
                self._process = process
            return self._connection

    def _stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._process = None


def _serve(parser: BatchParser, connection: Connection) -> None:
    # Ctrl-C reaches every process, and the parent answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):
        while True:
            connection.send(parser.attempt(connection.recv()))
