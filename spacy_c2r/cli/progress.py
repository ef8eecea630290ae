"""The progress bar of a long run."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator

from tqdm import tqdm

from ..discourse import Document
from ..discourse.scripts import count_words
from ..formats import Failure

_DELAY = 3
_SECONDS_BETWEEN_LOG_LINES = 30


def with_progress(
    items: Iterable[Document | Failure], total: int | None, n_skipped: Callable[[], int]
) -> Iterator[Document | Failure]:
    """`n_skipped` counts the documents of `total` that an earlier run wrote."""
    interval = 0.5 if sys.stderr.isatty() else _SECONDS_BETWEEN_LOG_LINES
    started, n_words = time.monotonic(), 0
    with tqdm(
        total=total, unit=" docs", delay=max(interval, _DELAY), mininterval=interval, smoothing=0
    ) as bar:
        for item in items:
            yield item
            n_words += count_words(item.text) if isinstance(item, Document) else 0
            speed = n_words / max(time.monotonic() - started, 1e-3)
            bar.total = total and total - n_skipped()
            bar.set_postfix_str(f"{speed:,.0f} words/s", refresh=False)
            bar.update()
