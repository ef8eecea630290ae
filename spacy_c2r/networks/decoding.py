"""Top-down minimum-risk decoding: the tree with the most expected correct labelled spans."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

Span = tuple[int, int]
Options = Sequence[tuple[int, float]]  # a span's splits and their probabilities, likeliest first
Edge = tuple[int, int, int]


class Decision(NamedTuple):
    start: int
    split: int
    end: int
    label: int
    probability: float  # that the tree has this span with this label


def decode(
    roots: Sequence[Span],
    split_options: Callable[[list[Span]], list[Options]],
    label_probabilities: Callable[[list[Edge]], np.ndarray],
    threshold: float,
) -> list[list[Decision]]:
    """The best tree under each root, parents first.

    A span's likeliest split is always searched, and any other that the tree has with probability
    `threshold` or more. So 0 is exact, and 1 is greedy decoding.
    """
    flows = _flows(roots, _explore(roots, split_options, threshold))
    edges = list(flows)
    if not edges:
        return [[] for _ in roots]
    conditionals = label_probabilities(edges)
    labels = conditionals.argmax(axis=1)
    numbers: dict[Span, int] = {}
    owners = [numbers.setdefault((start, end), len(numbers)) for start, _, end in edges]
    marginals = np.zeros((len(numbers), conditionals.shape[1]))
    np.add.at(marginals, owners, conditionals * np.array([*flows.values()])[:, None])
    gains = marginals[owners, labels].tolist()

    best: dict[Span, tuple[float, int]] = {}
    leaf = (0.0, -1)
    for index in reversed(range(len(edges))):
        start, split, end = edges[index]
        total = gains[index] + best.get((start, split), leaf)[0] + best.get((split, end), leaf)[0]
        if (start, end) not in best or total > best[start, end][0]:
            best[start, end] = total, index

    trees = []
    for root in roots:
        tree, stack = [], [root]
        while stack:
            if (span := stack.pop()) in best:
                index = best[span][1]
                start, split, end = edges[index]
                tree.append(Decision(start, split, end, int(labels[index]), gains[index]))
                stack += [(split, end), (start, split)]
        trees.append(tree)
    return trees


def _explore(
    roots: Sequence[Span], split_options: Callable[[list[Span]], list[Options]], threshold: float
) -> dict[Span, Options]:
    """The splits to search in each span. A round scores all its new spans in one call."""
    options: dict[Span, Options] = {}
    searched: dict[Span, Options] = {}
    masses: dict[Span, float] = defaultdict(float)
    arrived = {root: 1.0 for root in roots if root[1] - root[0] > 1}
    while arrived:
        if new := [span for span in arrived if span not in options]:
            options.update(zip(new, split_options(new), strict=True))
        passed: dict[Span, float] = defaultdict(float)
        for span, extra in arrived.items():
            mass = masses[span] = masses[span] + extra
            best, *others = options[span]
            searched[span] = [best, *(other for other in others if mass * other[1] >= threshold)]
            _pass_down(span, searched[span], extra, passed)
        arrived = passed
    return searched


def _flows(roots: Sequence[Span], searched: dict[Span, Options]) -> dict[Edge, float]:
    """The probability that the tree has each searched split, longest spans first."""
    masses: dict[Span, float] = defaultdict(float, dict.fromkeys(roots, 1.0))
    flows = {}
    for span in sorted(searched, key=lambda span: span[0] - span[1]):
        _pass_down(span, searched[span], masses[span], masses)
        for split, probability in searched[span]:
            flows[span[0], split, span[1]] = masses[span] * probability
    return flows


def _pass_down(span: Span, options: Options, mass: float, masses: dict[Span, float]) -> None:
    # The pruned splits' share goes to the others, since most small spans lie under them all.
    mass /= sum(probability for _, probability in options)
    start, end = span
    for split, probability in options:
        if split - start > 1:
            masses[start, split] += mass * probability
        if end - split > 1:
            masses[split, end] += mass * probability
