"""The steps of project.yml that spaCy has no command for: `python -m spacy_c2r.training STEP`."""

import argparse
import json
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from ..discourse import Document
from ..formats import record
from ..formats.console import run_command
from . import fetching, gum, news_discourse
from .multilingual import TREEBANKS

_FETCHERS: dict[str, Callable[[str, Path, str], None]] = {
    "gum": fetching.fetch_gum,
    "news_discourse": fetching.fetch_news_discourse,
    **{name: partial(fetching.fetch_treebank, treebank) for name, treebank in TREEBANKS.items()},
}
_READERS: dict[str, Callable[[Path], Iterable[tuple[str, list[Document]]]]] = {
    "gum": gum.read_splits,
    "news_discourse": news_discourse.read_splits,
    **{name: treebank.read_splits for name, treebank in TREEBANKS.items()},
}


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
    epochs = args.epochs, args.adapt_epochs
    write_configs(splits["train"], corpus, training, args.encoder, start_from, content, *epochs)
    write_splits(splits.items(), corpus)
    if args.adapt_epochs:
        _train_jointly(training / "adapt.cfg", training / "adapt", args.gpu_id, [])


def joint(args: argparse.Namespace) -> None:
    _train_jointly(args.config, args.output, args.gpu_id, args.overrides)


def _train_jointly(config: Path, output: Path, gpu_id: int, overrides: list[str]) -> None:
    from spacy.cli._util import parse_config_overrides, setup_gpu
    from spacy.util import load_config

    from .joint import train_jointly

    setup_gpu(gpu_id)
    train_jointly(load_config(config, parse_config_overrides(overrides)), output)


def package(args: argparse.Namespace) -> None:
    import spacy

    from .callbacks import use_cache
    from .corpus import read_documents
    from .packaging import write_package
    from .platt_scaling import calibrate

    stages = {name: _last_stage(Path("training", name)) for name in args.names}
    if not any(stages.values()):
        raise ValueError(f"training/ has no finished {' or '.join(stages)}: train one first")
    dev = [document for path in args.dev for document in read_documents(path)]
    for name, trained in stages.items():
        if trained:
            nlp, folder = spacy.load(trained), args.folder / name
            use_cache(nlp, args.cache)
            calibrate(nlp, dev)
            write_package(nlp, folder, args.version)
            print(f"Install it with: pip install ./{folder}")


def _last_stage(training: Path) -> Path | None:
    finals = (training / s for s in ("parser/model-best", "distil/model-last", "adapt/model-last"))
    return next((path for path in finals if path.is_dir()), None)


def score(args: argparse.Namespace) -> None:
    from ..pipeline.loading import load_pipeline
    from .callbacks import use_cache
    from .corpus import read_documents
    from .evaluation import evaluate, headline

    for name in args.names:
        nlp = load_pipeline(str(args.folder / name / name / "data"), gpu_id=args.gpu_id)
        use_cache(nlp, None)
        for corpus in args.corpora:
            report = evaluate(nlp, read_documents(corpus))
            path = Path("metrics", name, f"{corpus.parent.name}-{corpus.stem}.json")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(report, indent=2) + "\n")
            print(f"{path}: {headline(report)}")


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
    step.add_argument("--adapt-epochs", type=int, default=0)
    step.add_argument("--gpu-id", type=int, default=-1)
    step.set_defaults(run=treebank)

    step = steps.add_parser("joint", help="Adapt or distil an encoder, together with its heads.")
    step.add_argument("--gpu-id", type=int, default=-1)
    step.add_argument("config", type=Path)
    step.add_argument("output", type=Path)
    step.add_argument("overrides", nargs=argparse.REMAINDER)
    step.set_defaults(run=joint)

    step = steps.add_parser("score", help="Score packaged pipelines into metrics/.")
    step.add_argument("folder", type=Path)
    step.add_argument("names", nargs="+")
    step.add_argument("--corpora", nargs="+", type=Path, required=True)
    step.add_argument("--gpu-id", type=int, default=-1)
    step.set_defaults(run=score)

    step = steps.add_parser("package", help="Calibrate pipelines and make them installable.")
    step.add_argument("folder", type=Path)
    step.add_argument("names", nargs="+")
    step.add_argument("--dev", nargs="+", required=True)
    step.add_argument("--version", required=True)
    step.add_argument("--cache")
    step.set_defaults(run=package)
    return run_command(parser.parse_args())


if __name__ == "__main__":
    raise SystemExit(main())
