"""`python -m spacy_c2r.paper`, which the `paper` workflow of project.yml runs."""

import argparse
import shlex
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from spacy.cli._util import parse_config_overrides

from ..formats.console import run_command
from ..training import rst_dt
from ..training.__main__ import write_splits
from ..training.corpus import read_documents
from .runs import CONFIGS, Experiment


def run(args: argparse.Namespace) -> None:
    seeds = _seeds(args.variants, args.seeds)
    if args.epochs < 1:
        raise ValueError(f"the number of epochs must be 1 or more, not {args.epochs}")
    if find_spec("matplotlib") is None:
        raise ValueError("the plot needs matplotlib: pip install '.[paper]'")
    from .report import write_report

    corpus = Path("corpus", "gum")
    if args.rst_dt != "none":
        corpus = corpus.with_name("rst_dt")
        write_splits(list(rst_dt.read_splits(Path(args.rst_dt), args.rst_dt_dev)), corpus)
    gold = read_documents(corpus / "test.jsonl")
    experiment = Experiment(
        Path("training", args.name),
        corpus,
        args.epochs,
        args.encoder,
        args.rst_encoder,
        parse_config_overrides(shlex.split(args.overrides)),
        parse_config_overrides(shlex.split(args.parser_overrides), env_var=None),
        args.gpu_id,
    )
    profiler = experiment.profiler()
    runs = list(experiment.runs(seeds))
    write_report(gold, runs, profiler, Path("metrics", args.name, corpus.name))


def _seeds(variants: Sequence[str], default: int) -> dict[str, int]:
    known = sorted({path.stem for path in CONFIGS.glob("*.cfg")} - {"profiler"})
    seeds = {}
    for variant in variants:
        name, _, count = variant.partition(":")
        count = count or str(default)
        if name not in known:
            raise ValueError(f"{CONFIGS} has no variant {name!r}, only: {', '.join(known)}")
        if not count.isdecimal() or not int(count):
            raise ValueError(f"{name} needs 1 or more seeds, not {count}")
        seeds[name] = int(count)
    return seeds


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m spacy_c2r.paper")
    parser.add_argument("name", help="the experiment's folder in training/ and metrics/")
    parser.add_argument("--variants", nargs="+", required=True, metavar="NAME[:SEEDS]")
    parser.add_argument("--seeds", type=int, required=True)
    parser.add_argument("--epochs", type=int, required=True)
    parser.add_argument("--encoder", required=True, metavar="NAME[@REVISION]")
    parser.add_argument("--rst-encoder", required=True, metavar="NAME[@REVISION]")
    parser.add_argument("--rst-dt", default="none", metavar="FOLDER")
    parser.add_argument("--rst-dt-dev", type=Path, default=CONFIGS / "rst_dt_dev.txt")
    parser.add_argument("--overrides", default="")
    parser.add_argument("--parser-overrides", default="")
    parser.add_argument("--gpu-id", type=int, default=-1)
    parser.set_defaults(command="paper", run=run)
    return run_command(parser.parse_args(argv))


if __name__ == "__main__":
    raise SystemExit(main())
