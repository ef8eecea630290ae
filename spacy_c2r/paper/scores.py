"""The runs' scores: both Parsevals, accuracy by span length, and gains over the baselines."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ..discourse import Document
from ..discourse.comparison import SPAN_LENGTHS, by_span_length, pair_nodes
from ..discourse.parseval import PARSEVAL_METRICS, Counts, total, tree_counts
from ..discourse.transforms import binarize
from .bootstrap import compare
from .results import Run

BASELINE, _ROBERTA_BASELINE = "baseline", "roberta_baseline"
LABELS = ("nuclearity", "relation")
THRESHOLDS = (3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 15)
_LENGTHS = {
    **SPAN_LENGTHS,
    **{f">{threshold}": (threshold + 1, math.inf) for threshold in THRESHOLDS},
    **{f"≤{threshold}": (2, threshold) for threshold in THRESHOLDS},
}
_TESTED = [f"original_{metric}" for metric in PARSEVAL_METRICS]
_TESTED += [f"{label} {group}" for label in LABELS for group in SPAN_LENGTHS]
# With fewer, there are too few different resamples for an interval to mean anything.
_MIN_RESAMPLED = 5
Scores = dict[str, Any]
DocumentCounts = dict[str, Counts]


def baselines(variants: Collection[str]) -> dict[str, str]:
    """For each variant with content structure, the one without that has its RST encoder."""
    pairs = {v: _ROBERTA_BASELINE if v == "two_encoders" else BASELINE for v in variants}
    return {v: b for v, b in pairs.items() if b in variants and not v.endswith(BASELINE)}


def score_runs(gold: Sequence[Document], runs: Sequence[Run]) -> dict[str, Scores]:
    """The scores on `all` documents, and on the `news` where the corpus has genres."""
    counts: dict[str, list[list[DocumentCounts]]] = defaultdict(list)
    for run in runs:
        if [document.text for document in gold] != [parse.text for parse in run.parses]:
            raise ValueError(f"{run.variant}-{run.seed} parsed another test set: delete that run")
        counts[run.variant].append(list(map(_document_counts, gold, run.parses, strict=False)))
    news = [index for index, document in enumerate(gold) if document.extra.get("genre") == "news"]
    subsets: dict[str, Sequence[int]] = {"all": range(len(gold)), "news": news}
    return {
        name: _summary({v: [[s[i] for i in chosen] for s in seeds] for v, seeds in counts.items()})
        for name, chosen in subsets.items()
        if chosen
    }


def _document_counts(gold: Document, parse: Document) -> DocumentCounts:
    tree = binarize(gold.tree)
    counts = tree_counts(tree, parse.tree)
    del counts["segmentation"]
    for group, scores in by_span_length(pair_nodes(tree, parse.tree), _LENGTHS).items():
        for label in LABELS:
            # With the gold count on both sides, F1 is the accuracy on gold spans.
            found = scores[label]
            counts[f"{label} {group}"] = Counts(found.correct, found.gold, found.gold)
    return counts


def _summary(counts: Mapping[str, list[list[DocumentCounts]]]) -> Scores:
    """`counts` has each variant's counts by seed and document."""
    totals = {variant: list(map(total, seeds)) for variant, seeds in counts.items()}
    first = next(iter(counts))
    n_documents = len(counts[first][0])

    def select(variant: str, metric: str) -> list[list[Counts]]:
        return [[document[metric] for document in seed] for seed in counts[variant]]

    return {
        "documents": n_documents,
        "spans": {group: totals[first][0][f"relation {group}"].gold for group in _LENGTHS},
        "by_seed": {
            variant: {metric: [seed[metric].f1 for seed in seeds] for metric in seeds[0]}
            for variant, seeds in totals.items()
        },
        "bootstrap": {
            variant: {
                metric: compare(select(baseline, metric), select(variant, metric))._asdict()
                for metric in _TESTED
            }
            for variant, baseline in baselines(counts).items()
            if n_documents >= _MIN_RESAMPLED
        },
    }
