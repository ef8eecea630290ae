"""`c2r chunk`."""

import argparse
from typing import Any

from ..discourse import Document
from ..views.chunks import MAX_TOKENS, chunks
from ..views.excerpts import check_budget
from .excerpts import add_excerpt_arguments, write_excerpts

HELP = "Cut texts into chunks for retrieval, or stored trees with no model."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_excerpt_arguments(parser, default_format="jsonl")
    parser.add_argument(
        "--max-tokens",
        type=int,
        default=MAX_TOKENS,
        help="words and punctuation marks in a chunk (default: %(default)s)",
    )
    parser.add_argument(
        "--overlap",
        type=int,
        default=0,
        metavar="N",
        help="whole sentences to repeat from the chunk before (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    check_budget("--max-tokens", args.max_tokens)
    check_budget("--overlap", args.overlap, least=0)

    def entries(document: Document) -> list[dict[str, Any]]:
        found = chunks(document, args.max_tokens, overlap=args.overlap)
        return [{"chunk": index, **chunk.to_json()} for index, chunk in enumerate(found)]

    return write_excerpts(args, entries)
