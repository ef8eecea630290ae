"""`c2r convert`."""

import argparse

from ..discourse import Document
from ..discourse.label_sets import Classes
from ..discourse.transforms import binarize, coarsen_document, flatten
from ..formats import Failure
from .classes import add_class_arguments, chosen_classes, own_classes
from .outputs import (
    add_input_arguments,
    add_writer_arguments,
    open_inputs,
    open_writer,
    report_losses,
    write_all,
)

HELP = "Convert trees and EDUs between formats, with no model."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_writer_arguments(parser)
    shape = parser.add_mutually_exclusive_group()
    shape.add_argument("--binarize", action="store_true", help="nest lists to the right, in pairs")
    shape.add_argument("--flatten", action="store_true", help="undo --binarize")
    add_class_arguments(parser)


def run(args: argparse.Namespace) -> int:
    inputs = open_inputs(args, raw_text=False)
    classes = chosen_classes(args)
    if args.classes:
        inputs.guard(args.classes)
    writer = open_writer(args, inputs)
    status = write_all((_transform(item, args, classes) for item in inputs), writer)
    report_losses(writer)
    return status


def _transform(
    item: Document | Failure, args: argparse.Namespace, classes: Classes | None
) -> Document | Failure:
    if isinstance(item, Failure):
        return item
    # Shape comes first, so that lists with different fine labels are not merged.
    if args.binarize or args.flatten:
        item = item.with_tree(binarize(item.tree) if args.binarize else flatten(item.tree))
    if classes or args.coarse:
        try:
            return coarsen_document(item, classes or own_classes([item]))
        except ValueError as error:
            return Failure(item.id, f"{item.id}: {error}")
    return item
