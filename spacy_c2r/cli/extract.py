"""`c2r extract`."""

import argparse
from collections.abc import Sequence
from typing import Any

from ..discourse import Document
from ..formats import Target
from ..views.rows import KINDS, Row, cells, columns, finder, row_json
from ..views.structure import GUM_NAMES, relation_names, unknown_relation
from ..views.table import csv_lines
from .excerpts import add_excerpt_arguments, json_target, write_parsed

HELP = "List who said what, causes, main events or the uses of a relation, from texts or trees."


class _UnknownKindError(Exception):
    """Not a ValueError, which the writer would blame on one document before going on."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "kind", metavar="KIND", help=f"{', '.join(KINDS)}, or a relation or class such as causal"
    )
    add_excerpt_arguments(parser, default_format="jsonl", formats=("jsonl", "csv"))
    parser.add_argument(
        "--min-confidence", type=float, default=0, metavar="P", help="leave out rows below it"
    )


def run(args: argparse.Namespace) -> int:
    if not 0 <= args.min_confidence <= 1:
        raise ValueError(f"--min-confidence must be from 0 to 1, not {args.min_confidence}")
    kind = args.kind.casefold().replace("main_event", "main-event")
    find, known = finder(kind), {*KINDS, *GUM_NAMES}

    def rows(document: Document) -> Sequence[Row]:
        if kind not in known:
            known.update(relation_names(document))
        try:
            found = find(document)
        except ValueError as error:
            if kind in KINDS:
                raise
            if kind not in known:
                raise _UnknownKindError from error
            return []
        least = args.min_confidence
        return [row for row in found if row.confidence is None or row.confidence >= least]

    def entries(document: Document) -> list[dict[str, Any]]:
        return list(map(row_json, rows(document)))

    def table(document: Document) -> str:
        return csv_lines([document.id, *cells(row)] for row in rows(document))

    header = csv_lines([["id", *columns(kind)]])
    targets = {"jsonl": json_target(entries), "csv": Target(table, many=True, header=header)}
    try:
        status = write_parsed(args, targets, needs_trees=True)
    except _UnknownKindError:
        status = 1
    # With another treebank's labels, only the whole input shows that the name is none of them.
    if kind not in known:
        raise unknown_relation(args.kind, known)
    return status
