"""What the benchmarks of summaries and chunks share: their arguments, and GUM's text parsed."""

import argparse
from collections.abc import Callable
from pathlib import Path

from spacy_c2r.discourse import Document, Tree
from spacy_c2r.formats import Inputs, Writer
from spacy_c2r.training import gum


def arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("model", help="a pipeline's name or folder")
    parser.add_argument("split", choices=("train", "dev", "test"))
    parser.add_argument("--gum", type=Path, default=Path("assets/gum"), help="default: %(default)s")
    parser.add_argument(
        "--records", type=Path, help="a .jsonl file to keep the parses in, and to reuse them from"
    )
    return parser.parse_args()


def gold_and_parsed(
    args: argparse.Namespace, prepare: Callable[[str], str] = str
) -> list[tuple[Document, Document]]:
    """Each gold document, and the model's parse of `prepare` of its raw text."""
    gold = [gum.read_document(args.gum, name) for name in gum.split_names(args.gum)[args.split]]
    raw = [Document(Tree(prepare(document.text)), id=document.id) for document in gold]
    if args.records and args.records.exists():
        items = list(Inputs(args.records))
    else:
        import spacy

        from spacy_c2r.pipeline.parsing import parse_documents

        items = list(parse_documents(spacy.load(args.model), raw))
        if args.records:
            with Writer(args.records) as writer:
                for item in items:
                    writer.write(item)
    parsed = [item for item in items if isinstance(item, Document)]
    if [document.text for document in parsed] != [document.text for document in raw]:
        raise SystemExit("a document failed to parse, or --records holds other texts")
    return list(zip(gold, parsed, strict=True))
