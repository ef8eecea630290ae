"""Top-down minimum-risk decoding: the tree with the most expected correct labelled spans.

A span is labelled twice, as in the two Parsevals: with the relation between its parts, and with
its role in its parent. All the documents of a batch are searched at once. The search is many small
steps on the CPU, for which NumPy costs a fraction of what torch does.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

Span = tuple[int, int]
# From spans (n_spans, 2) to a logit for each of their inner boundaries, laid end to end.
SplitScorer = Callable[[np.ndarray], np.ndarray]
# From edges (n_edges, 3), each a start, a split and an end, to probabilities (n_edges, n_labels).
Labeller = Callable[[np.ndarray], np.ndarray]
# A longer span takes one split, away from its ends, which keeps the work near linear.
MAX_SEARCHED = 400


class Decision(NamedTuple):
    start: int
    split: int
    end: int
    label: int
    probability: float  # that the tree has this span with this label


class _Splits(NamedTuple):
    """Ways to split spans. The spans are numbered as they are met, from the roots."""

    edges: np.ndarray  # (n_splits, 3): start, split, end
    spans: np.ndarray  # (n_splits, 3): the numbers of the whole, the left part and the right part
    probabilities: np.ndarray  # given the whole
    is_taken: np.ndarray

    def select(self, rows: np.ndarray) -> _Splits:
        return _Splits(*(column[rows] for column in self))

    def parts(self) -> tuple[np.ndarray, np.ndarray]:
        """The number and the extent of each split's left part and then its right."""
        return self.spans[:, 1:].ravel(), self.edges[:, [0, 1, 1, 2]].reshape(-1, 2)

    def shares(self) -> np.ndarray:
        """What the pruned splits had goes to these, since most small spans lie under them all."""
        wholes = self.spans[:, 0]
        return self.probabilities / np.bincount(wholes, self.probabilities)[wholes]


def decode(
    roots: Sequence[Span],
    split_logits: SplitScorer,
    label_probabilities: Labeller,
    roles: Sequence[Sequence[int]],
    threshold: float,
    role_weight: float,
) -> list[list[Decision]]:
    """The best tree under each root, parents first.

    A span's likeliest split is always searched, and any other that the tree has with probability
    `threshold` or more. So 0 is exact, and 1 is greedy decoding. `roles` numbers the roles that
    each label gives its two parts, and a right role counts for `role_weight` of a right label.
    """
    if all(end - start == 1 for start, end in roots):
        return [[] for _ in roots]
    splits = _explore(roots, split_logits, threshold)
    splits = splits.select(np.argsort(splits.edges[:, 0] - splits.edges[:, 2], kind="stable"))
    joint = label_probabilities(splits.edges) * _flows(splits, len(roots))[:, None]
    marginals, role_marginals = _marginals(splits.spans, joint, np.array(roles))
    gains = marginals + role_weight * role_marginals
    labels = gains.argmax(axis=1)
    chosen = np.arange(len(labels)), labels
    columns = *splits.edges.T, labels, marginals[chosen]
    return [
        list(map(Decision, *(column[rows].tolist() for column in columns), strict=True))
        for rows in _best_trees(splits.spans, gains[chosen], len(roots))
    ]


def _explore(roots: Sequence[Span], split_logits: SplitScorer, threshold: float) -> _Splits:
    """The splits to search. A round passes probability one level down, and scores the spans that
    it reaches for the first time in one call."""
    numbers = {root: number for number, root in enumerate(roots)}
    new = np.array([root for root in roots if root[1] - root[0] > 1])
    splits = _likely_splits(new, split_logits, threshold, numbers)
    # For each span, the probability that has reached it in all, and in the last round.
    masses, arrived = np.zeros(len(numbers)), np.zeros(len(numbers))
    arrived[: len(roots)] = 1.0
    while len(rows := np.flatnonzero(arrived[splits.spans[:, 0]])):
        masses += arrived
        chances = masses[splits.spans[rows, 0]] * splits.probabilities[rows]
        splits.is_taken[rows] |= chances >= threshold
        taken = splits.select(rows[splits.is_taken[rows]])
        flows = arrived[taken.spans[:, 0]] * taken.shares()

        parts, extents = taken.parts()
        is_new = (masses[parts] == 0) & (extents[:, 1] - extents[:, 0] > 1)
        if is_new.any():
            _, distinct = np.unique(parts[is_new], return_index=True)
            more = _likely_splits(extents[is_new][distinct], split_logits, threshold, numbers)
            splits = _Splits(*map(np.concatenate, zip(splits, more, strict=True)))
            masses = np.append(masses, np.zeros(len(numbers) - len(masses)))
        arrived = np.bincount(parts, flows.repeat(2), len(numbers))
    return splits.select(splits.is_taken)


