"""The steps of project.yml that spaCy has no command for: `python -m spacy_c2r.training STEP`."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from ..cli import run_command
from ..discourse import Document
from ..formats import record
from . import fetching, gum, news_discourse

_FETCHERS = {"gum": fetching.fetch_gum, "news_discourse": fetching.fetch_news_discourse}
_READERS = {"gum": gum.read_splits, "news_discourse": news_discourse.read_splits}


def fetch(args: argparse.Namespace) -> None:
    _FETCHERS[args.corpus](args.source, Path("assets", args.corpus), args.checksum)


def convert(args: argparse.Namespace) -> None:
    write_splits(_READERS[args.corpus](Path("assets", args.corpus)), Path("corpus", args.corpus))


def treebank(args: argparse.Namespace) -> None:
    from .treebank import split_treebank, write_configs

    splits = split_treebank(args.folder)
    corpus, training = Path("corpus", args.name), Path("training", args.name)
    start_from = None if args.start_from == "none" else args.start_from
    content = args.content.lower() == "true"
    write_configs(splits["train"], corpus, training, args.encoder, start_from, content, args.epochs)
    write_splits(splits.items(), corpus)


def package(args: argparse.Namespace) -> None:
    import spacy

    from .callbacks import use_cache
    from .corpus import read_documents
    from .packaging import write_package
    from .platt_scaling import calibrate

    nlp = spacy.load(args.trained)
    use_cache(nlp, args.cache)
    calibrate(nlp, [document for path in args.dev for document in read_documents(path)])
    write_package(nlp, args.folder, args.version)
    print(f"Install it with: pip install ./{args.folder}")


def write_splits(splits: Iterable[tuple[str, list[Document]]], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for split, documents in splits:
        path = folder / f"{split}.jsonl"
        path.write_text("".join(map(record.dumps, documents)), encoding="utf-8")
        edus, nodes, labelled = (
            sum(len(d.tree.edus) for d in documents),
            sum(len(d.tree.branches) for d in documents),
            sum(bool(sentence.ndp) for d in documents for sentence in d.sentences),
        )
        print(
            f"{path}: {len(documents)} documents, {edus} EDUs, {nodes} nodes, "
            f"{labelled} sentences with a content type"
        )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m spacy_c2r.training")
    steps = parser.add_subparsers(dest="command", required=True)

    step = steps.add_parser("fetch", help="Fetch and verify a corpus into assets/.")
    step.add_argument("corpus", choices=_FETCHERS)
    step.add_argument("source")
    step.add_argument("checksum")
    step.set_defaults(run=fetch)

    step = steps.add_parser("convert", help="Write a fetched corpus as JSON records in corpus/.")
    step.add_argument("corpus", choices=_READERS)
    step.set_defaults(run=convert)

    step = steps.add_parser("treebank", help="Check and split a treebank, and write its configs.")
    step.add_argument("folder", type=Path)
    step.add_argument("name")
    step.add_argument("--encoder", required=True)
    step.add_argument("--start-from", required=True)
    step.add_argument("--content", required=True)
    step.add_argument("--epochs", type=int, required=True)
    step.set_defaults(run=treebank)

    step = steps.add_parser("package", help="Calibrate a pipeline and make it installable.")
    step.add_argument("trained")
    step.add_argument("folder", type=Path)
    step.add_argument("--dev", nargs="+", required=True)
    step.add_argument("--version", required=True)
    step.add_argument("--cache")
    step.set_defaults(run=package)
    return run_command(parser.parse_args())


if __name__ == "__main__":
    raise SystemExit(main())
