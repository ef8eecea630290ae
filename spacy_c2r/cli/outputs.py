"""The input and output options that commands share, and their reports on standard error."""

import argparse
import sys
from collections.abc import Iterable

from tqdm import tqdm

from ..discourse import Document
from ..formats import READERS, TARGETS, Failure, Inputs, Target, Writer
from ..formats.text import printable
from ..views import picture, table

OUTPUTS: dict[str, Target] = {
    **TARGETS,
    "html": Target(picture.section, many=True, header=picture.HEADER, footer=picture.FOOTER),
    "svg": Target(picture.svg),
    "csv": Target(table.csv_rows, many=True, header=table.HEADER),
}
NO_DOCUMENTS = "the input has no documents"
_MAX_NAMED = 5


def add_file_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds --input-format, --output and --format. The command adds its own `inputs`."""
    parser.add_argument(
        "--input-format",
        choices=READERS,
        help="default: by suffix, and txt for standard input; edus is one EDU a line",
    )
    parser.add_argument(
        "--output",
        "-o",
        metavar="OUT",
        help="a file, or a folder for one file a document (default: standard output)",
    )
    parser.add_argument(
        "--format",
        "-f",
        choices=OUTPUTS,
        help="default: the suffix of OUT, json for a folder, tree for standard output",
    )


def open_writer(args: argparse.Namespace, inputs: Inputs) -> Writer:
    return Writer(args.output, args.format, inputs=inputs, targets=OUTPUTS)


def write_all(
    items: Iterable[Document | Failure], writer: Writer, n_items: int = 0, n_failed: int = 0
) -> int:
    """Write everything, report failures and renamed files, and return the exit status.

    The counts start from those of an earlier run, if this one continues it.
    """
    with writer:
        for item in items:
            n_items += 1
            if failure := writer.write(item):
                n_failed += 1
                report(f"error: {failure.error}")
            while writer.renamed:
                id_, path = writer.renamed.pop()
                report(f"note: the document {id_!r} is written to {path}")
    if not n_items:
        raise ValueError(NO_DOCUMENTS)
    if n_failed and n_items > 1:
        report(f"{n_failed} of {n_items} documents failed")
    return 1 if n_failed else 0


def report_skipped(inputs: Inputs) -> None:
    if skipped := inputs.skipped:
        more = f" and {len(skipped) - _MAX_NAMED} more" if len(skipped) > _MAX_NAMED else ""
        report(f"note: skipped {', '.join(map(str, skipped[:_MAX_NAMED]))}{more}")


def report(message: str) -> None:
    tqdm.write(printable(message), sys.stderr)
