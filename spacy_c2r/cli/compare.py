"""`c2r compare`."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

from ..discourse import Document
from ..discourse.report import report as score
from ..discourse.transforms import binarize, coarsen
from ..formats import READERS, Failure, Inputs
from ..formats.pairing import pair_documents
from ..formats.writing import create
from ..views import picture
from . import compare_table
from .outputs import report, report_skipped

HELP = "Score trees or EDUs against gold ones, with no model."
_SUFFIXES = {".txt": "table", ".json": "json", ".html": "html"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a file, a folder or -")
    parser.add_argument("predicted", metavar="PREDICTED", help="the same, in any format")
    parser.add_argument("second", metavar="SECOND", nargs="?", help="a system to test against it")
    for side in ("gold", "predicted"):
        parser.add_argument(f"--{side}-format", choices=READERS, help="default: by suffix")
    parser.add_argument("--coarse", action="store_true", help="score the classes of GUM's labels")
    parser.add_argument("--differences", action="store_true", help="list the nodes that differ")
    parser.add_argument("--seed", type=int, default=0, help="for the paired bootstrap")
    parser.add_argument("--output", "-o", metavar="OUT", help="default: standard output")
    parser.add_argument(
        "--format",
        "-f",
        choices=_SUFFIXES.values(),
        help="html draws the trees side by side (default: the suffix of OUT, or table)",
    )


def run(args: argparse.Namespace) -> int:
    output = None if args.output in (None, "-") else Path(args.output)
    format = args.format or (_SUFFIXES.get(output.suffix.lower()) if output else "table")
    if format is None:
        raise ValueError(f"give --format, or an output that ends in {', '.join(_SUFFIXES)}")
    if format == "html" and args.second:
        raise ValueError("html draws one system beside the gold trees: leave out the second")
    sides = {
        "gold": Inputs(args.gold, args.gold_format, raw_text=False),
        "predicted": Inputs(args.predicted, args.predicted_format, raw_text=False),
    }
    if args.second:
        sides["second"] = Inputs(args.second, args.predicted_format, raw_text=False)
    for inputs in sides.values():
        report_skipped(inputs)
        inputs.protect(output)

    matched, failures = pair_documents(sides)
    for failure in failures:
        report(f"not scored: {failure.error}")
    if not matched:
        raise ValueError("no documents could be compared")
    matched = {id_: [_prepare(one, args) for one in all_] for id_, all_ in matched.items()}
    if format == "html":
        text: str = picture.comparison((gold, predicted) for gold, predicted in matched.values())
    else:
        text = _scores(matched, failures, format, args)
    if output:
        with create(output) as stream:
            stream.write(text)
    else:
        sys.stdout.write(text)
    return 1 if failures else 0


def _prepare(document: Document, args: argparse.Namespace) -> Document:
    tree = binarize(document.tree)
    return replace(document, tree=coarsen(tree) if args.coarse else tree)


def _scores(
    matched: dict[str, list[Document]],
    failures: list[Failure],
    format: str,
    args: argparse.Namespace,
) -> str:
    trees = {id_: [document.tree for document in sides] for id_, sides in matched.items()}
    result = score(trees, differences=args.differences, seed=args.seed)
    result["not_scored"] = [failure._asdict() for failure in failures]
    if 0 < len(result["segmentation_only"]) < len(trees):
        for id_ in result["segmentation_only"]:
            report(f"note: {id_} is scored for segmentation only, as one side has no tree")
    return json.dumps(result, indent=2) + "\n" if format == "json" else compare_table.dumps(result)
