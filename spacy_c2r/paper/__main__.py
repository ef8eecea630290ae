"""`python -m spacy_c2r.paper`, which the `paper` workflow of project.yml runs."""

import argparse
import shlex
from collections.abc import Sequence
from importlib.util import find_spec
from math import inf
from pathlib import Path

from spacy.cli._util import parse_config_overrides, setup_gpu

from ..formats.console import run_command
from ..training import rst_dt
from ..training.__main__ import write_splits
from ..training.corpus import read_documents
from .loop import Stopping
from .results import read_result, read_runs
from .runs import CONFIGS, Experiment, needs_profiler

STEPS = ("encode", "profiler", "train", "report")
VARIANTS = ("baseline", "one_hot", "c2rnet", "roberta_baseline", "two_encoders")


def run(args: argparse.Namespace) -> None:
    seeds = _seeds(args.variants, args.seeds)
    # Seed by seed, so that an unfinished experiment still compares every variant.
    wanted = [(v, seed) for seed in range(max(seeds.values())) for v in seeds if seed < seeds[v]]
    if args.seed is not None:
        wanted = [(variant, args.seed) for variant in seeds]
    if args.epochs is not None and args.epochs < 1:
        raise ValueError(f"the number of epochs must be 1 or more, not {args.epochs}")
    if "report" in args.only and find_spec("matplotlib") is None:
        raise ValueError("the plot needs matplotlib: pip install '.[paper]'")

    corpus = Path("corpus", "gum" if args.rst_dt == "none" else "rst_dt")
    if args.rst_dt != "none" and "encode" in args.only:
        write_splits(list(rst_dt.read_splits(Path(args.rst_dt), args.rst_dt_dev)), corpus)
    gold = read_documents(corpus / "test.jsonl")
    encoders = {"transformer": args.encoder, "rst_transformer": args.rst_encoder}
    experiment = Experiment(
        Path("training", args.name),
        corpus,
        args.epochs,
        {component: encoder for component, encoder in encoders.items() if encoder},
        parse_config_overrides(shlex.split(args.overrides)),
        parse_config_overrides(shlex.split(args.parser_overrides), env_var=None),
        Stopping(args.stop_after, args.time_limit, args.patience, args.min_epochs),
    )
    if args.gpu_id >= 0:
        setup_gpu(args.gpu_id)
    if "encode" in args.only:
        experiment.encode(seeds)
    if "profiler" in args.only and any(map(needs_profiler, seeds)):
        experiment.train_profiler()
    if "train" in args.only:
        for variant, seed in wanted:
            experiment.train_parser(variant, seed)
    if "report" in args.only:
        from .report import write_report

        runs = read_runs(experiment.runs_folder, wanted)
        profiler = read_result(experiment.folder / "profiler")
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
    parser.add_argument("--only", nargs="+", choices=STEPS, default=STEPS, help="the steps to run")
    parser.add_argument("--variants", nargs="+", default=VARIANTS, metavar="NAME[:SEEDS]")
    parser.add_argument("--seeds", type=int, default=3, help="runs of each variant")
    parser.add_argument("--seed", type=int, help="only the run with this seed, counted from 0")
    parser.add_argument("--epochs", type=int, help="fit the whole schedule into this many")
    parser.add_argument("--stop-after", type=int, default=inf, metavar="EPOCHS")
    parser.add_argument("--time-limit", type=float, default=inf, metavar="SECONDS")
    parser.add_argument("--patience", type=int, default=inf, metavar="EPOCHS")
    parser.add_argument("--min-epochs", type=int, default=60, help="before --patience applies")
    parser.add_argument("--encoder", metavar="NAME[@REVISION]")
    parser.add_argument("--rst-encoder", metavar="NAME[@REVISION]")
    parser.add_argument("--rst-dt", default="none", metavar="FOLDER")
    parser.add_argument("--rst-dt-dev", type=Path, default=CONFIGS / "rst_dt_dev.txt")
    parser.add_argument("--overrides", default="")
    parser.add_argument("--parser-overrides", default="")
    parser.add_argument("--gpu-id", type=int, default=-1)
    parser.set_defaults(command="paper", run=run)
    return run_command(parser.parse_args(argv))


if __name__ == "__main__":
    raise SystemExit(main())
