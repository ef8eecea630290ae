"""The options that replace labels by their classes, which `convert` and `compare` share."""

import argparse
import csv
from collections.abc import Iterable
from pathlib import Path

from ..discourse import Document
from ..discourse.label_sets import LABEL_SETS, Classes, classes_of
from ..formats.text import split_lines


def add_class_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--coarse", action="store_true", help="replace GUM's or RST-DT's labels by their classes"
    )
    parser.add_argument(
        "--classes",
        metavar="SET",
        help=f"the same, by the classes of {', '.join(LABEL_SETS)}, "
        "or of a file with a label and its class on each line",
    )


def chosen_classes(args: argparse.Namespace) -> Classes | None:
    """Those that --classes names."""
    if args.classes is None or args.classes in LABEL_SETS:
        return LABEL_SETS.get(args.classes)
    if not (path := Path(args.classes)).exists():
        raise ValueError(f"--classes takes {', '.join(LABEL_SETS)} or a file, and not {path}")
    try:
        mapping = _read_mapping(split_lines(path.read_bytes()))
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None
    return lambda label: mapping.get(label.casefold())


def own_classes(documents: Iterable[Document]) -> Classes:
    """Those of the label set that the documents use and declare."""
    documents = list(documents)
    used = {branch.relation for document in documents for branch in document.tree.branches}
    declared = {name for document in documents for name, _ in document.relations}
    if classes := classes_of(used | declared) or (not used and classes_of(())):
        return classes
    raise ValueError(
        f"--coarse cannot tell which label set has {', '.join(sorted(used)[:8])}: give --classes "
        f"with {', '.join(LABEL_SETS)}, or a file with a label and its class on each line"
    )


def _read_mapping(lines: list[str]) -> dict[str, str]:
    mapping: dict[str, str] = {}
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("#"):
            continue
        delimiter = next((mark for mark in "\t,;" if mark in line), " ")
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))]
        if len(cells := list(filter(None, cells))) != 2:
            raise ValueError(f"line {number} needs a label and its class, with a tab between them")
        label, name = cells
        if mapping.setdefault(label.casefold(), name) != name:
            raise ValueError(f"line {number} gives {label!r} a second class")
    if not mapping:
        raise ValueError("the file gives no label a class")
    return mapping
