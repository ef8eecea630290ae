"""What the speed benchmarks share: arguments, texts, clocks and tables."""

import argparse
import contextlib
import itertools
import multiprocessing
import os
import platform
import re
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import psutil

from spacy_c2r.discourse import Document
from spacy_c2r.formats import Inputs
from spacy_c2r.pipeline.loading import locate


def argument_parser(description: str | None, words: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument(
        "--models", nargs="+", default=["en_c2rnet", "en_c2rnet_fast"], help="names or folders"
    )
    parser.add_argument(
        "--corpus", default="corpus/news_discourse/test.jsonl", help="texts, with their sentences"
    )
    parser.add_argument("--words", type=int, default=words, help="how much text to time")
    parser.add_argument("--threads", type=int, default=os.cpu_count(), help="for every process")
    return parser


def start(args: argparse.Namespace) -> list[Document]:
    """Check the models, set the threads, name the machine, and read the corpus."""
    try:
        for model in args.models:
            locate(model)
        documents = [item for item in Inputs(args.corpus) if isinstance(item, Document)]
    except (OSError, ValueError) as error:
        raise SystemExit(str(error)) from None
    os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(args.threads)
    processor = platform.processor()
    with contextlib.suppress(OSError, IndexError):
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    print(f"{processor}; threads: {args.threads}; texts: {args.corpus}\n")
    return documents


def count_words(texts: Iterable[str]) -> int:
    return sum(len(text.split()) for text in texts)


def take_words(texts: Iterable[str], n_words: int) -> list[str]:
    """Whole texts, repeated if need be, until there are `n_words`."""
    taken, source = [], itertools.cycle(texts)
    while n_words > 0:
        taken.append(next(source))
        n_words -= count_words(taken[-1:])
    return taken


def seconds(function: Callable[..., object], *arguments: Any) -> float:
    """An iterator that the function returns is used up, and the GPU's queue is waited for."""
    _wait_for_gpu()
    started = time.perf_counter()
    if isinstance(result := function(*arguments), Iterator):
        for _ in result:
            pass
    _wait_for_gpu()
    return time.perf_counter() - started


def _wait_for_gpu() -> None:
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        torch.cuda.synchronize()


def in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


@contextlib.contextmanager
def memory_samples(pid: int) -> Iterator[list[int]]:
    """The resident MiB of a process and its descendants, ten times a second."""
    samples, finished, root = [], threading.Event(), psutil.Process(pid)

    def sample() -> None:
        while True:
            with contextlib.suppress(psutil.Error):
                family = [root, *root.children(recursive=True)]
                samples.append(sum(member.memory_info().rss for member in family) // 2**20)
            if finished.wait(0.1):
                return

    (thread := threading.Thread(target=sample)).start()
    try:
        yield samples
    finally:
        finished.set()
        thread.join()


def print_table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Markdown, each row as soon as it is measured."""
    for row in itertools.chain([heading, ["---"] * len(heading)], rows):
        cells = (f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
    print()
