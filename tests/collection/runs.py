"""Small collections, and ways to run `c2r parse` on them."""

import contextlib
import json
import subprocess
import sys
import time

import psutil

from spacy_c2r.cli import main

TEXTS = [
    "To save fuel, ships slowed.",
    "The harbour closed because the tide turned.\n\nNobody liked the delay.",
    "If it snows, the pass will close. Prices will rise, and cargo will wait.",
]


def write_lines(path, records):
    lines = (record if isinstance(record, str) else json.dumps(record) for record in records)
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


def collection(path, n_documents):
    """The second line is not JSON."""
    records = [{"text": TEXTS[n % len(TEXTS)], "url": f"/{n}"} for n in range(n_documents)]
    return write_lines(path, [records[0], "{oops", *records[2:]])


def records(path):
    """Without confidences, whose last digit may depend on the order of additions."""

    def certain(item):
        return {key: value for key, value in item.items() if key != "confidence"}

    return [json.loads(line, object_hook=certain) for line in path.read_bytes().splitlines()]


def parse(model, *arguments):
    return main(["parse", "--model", str(model), *map(str, arguments)])


@contextlib.contextmanager
def running(model, source, output, *arguments):
    """The command's process, once it has written a few records."""
    command = ["parse", source, "--model", model, "--output", output, *arguments]
    process = psutil.Popen(
        [sys.executable, "-m", "spacy_c2r", *map(str, command)], stderr=subprocess.DEVNULL
    )
    try:
        deadline = time.monotonic() + 600
        while not output.exists() or output.read_bytes().count(b"\n") < 5:
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.01)
        yield process
    finally:
        with contextlib.suppress(psutil.NoSuchProcess):
            for member in [*process.children(recursive=True), process]:
                member.kill()
        process.wait()
