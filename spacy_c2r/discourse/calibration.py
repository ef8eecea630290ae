"""How well confidences match the rate at which decisions are right."""

from collections import defaultdict
from collections.abc import Sequence

from .document import Document
from .parseval import edu_extents, original_constituents

Outcome = tuple[float, bool]


def edu_outcomes(gold: Document, predicted: Document) -> list[Outcome]:
    """A predicted EDU is right if a gold one starts where it does."""
    starts = {start for start, _ in edu_extents(gold.tree)}
    pairs = zip(predicted.tree.edus, edu_extents(predicted.tree), strict=True)
    return [(edu.confidence or 0.0, start in starts) for edu, (start, _) in pairs]


def node_outcomes(gold: Document, predicted: Document) -> list[Outcome]:
    """A predicted node is right if its span, nuclearity and relation all are."""
    expected = original_constituents(gold.tree)
    pairs = zip(predicted.tree.branches, original_constituents(predicted.tree).items(), strict=True)
    return [(b.confidence or 0.0, expected.get(extent) == label) for b, (extent, label) in pairs]


def content_outcomes(gold: Document, predicted: Document) -> list[Outcome]:
    pairs = zip(gold.sentences, predicted.sentences, strict=True)
    return [(s.confidence or 0.0, s.ndp == expected.ndp) for expected, s in pairs if expected.ndp]


def calibration_error(outcomes: Sequence[Outcome], n_bins: int = 10) -> float:
    """Expected calibration error, over bins of equal width."""
    gaps: dict[int, float] = defaultdict(float)
    for confidence, right in outcomes:
        gaps[min(int(confidence * n_bins), n_bins - 1)] += confidence - right
    return sum(map(abs, gaps.values())) / (len(outcomes) or 1)
