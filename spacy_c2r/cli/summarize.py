"""`c2r summarize`."""

import argparse
from typing import Any, get_args

from ..discourse import Document
from ..views.excerpts import check_budget
from ..views.summary import MAX_WORDS, UnitName, summary
from .excerpts import add_excerpt_arguments, write_excerpts
from .outputs import report

HELP = "Extract the central sentences of texts, or of stored trees with no model."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_excerpt_arguments(parser, default_format="txt")
    parser.add_argument("--max-words", type=int, default=MAX_WORDS, help="default: %(default)s")
    parser.add_argument(
        "--unit", choices=get_args(UnitName), default="sentence", help="default: %(default)s"
    )


def run(args: argparse.Namespace) -> int:
    check_budget("--max-words", args.max_words)

    def entries(document: Document) -> list[dict[str, Any]]:
        excerpts = summary(document, args.max_words, args.unit)
        if document.tree.edus and not excerpts:
            report(f"note: {document.id}: no {args.unit} fits in --max-words {args.max_words}")
        spans = [{"start": start, "end": end} for start, end, _ in excerpts]
        return [{"text": "\n".join(excerpt.text for excerpt in excerpts), "spans": spans}]

    return write_excerpts(args, entries)
