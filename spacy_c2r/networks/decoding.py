"""Top-down minimum-risk decoding: the tree with the most expected correct labelled spans."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

Span = tuple[int, int]
Options = Sequence[tuple[int, float]]  # a span's splits and their probabilities, likeliest first
Edge = tuple[int, int, int]

# A longer span takes one split, away from its ends, which keeps the work near linear.
MAX_SEARCHED = 400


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
    edges, flows = _explore(roots, split_options, threshold)
    if not edges:
        return [[] for _ in roots]
    conditionals = label_probabilities(edges)
    labels = conditionals.argmax(axis=1)
    numbers: dict[Span, int] = {}
    owners = [numbers.setdefault((start, end), len(numbers)) for start, _, end in edges]
    marginals = np.zeros((len(numbers), conditionals.shape[1]))
    np.add.at(marginals, owners, conditionals * np.array(flows)[:, None])
    gains = marginals[owners, labels].tolist()

    best: dict[Span, tuple[float, int]] = {}
    leaf = (0.0, -1)
    for index in sorted(range(len(edges)), key=lambda index: edges[index][2] - edges[index][0]):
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
) -> tuple[list[Edge], list[float]]:
    """Pass probability down from the roots, scoring each round's new spans in one call."""
    options: dict[Span, Options] = {}
    masses: dict[Span, float] = defaultdict(float)
    followed: dict[Span, int] = defaultdict(int)
    arrived = {root: 1.0 for root in roots if root[1] - root[0] > 1}
    while arrived:
        if new := [span for span in arrived if span not in options]:
            options.update(zip(new, split_options(new), strict=True))
        passed: dict[Span, float] = defaultdict(float)
        for span, extra in arrived.items():
            start, end = span
            mass = masses[span] = masses[span] + extra
            already = followed[span]
            for rank, (split, probability) in enumerate(options[span]):
                if rank and mass * probability < threshold:
                    break
                flow = probability * (extra if rank < already else mass)
                if end - start > MAX_SEARCHED:
                    flow = 1.0
                if split - start > 1:
                    passed[start, split] += flow
                if end - split > 1:
                    passed[split, end] += flow
                followed[span] = rank + 1
        arrived = passed
    edges, flows = [], []
    for span, count in followed.items():
        for split, probability in options[span][:count]:
            edges.append((span[0], split, span[1]))
            flows.append(masses[span] * probability)
    return edges, flows
