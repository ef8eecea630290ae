"""What `c2r summarize` and `c2r chunk` share: their files, and parsing only what needs it."""

import argparse
import json
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from ..collection.batches import CPU_BATCH_WORDS, BatchParser, Item, batches
from ..discourse import Document
from ..formats import READERS, Inputs, Target, Writer, record
from ..formats.text import printable
from ..pipeline.loading import fingerprint
from .outputs import report_skipped, write_all

Entries = Callable[[Document], list[dict[str, Any]]]


def add_excerpt_arguments(parser: argparse.ArgumentParser, default_format: str) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders or -")
    parser.add_argument("--input-format", choices=READERS, help="default: by suffix, else txt")
    parser.add_argument("--model", "-m", default="en_c2rnet", help="loaded only for raw text")
    parser.add_argument("--encoder", metavar="FOLDER", help="a local copy of the model's encoder")
    parser.add_argument("--output", "-o", metavar="OUT", help="default: standard output")
    parser.add_argument(
        "--format",
        "-f",
        choices=("jsonl", "txt"),
        help=f"default: the suffix of OUT, else {default_format}",
    )
    parser.set_defaults(default_format=default_format)


def write_excerpts(args: argparse.Namespace, entries: Entries) -> int:
    """Write each document's entries, which have at least a `text`, and return the exit status."""

    def json_lines(document: Document) -> str:
        shared = {"id": document.id, **document.extra}
        return "".join(json.dumps(shared | entry) + "\n" for entry in entries(document))

    def paragraphs(document: Document) -> str:
        lines = [f"# {document.id}"]
        for entry in entries(document):
            lines += [*filter(str.strip, entry["text"].splitlines()), ""]
        return "".join(f"{printable(line)}\n" for line in lines)

    targets = {
        "jsonl": Target(json_lines, many=True, dumps_failure=record.dumps),
        "txt": Target(paragraphs, many=True),
    }
    name = args.format or Path(args.output or "").suffix[1:].lower() or args.default_format
    inputs = Inputs(args.inputs, args.input_format, raw_text=False)
    writer = Writer(args.output, name, inputs=inputs, targets=targets)
    report_skipped(inputs)
    return write_all(_parsed(inputs, args), writer)


def _parsed(items: Iterable[Item], args: argparse.Namespace) -> Iterator[Item]:
    parser = None
    for is_raw, run in groupby(items, _is_raw):
        if not is_raw:
            yield from run
            continue
        parser = parser or BatchParser(args.model, fingerprint(args.model), args.encoder)
        for batch in batches(run, CPU_BATCH_WORDS):
            yield from parser(batch)


def _is_raw(item: Item) -> bool:
    return isinstance(item, Document) and not item.tree.edus and bool(item.text.strip())
