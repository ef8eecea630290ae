"""A queue that parses concurrent requests together, on a thread that leaves the server free."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

from ..collection.batches import Batch, Item, batches
from ..discourse import Document, Tree
from ..formats import Failure

MAX_WAITING_BYTES = 64 * 2**20
_RETURN_SECONDS = 0.002
_PATIENCE_SECONDS = 1.0


class QueueFullError(Exception):
    pass


@dataclass
class Job:
    """`answer` makes the reply's body from the document, after parsing it if `parse` is set."""

    document: Document
    answer: Callable[[Document], str]
    parse: bool
    n_bytes: int
    is_abandoned: Callable[[], Awaitable[bool]]
    arrival: float = field(default_factory=time.monotonic)
    reply: asyncio.Future[bytes | Exception] = field(default_factory=asyncio.Future)


class Batcher:
    def __init__(self, parser: Callable[[Batch], Batch], max_words: int, max_waiting: int):
        self._parser, self._max_words, self._max_waiting = parser, max_words, max_waiting
        self._thread = ThreadPoolExecutor(1, "c2r-parser")
        self._waiting: deque[Job] = deque()
        self._arrived = asyncio.Event()
        self._draining: asyncio.Task[None] | None = None

    def load(self) -> None:
        """On the thread that will parse, since torch and thinc keep their settings by thread."""
        self._thread.submit(self._parser, [Document(Tree("Ready."))]).result()

    async def run(self, job: Job) -> bytes:
        """Raises QueueFullError, or ValueError if this document cannot be parsed or answered."""
        n_bytes = job.n_bytes + sum(other.n_bytes for other in self._waiting)
        if len(self._waiting) >= self._max_waiting or n_bytes > MAX_WAITING_BYTES:
            raise QueueFullError(f"the queue is full, with {len(self._waiting)} requests waiting")
        self._waiting.append(job)
        self._arrived.set()
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        if isinstance(reply := await job.reply, Exception):
            raise reply
        return reply

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            jobs = [self._waiting.popleft() for _ in range(self._batch_size())]
            jobs = [job for job in jobs if await self._is_wanted(job)]
            replies: list[bytes | Exception]
            try:
                replies = await loop.run_in_executor(self._thread, self._answer_all, jobs)
            except Exception as error:
                logging.getLogger(__name__).exception("A batch failed")
                replies = [RuntimeError(repr(error)) for _ in jobs]
            for job, reply in zip(jobs, replies, strict=True):
                if not job.reply.cancelled():
                    job.reply.set_result(reply)
            await self._gather(len(jobs) + len(self._waiting))

    async def _gather(self, n_clients: int) -> None:
        """Give the clients that were just answered a moment to ask again.

        Otherwise they would split into groups that take turns, with twice as many batches.
        """
        with suppress(TimeoutError):
            while self._batch_size() == len(self._waiting) < n_clients:
                self._arrived.clear()
                async with asyncio.timeout(_RETURN_SECONDS):
                    await self._arrived.wait()

    def _batch_size(self) -> int:
        return len(next(batches((job.document for job in self._waiting), self._max_words), ()))

    async def _is_wanted(self, job: Job) -> bool:
        is_late = time.monotonic() - job.arrival > _PATIENCE_SECONDS
        if is_late and await job.is_abandoned() and not job.reply.cancelled():
            job.reply.set_result(ValueError("the client has gone"))
        return not job.reply.done()

    def _answer_all(self, jobs: list[Job]) -> list[bytes | Exception]:
        parsed = iter(self._parser([job.document for job in jobs if job.parse]))
        return [_answer(job, next(parsed) if job.parse else job.document) for job in jobs]


def _answer(job: Job, item: Item) -> bytes | Exception:
    if isinstance(item, Failure):
        return ValueError(item.error.removeprefix(f"{item.id}: "))
    try:
        # In JSON, this writes a lone surrogate as the escape that it came in.
        return job.answer(item).encode(errors="backslashreplace")
    except Exception as error:
        return error