def _likely_splits(
    spans: np.ndarray, split_logits: SplitScorer, threshold: float, numbers: dict[Span, int]
) -> _Splits:
    """Those that could reach the threshold, and each span's likeliest, which is taken already.

    Their parts are added to `numbers`.
    """
    # Every inner boundary is a candidate, `places` leaves into the span that owns it.
    counts = spans[:, 1] - spans[:, 0] - 1
    firsts, owners = counts.cumsum() - counts, np.arange(len(spans)).repeat(counts)
    places, lengths = np.arange(len(owners)) - firsts[owners] + 1, counts[owners] + 1
    # A span of two has no choice, so it is not scored.
    logits = np.zeros(len(owners))
    if (counts > 1).any():
        logits[lengths > 2] = split_logits(spans[counts > 1])
    odds = np.exp(logits - np.maximum.reduceat(logits, firsts)[owners])
    probabilities = odds / np.add.reduceat(odds, firsts)[owners]

    is_searched = lengths <= MAX_SEARCHED
    logits[~is_searched & (np.abs(2 * places - lengths) > 0.75 * lengths)] = -np.inf
    tops = np.flatnonzero(logits == np.maximum.reduceat(logits, firsts)[owners])
    is_likeliest = np.zeros(len(owners), bool)
    is_likeliest[tops[np.searchsorted(tops, firsts)]] = True
    rows = np.flatnonzero(is_likeliest | (is_searched & (probabilities > threshold)))

    starts, ends = spans[owners[rows]].T
    edges = np.stack([starts, starts + places[rows], ends], axis=1)
    opens, closes = (edges[:, sides].ravel().tolist() for sides in ([0, 0, 1], [2, 1, 2]))
    found = [numbers.setdefault(span, len(numbers)) for span in zip(opens, closes, strict=True)]
    return _Splits(edges, np.array(found).reshape(-1, 3), probabilities[rows], is_likeliest[rows])


def _flows(splits: _Splits, n_roots: int) -> np.ndarray:
    """The probability that the tree has each split. They come longest span first."""
    masses = [1.0] * n_roots + [0.0] * int(splits.spans.max())
    for whole, left, right, share in zip(
        *splits.spans.T.tolist(), splits.shares().tolist(), strict=True
    ):
        masses[left] += masses[whole] * share
        masses[right] += masses[whole] * share
    return np.array(masses)[splits.spans[:, 0]] * splits.probabilities


def _marginals(
    spans: np.ndarray, joint: np.ndarray, roles: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each split and label, the probability that the tree has the span with that label, and
    the expected number of the two parts that it has in the roles that the label gives them."""
    # Most of the spans that were numbered are parts of splits that were never taken.
    used, spans = np.unique(spans, return_inverse=True)
    n_labels, n_roles = len(roles), roles.max() + 1
    wholes = spans[:, :1] * n_labels + np.arange(n_labels)
    left, right = (spans[:, 1 + side, None] * n_roles + roles[:, side] for side in range(2))
    labelled, cast = np.bincount(wholes.ravel(), joint.ravel()), np.zeros(len(used) * n_roles)
    for part in (left, right):
        np.add.at(cast, part.ravel(), joint.ravel())
    return labelled[wholes], cast[left] + cast[right]


def _best_trees(spans: np.ndarray, gains: np.ndarray, n_roots: int) -> list[list[int]]:
    """The splits, parents first, with the greatest total gain under each root."""
    wholes, lefts, rights = spans.T.tolist()
    totals: dict[int, float] = {}
    best: dict[int, int] = {}
    for row, gain in reversed(list(enumerate(gains.tolist()))):
        total = gain + totals.get(lefts[row], 0.0) + totals.get(rights[row], 0.0)
        if total > totals.get(wholes[row], -1.0):
            totals[wholes[row]], best[wholes[row]] = total, row
    trees = []
    for root in range(n_roots):
        tree, stack = [], [root]
        while stack:
            if (whole := stack.pop()) in best:
                tree.append(row := best[whole])
                stack += rights[row], lefts[row]
        trees.append(tree)
    return trees
