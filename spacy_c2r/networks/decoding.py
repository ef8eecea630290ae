"""Top-down minimum-risk decoding: the tree with the most expected correct labelled spans.

A span is labelled twice, as in the two Parsevals: with the relation between its parts, and with
its role in its parent.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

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
    label_probabilities: Callable[[list[Edge]], Tensor],
    roles: Sequence[Sequence[int]],
    threshold: float,
    role_weight: float,
) -> list[list[Decision]]:
    """The best tree under each root, parents first.

    A span's likeliest split is always searched, and any other that the tree has with probability
    `threshold` or more. So 0 is exact, and 1 is greedy decoding. `roles` numbers the roles that
    each label gives its two parts, and a right role counts for `role_weight` of a right label.
    """
    flows = _flows(roots, _explore(roots, split_options, threshold))
    edges = list(flows)
    if not edges:
        return [[] for _ in roots]
    conditionals = label_probabilities(edges).double()
    joint = conditionals * conditionals.new_tensor([*flows.values()])[:, None]
    marginals, role_marginals = _marginals(edges, joint, torch.tensor(roles, device=joint.device))
    top, chosen = (marginals + role_weight * role_marginals).max(dim=1)
    gains, labels = top.tolist(), chosen.tolist()
    probabilities = marginals.gather(1, chosen[:, None])[:, 0].tolist()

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
                tree.append(Decision(start, split, end, labels[index], probabilities[index]))
                stack += [(split, end), (start, split)]
        trees.append(tree)
    return trees


def _marginals(edges: Sequence[Edge], joint: Tensor, roles: Tensor) -> tuple[Tensor, Tensor]:
    """For each split and label, the probability that the tree has the span with that label, and
    the expected number of the two parts that it has in the roles that the label gives them."""
    starts, splits, ends = roles.new_tensor(edges).T
    opens, closes = torch.stack([starts, starts, splits]), torch.stack([ends, splits, ends])
    spans, (wholes, *parts) = (opens * (ends.max() + 1) + closes).unique(return_inverse=True)
    labelled = joint.new_zeros(len(spans), len(roles)).index_add_(0, wholes, joint)
    cast = joint.new_zeros(len(spans), int(roles.max()) + 1)
    for part, role in zip(parts, roles.T, strict=True):
        cast.index_add_(1, role, torch.zeros_like(labelled).index_add_(0, part, joint))
    left, right = (cast[part][:, role] for part, role in zip(parts, roles.T, strict=True))
    return labelled[wholes], left + right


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
