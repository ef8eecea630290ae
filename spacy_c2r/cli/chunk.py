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


def run(args: argparse.Namespace) -> int:
    check_budget("--max-tokens", args.max_tokens)

    def entries(document: Document) -> list[dict[str, Any]]:
        return [
            {"chunk": index, "start": start, "end": end, "text": text}
            for index, (start, end, text) in enumerate(chunks(document, args.max_tokens))
        ]

    return write_excerpts(args, entries)
