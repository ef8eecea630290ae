"""The gap between two variants, with an interval over both test documents and seeds."""

from collections.abc import Sequence

import numpy as np

from ..discourse.parseval import Counts
from ..discourse.significance import SAMPLES, Difference, summarize_differences

BySeedAndDocument = Sequence[Sequence[Counts]]


def compare(first: BySeedAndDocument, second: BySeedAndDocument) -> Difference:
    """A resample draws the same documents for both variants, and each one's seeds apart."""
    rng = np.random.default_rng(0)
    documents = _draws(rng, len(first[0]))
    one, other = (_f1(variant, _draws(rng, len(variant)), documents) for variant in (first, second))
    observed, *resampled = (other - one).tolist()
    return summarize_differences(observed, resampled)


def _draws(rng: np.random.Generator, n: int) -> np.ndarray:
    """How often each resample has each item. The first row is the data itself."""
    return np.vstack([np.ones(n), rng.multinomial(n, np.full(n, 1 / n), SAMPLES)])


def _f1(counts: BySeedAndDocument, seeds: np.ndarray, documents: np.ndarray) -> np.ndarray:
    table = np.array([[(2 * c.correct, c.predicted + c.gold) for c in seed] for seed in counts])
    correct, size = np.einsum("rs,rd,sdk->kr", seeds, documents, table)
    return correct / size.clip(min=1)
