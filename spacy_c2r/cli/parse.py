"""`c2r parse`."""

import argparse
import sys
from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

from ..collection.batches import CPU_BATCH_WORDS, GPU_BATCH_WORDS, Batch, BatchParser, Item, batches
from ..collection.pacing import Paced
from ..discourse import Document
from ..discourse.transforms import flatten
from ..pipeline.loading import default_pipeline, fingerprint
from .outputs import (
    NO_DOCUMENTS,
    add_input_arguments,
    add_writer_arguments,
    open_inputs,
    open_writer,
    report,
    report_losses,
    write_all,
)
from .progress import with_progress

HELP = "Parse texts, or treebank files with their own EDUs, into discourse trees."
# What the parser itself adds, and what anyone who asks for a treebank format expects to lose.
_ROUTINE_LOSSES = (
    "content types",
    "confidences",
    "sentences",
    "relations",
    "other keys",
    "line breaks",
    "line breaks inside paragraphs or EDUs",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser, is_optional=True)
    add_writer_arguments(parser)
    parser.add_argument("--model", "-m", default=default_pipeline(), help="default: %(default)s")
    parser.add_argument("--encoder", metavar="FOLDER", help="a local copy of the model's encoder")
    extent = parser.add_mutually_exclusive_group()
    extent.add_argument(
        "--segment-only", action="store_true", help="find EDUs afresh, and stop there"
    )
    extent.add_argument(
        "--keep-nodes",
        action="store_true",
        help="keep the nodes that the input has, and build the rest of the tree",
    )
    parser.add_argument("--gpu-id", type=int, default=-1, metavar="N", help="default: the CPU")
    parser.add_argument(
        "--workers",
        type=_positive,
        metavar="N",
        help="processes, each with its own model (default: 1; with --ray, 1 a machine or GPU)",
    )
    parser.add_argument(
        "--ray", metavar="ADDRESS", help="run on a Ray cluster: auto, HOST:PORT, or local"
    )
    parser.add_argument(
        "--batch-words",
        type=_positive,
        metavar="N",
        help=f"default: {CPU_BATCH_WORDS}, and {GPU_BATCH_WORDS} on a GPU",
    )


def run(args: argparse.Namespace) -> int:
    # Imported here, so that the other commands start without them.
    from ..collection.cluster import require_ray
    from ..collection.resuming import Run, journal_of

    output = Path(args.output or "")
    is_own_output = args.output and journal_of(output).exists()
    for name in args.inputs:
        if name != "-" and not Path(name).exists():
            raise ValueError(f"{name}: no such file or folder")
        if is_own_output and not args.input_format and Path(name).resolve() == output.resolve():
            raise ValueError(
                f"{name} holds an earlier run's output too: give --input-format, such as txt, "
                "to say which of its files to parse"
            )
    inputs = open_inputs(args, exclude=output if is_own_output else None)
    writer = open_writer(args, inputs)
    if args.ray:
        require_ray()
    parser = BatchParser(
        args.model,
        fingerprint(args.model),
        args.encoder,
        args.gpu_id,
        args.segment_only,
        args.keep_nodes,
        n_kernels=80,  # full batches have few shapes
    )
    if not args.inputs and sys.stdin and sys.stdin.isatty():
        report("Reading standard input. End it with Ctrl-D, or on Windows with Ctrl-Z.")
    unread = iter(paced := Paced(inputs))
    # A second document is waited for only to learn that it has no room.
    first = list(islice(unread, 1 if writer.target.many or writer.is_folder else 2))
    if not first:
        raise ValueError(NO_DOCUMENTS)
    writer.check_room(len(first))

    settings = {
        "model": parser.fingerprint,
        "choice of --segment-only": args.segment_only,
        "choice of --keep-nodes": args.keep_nodes or None,
        "--disrpt-tag": args.disrpt_tag,
    }
    with Run(writer, settings, needs_trees=not args.segment_only) as earlier:
        remaining = earlier.remaining(chain(first, unread))
        first = list(islice(remaining, 1))
        if earlier.n_done:
            report(f"note: keeping the {earlier.n_done:,} documents that {writer.path} has already")
        with closing(_parse(parser, chain(first, remaining), paced, args)) as parsed:
            items: Iterable[Item] = earlier.noted(chain.from_iterable(parsed if first else ()))
            if writer.format in ("rs3", "rs4"):
                items = map(_with_flat_lists, items)
            if writer.path or not sys.stdout.isatty():
                items = with_progress(items, inputs.n_documents(), lambda: earlier.n_done)
            status = write_all(items, writer, earlier.n_done, earlier.n_failed)
    for layer in _ROUTINE_LOSSES:
        del writer.losses[layer]
    report_losses(writer)
    return status


def _parse(
    parser: BatchParser, items: Iterable[Item], paced: Paced, args: argparse.Namespace
) -> Generator[Batch]:
    from ..collection.cluster import parse_on_ray
    from ..collection.workers import parse_in_workers

    default = GPU_BATCH_WORDS if args.gpu_id >= 0 else CPU_BATCH_WORDS
    stream = batches(items, args.batch_words or default, paced.is_paused)
    if args.ray:
        yield from parse_on_ray(parser, filter(None, stream), args.workers, args.ray)
    elif args.workers and args.workers > 1:
        yield from parse_in_workers(parser, stream, args.workers)
    else:
        yield from map(parser, stream)


def _with_flat_lists(item: Item) -> Item:
    if not isinstance(item, Document):
        return item
    # A node with no confidence is a person's, and stays as it was built.
    return item.with_tree(flatten(item.tree, keep=lambda branch: branch.confidence is None))


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
