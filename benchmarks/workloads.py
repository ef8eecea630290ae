"""Speed and peak memory on each kind of work.

short: sentences and articles. long: single long texts. collection: the command against nlp.pipe
on many sentences. memory: the command on few and many texts. files: convert and compare.
loading: the time to a first tree, beside spaCy's own start.
training: an epoch of the parser's stage, which first encodes the treebank unless that is cached.
Peak memory includes loading the model for the command and Ray, and leaves that out in Python.
"""

import argparse
import itertools
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from configparser import RawConfigParser
from pathlib import Path

from interfaces import C2R, INTERFACES, time_all, time_first_tree
from measuring import (
    argument_parser,
    count_words,
    in_new_process,
    print_table,
    seconds,
    start,
    take_words,
)

from spacy_c2r.discourse import Document
from spacy_c2r.formats import Inputs
from spacy_c2r.pipeline.loading import locate


def short(args: argparse.Namespace, documents: list[Document]) -> None:
    workloads = {
        "sentences": take_words(_sentences(documents), args.words),
        "articles": take_words((document.text for document in documents), args.words),
    }
    _print_speeds(args.models, workloads, args.interfaces)


def long(args: argparse.Namespace, documents: list[Document]) -> None:
    texts = [document.text for document in documents]
    workloads = {
        f"one text of {n:,} words": ["\n\n".join(take_words(texts, n))] for n in args.lengths
    }
    _print_speeds(args.long_models or args.models[-1:], workloads, args.long_interfaces)


def collection(args: argparse.Namespace, documents: list[Document]) -> None:
    texts = list(itertools.islice(itertools.cycle(_sentences(documents)), args.texts))
    _print_speeds(args.models[-1:], {f"{args.texts:,} sentences": texts}, ["pipe", "command"])


def memory(args: argparse.Namespace, documents: list[Document]) -> None:
    # Each text has a word of its own, as it is new words that would make memory grow.
    openings = itertools.cycle(" ".join(text.split()[:3]) for text in _sentences(documents))
    texts = [f"{next(openings)} {number}" for number in range(10 * args.texts)]
    workloads = {f"{n:,} texts of four words": texts[:n] for n in (args.texts, len(texts))}
    _print_speeds(args.models[-1:], workloads, ["command"])


def files(args: argparse.Namespace, documents: list[Document]) -> None:
    source = str(args.treebank / "train.jsonl")
    with tempfile.TemporaryDirectory() as folder:
        commands = {
            "convert JSON Lines to rs3": ["convert", source, "-o", f"{folder}/rs3", "-f", "rs3"],
            "convert rs3 to dis": ["convert", f"{folder}/rs3", "-o", f"{folder}/dis", "-f", "dis"],
            "compare rs3 with dis": ["compare", f"{folder}/rs3", f"{folder}/dis"],
        }
        print_table(
            [f"{Inputs(source).n_documents()} documents", "Seconds, with start-up"],
            ([name, f"{seconds(_run, *C2R, *rest):.1f}"] for name, rest in commands.items()),
        )


def loading(args: argparse.Namespace, documents: list[Document]) -> None:
    def medians(model: str) -> list[str]:
        runs = [in_new_process(time_first_tree, model) for _ in range(5)]
        return [f"{statistics.median(times):.2f}" for times in zip(*runs, strict=True)]

    heading = ["Median of five", "To `spacy.blank` (s)", "From then to the first tree (s)"]
    print_table(heading, ([model, *medians(model)] for model in args.models))


def training(args: argparse.Namespace, documents: list[Document]) -> None:
    folder = locate(args.models[-1])
    config = RawConfigParser()
    config.read(folder / "config.cfg")
    encoder = config["components.transformer.model"]
    overrides = {
        **{f"components.transformer.model.{k}": v for k, v in encoder.items() if k[0] != "@"},
        **{f"paths.{stage}": json.dumps(str(folder)) for stage in ("segmenter", "profiler")},
        **{f"paths.{split}": str(args.treebank / f"{split}.jsonl") for split in ("train", "dev")},
        "paths.adapted": json.dumps(str(folder)),
        "training.max_steps": "1000000",
        "training.eval_frequency": "1000000",
    }
    command = [sys.executable, "-m", "spacy", "train", "configs/c2rnet.cfg"]
    command += [part for key, value in overrides.items() for part in (f"--{key}", value)]
    # The first run fills the cache of vectors, and the other two differ by one epoch.
    first, one, two = (seconds(_run, *command, "--training.max_epochs", n) for n in "112")
    print_table(
        ["Parser's stage", "One epoch, first run (s)", "Again (s)", "Each further epoch (s)"],
        [[args.models[-1], *(f"{elapsed:.1f}" for elapsed in (first, one, two - one))]],
    )


def _sentences(documents: list[Document]) -> Iterator[str]:
    return (d.text[sentence.start : sentence.end] for d in documents for sentence in d.sentences)


def _run(*command: str) -> None:
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{result.stdout}{result.stderr}")


def _print_speeds(
    models: Sequence[str], workloads: Mapping[str, list[str]], interfaces: Sequence[str]
) -> None:
    def rows(model: str) -> Iterator[list[object]]:
        for workload, interface, elapsed, peak, start_up in time_all(model, workloads, interfaces):
            words = count_words(workloads[workload])
            cold = [round(words / (elapsed + start_up)), f"{start_up:.1f}"] if start_up else "--"
            yield [model, workload, INTERFACES[interface], round(words / elapsed), *cold, peak]

    heading = ["Pipeline", "Texts", "Through", "Words a second", "With start-up", "First tree (s)"]
    print_table([*heading, "Peak MiB"], (row for model in models for row in rows(model)))


def main() -> None:
    sections = {f.__name__: f for f in (short, long, collection, memory, files, loading, training)}
    parser = argument_parser(__doc__, words=2000)
    add = parser.add_argument
    add("--sections", nargs="+", choices=sections, default=[*sections][:-1], help="what to run")
    add("--interfaces", nargs="+", choices=INTERFACES, default=[*INTERFACES][:3], help="for short")
    add("--long-interfaces", nargs="+", choices=INTERFACES, default=["call"], help="for long")
    add(
        "--long-models",
        nargs="+",
        help="without it, long takes the last model, as later sections do",
    )
    add("--lengths", nargs="+", type=int, default=[10_000, 100_000], help="words in each long text")
    add("--texts", type=int, default=1000, help="in the collection; memory tries ten times as many")
    add("--treebank", type=Path, default="corpus/gum", help="has train.jsonl and dev.jsonl")
    args = parser.parse_args()
    documents = start(args)
    for name in args.sections:
        print(f"## {name.capitalize()}\n")
        sections[name](args, documents)


if __name__ == "__main__":
    main()
