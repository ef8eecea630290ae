"""What the commands that answer from trees share: their files, and parsing only what needs it."""

import argparse
import json
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..collection.batches import CPU_BATCH_WORDS, BatchParser, Item, batches
from ..collection.pacing import Paced
from ..discourse import Document
from ..formats import Inputs, Target, Writer, record
from ..formats.fields import set_aside
from ..formats.readers import split_name
from ..formats.text import printable
from ..pipeline.loading import default_pipeline, fingerprint
from .outputs import (
    add_input_arguments,
    add_output_arguments,
    open_inputs,
    report,
    report_losses,
    write_all,
)

Entries = Callable[[Document], list[dict[str, Any]]]


def add_excerpt_arguments(
    parser: argparse.ArgumentParser,
    default_format: str,
    formats: Collection[str] = ("jsonl", "txt"),
) -> None:
    add_input_arguments(parser)
    add_output_arguments(parser, formats, f"the suffix of OUT, else {default_format}")
    parser.add_argument(
        "--model", "-m", default=default_pipeline(), help="for raw text (default: %(default)s)"
    )
    parser.add_argument("--encoder", metavar="FOLDER", help="a local copy of the model's encoder")
    parser.set_defaults(default_format=default_format)


def write_excerpts(args: argparse.Namespace, entries: Entries) -> int:
    """Write each document's entries, which have at least a `text`, and return the exit status."""

    def paragraphs(document: Document) -> str:
        lines = [f"# {document.id}"]
        for entry in entries(document):
            lines += [*filter(str.strip, entry["text"].splitlines()), ""]
        return "".join(f"{printable(line)}\n" for line in lines)

    return write_parsed(args, {"jsonl": json_target(entries), "txt": Target(paragraphs, many=True)})


def json_target(entries: Entries) -> Target:
    """A JSON line for each entry, with the document's id and its record's own keys."""
    clashes: set[str] = set()

    def json_lines(document: Document) -> str:
        lines = []
        for entry in entries(document):
            kept = set_aside(document.extra, entry)
            for key, name in zip(document.extra, kept, strict=True):
                if key != name and key not in clashes:
                    clashes.add(key)
                    report(f"note: a record's own `{key}` is written as `{name}`")
            lines.append(json.dumps({"id": document.id} | kept | entry) + "\n")
        return "".join(lines)

    return Target(json_lines, many=True, dumps_failure=record.dumps)


def write_parsed(
    args: argparse.Namespace, targets: Mapping[str, Target], needs_trees: bool = False
) -> int:
    """Read, parse what is raw, write in one of `targets`, and return the exit status.

    With `needs_trees`, EDUs that nothing joins are parsed too.
    """
    has_suffix = args.output and Path(args.output).suffix and not Path(args.output).is_dir()
    name = args.format or (split_name(args.output)[1] if has_suffix else args.default_format)
    inputs = open_inputs(args)
    writer = Writer(args.output, name, inputs=inputs, targets=targets, overwrite=args.overwrite)
    status = write_all(_parsed(inputs, args, _lacks_tree if needs_trees else _is_raw), writer)
    report_losses(writer)
    return status


def _parsed(
    inputs: Inputs, args: argparse.Namespace, is_wanted: Callable[[Item], bool]
) -> Iterator[Item]:
    parser, paced = None, Paced(inputs)
    for batch in batches(paced, CPU_BATCH_WORDS, paced.is_paused):
        if raw := list(filter(is_wanted, batch)):
            parser = parser or BatchParser(args.model, fingerprint(args.model), args.encoder)
            parsed = iter(parser(raw))
            batch = [next(parsed) if is_wanted(item) else item for item in batch]
        yield from batch


def _is_raw(item: Item) -> bool:
    return isinstance(item, Document) and not item.tree.edus and bool(item.text.strip())


def _lacks_tree(item: Item) -> bool:
    return _is_raw(item) or (
        isinstance(item, Document) and len(item.tree.edus) > 1 and not item.tree.branches
    )
