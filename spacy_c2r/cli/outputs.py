"""The input and output options that commands share, and their reports on standard error."""

import argparse
import re
import sys
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from types import ModuleType

from tqdm import tqdm

from ..discourse import Document
from ..formats import READERS, TARGETS, Failure, Fields, Inputs, Target, Writer, disrpt
from ..formats.readers import Reader
from ..formats.saving import Write, saving
from ..formats.targets import disrpt_targets
from ..formats.text import printable
from ..views import picture, table
from ..views.arrangement import check_limits


def _docbin() -> ModuleType:
    """Imported on use, as it needs spaCy."""
    from ..pipeline import docbin

    return docbin


INPUTS: dict[str, Reader] = {
    **READERS,
    "spacy": lambda stream, _, fields: _docbin().load_all(stream, fields),
}
OUTPUTS: dict[str, Target] = {
    **TARGETS,
    "spacy": TARGETS["jsonl"]._replace(
        dumps=lambda document: _docbin().dumps(document),
        loses=("signals", "secondary edges", "token annotations", "halves of surrogate pairs"),
        packer=lambda: _docbin().pack,
    ),
    "html": Target(
        picture.section,
        many=True,
        header=picture.HEADER,
        footer=picture.FOOTER,
        dumps_failure=picture.failure,
    ),
    "svg": Target(picture.svg),
    "csv": Target(table.csv_rows, many=True, header=table.HEADER),
}
NO_DOCUMENTS = "the input has no documents"
_PICTURES = ("html", "svg")
_MAX_NAMED = 5


def add_input_arguments(parser: argparse.ArgumentParser, is_optional: bool = False) -> None:
    parser.add_argument(
        "inputs",
        nargs="*" if is_optional else "+",
        metavar="INPUT",
        help=f"files, folders, or - for standard input{' (the default)' * is_optional}",
    )
    parser.add_argument(
        "--input-format",
        choices=INPUTS,
        metavar="NAME",
        help="%(choices)s (default: by suffix, else txt)",
    )
    for role in ("text", "id"):
        parser.add_argument(
            f"--{role}-field",
            default=role,
            metavar="NAME",
            help=f"the key or column that holds the {role} (default: {role})",
        )


def add_output_arguments(
    parser: argparse.ArgumentParser, formats: Collection[str], default: str
) -> None:
    parser.add_argument("--output", "-o", metavar="OUT", help="default: standard output")
    parser.add_argument("--format", "-f", choices=formats, help=f"default: {default}")
    parser.add_argument("--overwrite", action="store_true", help="replace OUT if it exists")


def add_writer_arguments(parser: argparse.ArgumentParser) -> None:
    """Those of `open_writer`, for the commands that write documents."""
    add_output_arguments(
        parser, OUTPUTS, "the suffix of OUT, json for a folder, tree for standard output"
    )
    parser.add_argument(
        "--disrpt-tag",
        choices=disrpt.TAGS,
        help="2023 writes BeginSeg=Yes, and 2024 Seg=B-seg (default: the input's, or 2024)",
    )
    parser.add_argument(
        "--depth", type=int, metavar="N", help="html, svg: fold the spans N levels below the root"
    )
    parser.add_argument(
        "--edus",
        type=_edu_range,
        metavar="FIRST-LAST",
        help="html, svg: draw only these, numbered as in the picture",
    )


def open_inputs(
    args: argparse.Namespace, raw_text: bool = True, exclude: Path | None = None
) -> Inputs:
    inputs = Inputs(
        args.inputs or "-",
        args.input_format,
        raw_text=raw_text,
        exclude=exclude,
        fields=Fields(args.text_field, args.id_field),
        readers=INPUTS,
    )
    report_skipped(inputs)
    return inputs


def open_writer(args: argparse.Namespace, inputs: Inputs) -> Writer:
    check_limits(args.depth, args.edus)
    targets = OUTPUTS | disrpt_targets(args.disrpt_tag)
    for name in _PICTURES:
        dumps = partial(OUTPUTS[name].dumps, depth=args.depth, edus=args.edus)  # type: ignore[call-arg]
        targets[name] = OUTPUTS[name]._replace(dumps=dumps)
    writer = Writer(
        args.output, args.format, inputs=inputs, targets=targets, overwrite=args.overwrite
    )
    if (args.depth is not None or args.edus) and writer.format not in _PICTURES:
        raise ValueError("--depth and --edus are for html and svg")
    return writer


def open_output(args: argparse.Namespace, *inputs: Inputs) -> AbstractContextManager[Write]:
    """For a single report. Do the work inside the block, so that a refusal comes first."""
    path = None if args.output in (None, "-") else Path(args.output)
    for one in inputs:
        one.protect(path)
    return saving(path, args.overwrite)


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
            elif isinstance(item, Document):
                _report_left_out(item)
            while writer.renamed:
                id_, path = writer.renamed.pop()
                report(f"note: the document {id_!r} is written to {path}")
        if not n_items:
            raise ValueError(NO_DOCUMENTS)
    if n_failed and n_items > 1:
        report(f"{n_failed} of {n_items} documents failed")
    return 1 if n_failed else 0


def _report_left_out(document: Document) -> None:
    if orphans := " and ".join(document.orphans):
        report(f"note: {document.id}: the new tree orphans {orphans}, which are left out")
    if pages := ", ".join(map(str, document.scanned_pages)):
        report(f"note: {document.id}: these pages are scanned, and need OCR to be read: {pages}")


def report_losses(writer: Writer) -> None:
    for layer, count in writer.losses.items():
        documents = "1 document" if count == 1 else f"{count} documents"
        report(f"note: not carried over to {writer.format}: {layer} ({documents})")


def report_skipped(inputs: Inputs) -> None:
    if skipped := inputs.skipped:
        more = f" and {len(skipped) - _MAX_NAMED} more" if len(skipped) > _MAX_NAMED else ""
        report(f"note: skipped {', '.join(map(str, skipped[:_MAX_NAMED]))}{more}")


def report(message: str) -> None:
    tqdm.write(printable(message), sys.stderr)


def _edu_range(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)[-–](\d+)", text)
    if not (match and 1 <= int(match[1]) <= int(match[2])):
        raise argparse.ArgumentTypeError(f"give a range such as 5-20, not {text!r}")
    return int(match[1]) - 1, int(match[2])
