"""`c2r convert`."""

import argparse
from dataclasses import replace

from ..discourse import Document
from ..discourse.transforms import binarize, coarse, coarsen, flatten
from ..formats import Failure
from .outputs import (
    add_input_arguments,
    add_output_arguments,
    open_inputs,
    open_writer,
    report_losses,
    write_all,
)

HELP = "Convert trees and EDUs between formats, with no model."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_output_arguments(parser)
    shape = parser.add_mutually_exclusive_group()
    shape.add_argument("--binarize", action="store_true", help="nest lists to the right, in pairs")
    shape.add_argument("--flatten", action="store_true", help="undo --binarize")
    parser.add_argument("--coarse", action="store_true", help="cut GUM's labels to their classes")


def run(args: argparse.Namespace) -> int:
    inputs = open_inputs(args, raw_text=False)
    writer = open_writer(args, inputs)
    status = write_all((_transform(item, args) for item in inputs), writer)
    report_losses(writer)
    return status


def _transform(item: Document | Failure, args: argparse.Namespace) -> Document | Failure:
    if isinstance(item, Failure):
        return item
    # Shape comes first, so that lists with different fine labels are not merged.
    if args.binarize or args.flatten:
        item = replace(item, tree=binarize(item.tree) if args.binarize else flatten(item.tree))
    if args.coarse:
        relations = frozenset((coarse(name), kind) for name, kind in item.relations)
        item = replace(item, tree=coarsen(item.tree), relations=relations)
    return item
