"""Seeded bootstraps of micro-averaged F1, which resample whole documents."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .parseval import Counts

SAMPLES = 2000


class Difference(NamedTuple):
    """The second system's F1 minus the first's, its 95% interval, and a two-sided p-value."""

    difference: float
    low: float
    high: float
    p: float


def bootstrap_interval(
    documents: Sequence[Counts], samples: int = SAMPLES, seed: int = 0
) -> tuple[float, float]:
    """The 95% percentile interval of F1."""
    return _interval(list(_resampled_f1(documents, samples, seed)))


def paired_bootstrap(
    first: Sequence[Counts], second: Sequence[Counts], samples: int = SAMPLES, seed: int = 0
) -> Difference:
    """Compare two systems' counts on the same documents, given in the same order."""
    if len(first) != len(second):
        raise ValueError(f"the systems were scored on {len(first)} and {len(second)} documents")
    # One seed draws the same documents for both, which is what pairs the test.
    scores = (_resampled_f1(system, samples, seed) for system in (first, second))
    differences = [other - one for one, other in zip(*scores, strict=True)]
    observed = sum(second, Counts()).f1 - sum(first, Counts()).f1
    result = summarize_differences(observed, differences)
    # Every resample of one document is that document, which is no evidence of anything.
    return result if len(first) > 1 else result._replace(p=1.0)


def summarize_differences(observed: float, resampled: list[float]) -> Difference:
    """p is the share of resampled differences that lie at least as far from the observed one as
    zero does, smoothed by one so that it is never zero."""
    extreme = sum(abs(value - observed) >= abs(observed) - 1e-12 for value in resampled)
    return Difference(observed, *_interval(resampled), (extreme + 1) / (len(resampled) + 1))


def _resampled_f1(documents: Sequence[Counts], samples: int, seed: int) -> Iterator[float]:
    if not documents or samples < 1:
        raise ValueError("a bootstrap needs at least one document and one sample")
    rng = random.Random(seed)
    rows = [(counts.correct, counts.predicted, counts.gold) for counts in documents]
    for _ in range(samples):
        yield Counts(*map(sum, zip(*rng.choices(rows, k=len(rows)), strict=True))).f1


def _interval(values: list[float]) -> tuple[float, float]:
    ordered = sorted(values)
    tail = len(ordered) // 40
    return ordered[tail], ordered[-1 - tail]
