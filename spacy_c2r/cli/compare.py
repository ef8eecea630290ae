"""`c2r compare`."""

import argparse
import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

from ..discourse import Document, Tree
from ..discourse.agreement import agreement
from ..discourse.label_sets import Classes
from ..discourse.report import report as score
from ..discourse.transforms import binarize, coarsen
from ..formats import Failure, Inputs
from ..formats.pairing import pair_documents
from ..views import picture
from . import compare_table
from .classes import add_class_arguments, chosen_classes, own_classes
from .outputs import INPUTS, add_output_arguments, open_output, report, report_skipped

HELP = "Score trees or EDUs against gold ones, or annotators against each other, with no model."
_SUFFIXES = {".txt": "table", ".json": "json", ".html": "html"}
_ROLES = ("gold", "predicted", "second")
_Matched = dict[str, list[Document]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a file, a folder or -")
    parser.add_argument(
        "others",
        nargs="+",
        metavar="PREDICTED",
        help="the same, in any format; a second system is tested against the first",
    )
    parser.add_argument(
        "--agreement",
        action="store_true",
        help="the inputs are annotators: score each pair (the default for four or more)",
    )
    for side in _ROLES[:2]:
        parser.add_argument(
            f"--{side}-format", choices=INPUTS, metavar="NAME", help="default: by suffix"
        )
    add_class_arguments(parser)
    parser.add_argument("--differences", action="store_true", help="list the nodes that differ")
    parser.add_argument("--seed", type=int, default=0, help="for the paired bootstrap")
    add_output_arguments(
        parser, _SUFFIXES.values(), "the suffix of OUT, or table; html draws the trees side by side"
    )


def run(args: argparse.Namespace) -> int:
    paths = [args.gold, *args.others]
    is_agreement = args.agreement or len(paths) > len(_ROLES)
    format = _format(args, is_agreement)
    if is_agreement and len({Path(path).resolve() for path in paths}) < len(paths):
        raise ValueError("an annotator is given twice, which would raise the mean")
    formats = [args.gold_format, *[args.predicted_format] * len(args.others)]
    sides = {
        name: Inputs(path, given, raw_text=False, readers=INPUTS)
        for name, path, given in zip(
            paths if is_agreement else _ROLES, paths, formats, strict=False
        )
    }
    classes = chosen_classes(args)
    for inputs in sides.values():
        report_skipped(inputs)
        if args.classes:
            inputs.guard(args.classes)

    with open_output(args, *sides.values()) as write:
        groups, failures = _match(sides, combinations(sides, 2) if is_agreement else [(*sides,)])
        if args.coarse and not classes:
            classes = own_classes(d for g in groups.values() for side in g.values() for d in side)
        groups = {names: _prepare(matched, classes) for names, matched in groups.items()}
        if format == "html":
            [matched] = groups.values()
            write(picture.comparison(((gold, other) for gold, other in matched.values()), failures))
        else:
            result = _agreement(groups) if is_agreement else _scores(*groups.values(), args=args)
            result["not_scored"] = [failure._asdict() for failure in failures]
            is_json = format == "json"
            write(json.dumps(result, indent=2) + "\n" if is_json else compare_table.dumps(result))
    return 1 if failures else 0


def _format(args: argparse.Namespace, is_agreement: bool) -> str:
    suffix = ".txt" if args.output in (None, "-") else Path(args.output).suffix.lower()
    if (format := args.format or _SUFFIXES.get(suffix)) is None:
        raise ValueError(f"give --format, or an output that ends in {', '.join(_SUFFIXES)}")
    if format == "html" and len(args.others) > 1:
        raise ValueError("html draws two trees side by side: give two inputs")
    if args.differences and is_agreement:
        raise ValueError("--differences lists those of one pair: compare the two alone")
    return format


def _match(
    sides: Mapping[str, Inputs], groups: Iterable[tuple[str, ...]]
) -> tuple[dict[tuple[str, ...], _Matched], list[Failure]]:
    """The documents that each group of sides shares. Whatever is left out is reported, once."""
    read = {name: list(inputs) for name, inputs in sides.items()}
    shared, failures = {}, {}
    for names in groups:
        matched, unmatched = pair_documents({name: read[name] for name in names})
        failures.update({failure.error: failure for failure in unmatched})
        if matched:
            shared[names] = matched
    for error in failures:
        report(f"not scored: {error}")
    if not shared:
        raise ValueError("no documents could be compared")
    return shared, list(failures.values())


def _prepare(matched: _Matched, classes: Classes | None) -> _Matched:
    def prepared(document: Document) -> Document:
        tree = binarize(document.tree)
        return replace(document, tree=coarsen(tree, classes) if classes else tree)

    return {id_: list(map(prepared, documents)) for id_, documents in matched.items()}


def _trees(matched: _Matched) -> dict[str, list[Tree]]:
    return {id_: [document.tree for document in sides] for id_, sides in matched.items()}


def _agreement(groups: Mapping[tuple[str, ...], _Matched]) -> dict[str, Any]:
    return agreement({(one, other): _trees(matched) for (one, other), matched in groups.items()})


def _scores(matched: _Matched, *, args: argparse.Namespace) -> dict[str, Any]:
    result = score(_trees(matched), differences=args.differences, seed=args.seed)
    if 0 < len(result["segmentation_only"]) < len(matched):
        for id_ in result["segmentation_only"]:
            report(f"note: {id_} is scored for segmentation only, as one side has no tree")
    return result
