"""Timing texts through each way of running a pipeline."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from measuring import in_new_process, memory_samples, seconds

from spacy_c2r.pipeline.loading import load_pipeline

INTERFACES = {
    "call": "nlp(text)",
    "pipe": "nlp.pipe",
    "command": "c2r parse",
    "workers": "--workers 2",
    "ray": "Ray",
}
_OPTIONS = {"command": [], "workers": ["--workers", "2"], "ray": ["--ray", "local"]}
C2R = [sys.executable, "-m", "spacy_c2r"]
# Padded until it is a batch of its own, so that its record marks the end of start-up.
_OPENER = "To save fuel, ships slowed.".ljust(30_000)


class Timing(NamedTuple):
    """`seconds` leaves out `start_up`, the time from a process's start to its first tree."""

    workload: str
    interface: str
    seconds: float
    memory: int
    start_up: float | None = None


def time_all(
    model: str, workloads: Mapping[str, list[str]], interfaces: Sequence[str]
) -> Iterator[Timing]:
    """Each in a process of its own, so that none finds kernels or words that another left."""
    for interface in interfaces:
        for item in workloads.items():
            if interface in _OPTIONS:
                yield _time_command(model, *item, interface)
            else:
                yield in_new_process(_time_python, model, *item, interface)


def time_first_tree(model: str) -> tuple[float, float]:
    """In a new process: the seconds until `spacy.blank` returns, and from then to a tree."""
    started = time.perf_counter()
    import spacy

    spacy.blank("en")
    return time.perf_counter() - started, seconds(lambda: spacy.load(model)(_OPENER.strip()))


def _time_python(model: str, workload: str, texts: list[str], interface: str) -> Timing:
    nlp = load_pipeline(model)
    with memory_samples(os.getpid()) as samples:
        elapsed = seconds(iter, nlp.pipe(texts) if interface == "pipe" else map(nlp, texts))
    return Timing(workload, interface, elapsed, max(samples))


def _time_command(model: str, workload: str, texts: list[str], interface: str) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        source.write_text("".join(json.dumps({"text": text}) + "\n" for text in [_OPENER, *texts]))
        options = _OPTIONS[interface]
        command = [*C2R, "parse", str(source), "--model", model, "--output", str(output), *options]
        started = time.time()
        with (
            Path(folder, "log").open("w+") as log,
            subprocess.Popen(command, stderr=log) as process,
            memory_samples(process.pid) as samples,
        ):
            while not output.exists() and process.poll() is None:
                time.sleep(0.01)
            first = time.time()
            if process.wait():
                log.seek(0)
                raise SystemExit(f"c2r parse failed:\n{log.read()}")
        elapsed = max(output.stat().st_mtime - first, 0.01)
    return Timing(workload, interface, elapsed, max(samples), first - started)
