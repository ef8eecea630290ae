"""Reading ahead in a thread, so as to notice that a pipe's writer has paused."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread

from ..formats import Inputs
from .batches import Item

_AHEAD = 16
_PAUSE_SECONDS = 0.1


class Paced:
    """The items of `inputs`, once. Files never pause, and are read with no thread."""

    def __init__(self, inputs: Inputs):
        self._inputs, self._can_pause = inputs, inputs.has_pipe()
        self._queue: Queue[Item | BaseException | None] = Queue(_AHEAD)
        self._arrived: deque[Item | BaseException | None] = deque()

    def __iter__(self) -> Iterator[Item]:
        if not self._can_pause:
            yield from self._inputs
            return
        Thread(target=self._read, args=[self._inputs], daemon=True).start()
        while (item := self._arrived.pop() if self._arrived else self._queue.get()) is not None:
            if isinstance(item, BaseException):
                raise item
            yield item
        self._can_pause = False

    def is_paused(self) -> bool:
        """Waits a moment for the next item, or for the end."""
        if self._can_pause and not self._arrived:
            with suppress(Empty):
                self._arrived.append(self._queue.get(timeout=_PAUSE_SECONDS))
            return not self._arrived
        return False

    def _read(self, items: Iterable[Item]) -> None:
        try:
            for item in items:
                self._queue.put(item)
            self._queue.put(None)
        except BaseException as error:
            self._queue.put(error)
