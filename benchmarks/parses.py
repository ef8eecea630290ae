"""What the benchmarks of views share: their arguments, a corpus parsed from raw text, intervals."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from spacy_c2r.discourse import Document, Tree
from spacy_c2r.formats import Inputs, record
from spacy_c2r.training import gum


def parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("model", help="a pipeline's name or folder")
    parser.add_argument("split", choices=gum.SPLITS)
    parser.add_argument("--gum", type=Path, default=Path("assets/gum"), help="default: %(default)s")
    parser.add_argument(
        "--records", type=Path, help="a .jsonl file that keeps this model's parses for other runs"
    )
    return parser


def arguments(description: str | None) -> argparse.Namespace:
    return parser(description).parse_args()


def parsed(args: argparse.Namespace, texts: Iterable[str]) -> list[Document]:
    """The model's parse of each text. Those that `--records` lacks are added to it."""
    texts, known = list(texts), {}
    if args.records and args.records.exists():
        known = {item.text: item for item in Inputs(args.records) if isinstance(item, Document)}
    if missing := [Document(Tree(text)) for text in dict.fromkeys(texts) if text not in known]:
        import spacy

        from spacy_c2r.pipeline.parsing import parse_documents

        new = list(parse_documents(spacy.load(args.model), missing))
        known |= {document.text: document for document in new}
        if args.records:
            with args.records.open("a", encoding="utf-8") as stream:
                stream.writelines(map(record.dumps, new))
    return [known[text] for text in texts]


def gold_and_parsed(
    args: argparse.Namespace, prepare: Callable[[str], str] = str
) -> list[tuple[Document, Document]]:
    """Each gold document of GUM, and the model's parse of `prepare` of its raw text."""
    gold = [gum.read_document(args.gum, name) for name in gum.split_names(args.gum)[args.split]]
    return list(zip(gold, parsed(args, (prepare(document.text) for document in gold)), strict=True))


def gain(ours: NDArray[np.float64], theirs: NDArray[np.float64]) -> str:
    """The mean difference of two scores of each document, with its paired bootstrap interval."""
    gains = ours - theirs
    resampled = np.random.default_rng(0).choice(gains, (2000, len(gains))).mean(axis=1)
    low, high = np.percentile(resampled, [2.5, 97.5])
    return f"{gains.mean():+.1f} (95% interval {low:+.1f} to {high:+.1f})"
