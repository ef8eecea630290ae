"""`c2r evaluate`."""

import argparse
import json
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from typing import Any

from ..discourse.parseval import PARSEVAL_METRICS
from ..discourse.variations import VARIATIONS
from ..formats import Inputs
from .compare_table import percent, table
from .outputs import open_output

HELP = "Score a pipeline on gold EDUs, end to end, and on content types."
_TITLES = {
    "gold_edus": "Full, gold EDUs",
    "end_to_end": "Full, end to end",
    "segmentation": "Segmentation",
    "content_types": "Content types, micro",
}
_LABELS = {"fine": "fine labels", "coarse": "coarse labels", "unlabelled": "no relations"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="an installed pipeline, or its folder")
    parser.add_argument("corpus", metavar="CORPUS", help="an annotated file or folder")
    parser.add_argument(
        "--output", "-o", metavar="FILE", help="also write the scores here, as JSON"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")
    parser.add_argument("--vary", choices=VARIATIONS, help="retype or cut the texts first")
    parser.add_argument("--encoder", metavar="FOLDER", help="read the encoder from this folder")
    parser.add_argument("--gpu-id", type=int, default=-1, help="default: the CPU")
    parser.add_argument(
        "--cache",
        nargs="?",
        const="",
        metavar="FOLDER",
        help="keep word vectors for later runs (default folder: the one that training uses)",
    )


def run(args: argparse.Namespace) -> int:
    output = args.output and open_output(args, Inputs(args.corpus, raw_text=False))
    with output or nullcontext() as write:
        report = _evaluate(args)
        print("\n\n".join(_tables(report)))
        if write:
            write(json.dumps(report, indent=2) + "\n")
    return 0


def _evaluate(args: argparse.Namespace) -> dict[str, Any]:
    from ..pipeline.loading import load_pipeline
    from ..training.callbacks import use_cache
    from ..training.corpus import read_documents
    from ..training.evaluation import evaluate

    documents = read_documents(args.corpus)
    if args.vary:
        documents = [varied for document in documents for varied in VARIATIONS[args.vary](document)]
    nlp = load_pipeline(args.model, encoder=args.encoder, gpu_id=args.gpu_id)
    with tempfile.TemporaryDirectory() as scratch:
        # Each text is parsed twice, so even a cache for this run alone halves the time.
        use_cache(nlp, scratch if args.cache is None else args.cache)
        return evaluate(nlp, documents)


def _tables(report: Mapping[str, Any]) -> Iterator[str]:
    parts = {
        title.replace("Full", "Nuclearity") if "unlabelled" in report[key] else title: report[key]
        for key, title in _TITLES.items()
        if key in report
    }
    rows = [
        [
            title,
            *map(percent, (part["f1"], *part["interval"])),
            "" if (error := part["calibration_error"]) is None else f"{error:.3f}",
        ]
        for title, part in parts.items()
    ]
    yield f"Documents scored: {report['documents']}"
    yield table(["Score", "F1", "95% from", "to", "Calibration error"], rows)
    rows = [
        [
            f"{title.partition(', ')[2]}, {described}, {name} Parseval",
            *(percent(part[key].get(f"{name.lower()}_{metric}")) for metric in PARSEVAL_METRICS),
        ]
        for title, part in parts.items()
        for key, described in _LABELS.items()
        for name in ("original", "RST")
        if key in part
    ]
    if rows:
        yield table(["Trees", *map(str.capitalize, PARSEVAL_METRICS)], rows)
    if content := report.get("content_types"):
        scores = content["by_type"] | {"macro average": content["macro_f1"]}
        yield table(["Content type", "F1"], [[name, percent(f1)] for name, f1 in scores.items()])
    genres = sorted({genre for part in parts.values() for genre in part["by_genre"]})
    if genres:
        rows = [[g, *(percent(part["by_genre"].get(g)) for part in parts.values())] for g in genres]
        yield table(["Genre", *parts], rows)
