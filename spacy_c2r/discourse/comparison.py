"""Where two binary trees over one text agree: by relation, by span length, and node by node."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .parseval import Counts, original_constituents, parseval
from .tree import Node, Tree

# The groups of Li and Huang's Table 2: the least and most EDUs of each.
SPAN_LENGTHS: Mapping[str, tuple[float, float]] = {"2": (2, 2), "3-5": (3, 5), "6+": (6, math.inf)}


class NodePair(NamedTuple):
    """The two trees' nodes over one stretch of text. A tree that has none there gives None."""

    gold: Node | None
    predicted: Node | None

    @property
    def node(self) -> Node:
        """The gold node if there is one."""
        return next(node for node in self if node)

    @property
    def agrees(self) -> bool:
        return len({node and (node.nuclearity, node.relation) for node in self}) == 1


def pair_nodes(gold: Tree, predicted: Tree) -> list[NodePair]:
    """Every internal node of either tree, parents first."""
    expected, found = (
        dict(zip(original_constituents(tree), tree.nodes, strict=True))
        for tree in (gold, predicted)
    )
    extents = sorted(expected.keys() | found.keys(), key=lambda extent: (extent[0], -extent[1]))
    return [NodePair(expected.get(extent), found.get(extent)) for extent in extents]


def by_span_length(
    pairs: Iterable[NodePair], groups: Mapping[str, tuple[float, float]] = SPAN_LENGTHS
) -> dict[str, dict[str, Counts]]:
    """Original Parseval for each group of lengths in EDUs. The groups may overlap.

    A span that both trees have counts at its gold length. Recall is the accuracy on gold spans.
    """
    pairs = list(pairs)
    scores = {}
    for name, (least, most) in groups.items():
        chosen = [pair for pair in pairs if least <= pair.node.end - pair.node.start <= most]
        scores[name] = parseval(
            _labels(pair.gold for pair in chosen), _labels(pair.predicted for pair in chosen)
        )
    return scores


def confusion(pairs: Iterable[NodePair], label: str = "relation") -> Counter[tuple[str, str]]:
    """How often each (gold, predicted) `relation` or `nuclearity` occurs on a shared span."""
    return Counter(
        (getattr(gold, label), getattr(predicted, label))
        for gold, predicted in pairs
        if gold and predicted
    )


def by_relation(pairs: Iterable[NodePair]) -> dict[str, Counts]:
    """A node is correct when its span and its relation are. The commonest in gold come first."""
    scores: dict[str, Counts] = defaultdict(Counts)
    for gold, predicted in pairs:
        if gold:
            correct = predicted is not None and predicted.relation == gold.relation
            scores[str(gold.relation)] += Counts(correct=int(correct), gold=1)
        if predicted:
            scores[str(predicted.relation)] += Counts(predicted=1)
    return dict(sorted(scores.items(), key=lambda item: (-item[1].gold, item[0])))


def kappa(table: Counter[tuple[str, str]]) -> float | None:
    """Cohen's kappa of a confusion table. None if chance alone would give full agreement."""
    rows: Counter[str] = Counter()
    columns: Counter[str] = Counter()
    for (gold, predicted), count in table.items():
        rows[gold] += count
        columns[predicted] += count
    size = table.total()
    agreed = size * sum(table[label, label] for label in rows)
    chance = sum(count * columns[label] for label, count in rows.items())
    return (agreed - chance) / (size**2 - chance) if chance < size**2 else None


def _labels(nodes: Iterable[Node | None]) -> dict[tuple[int, int], tuple[str, str]]:
    """Keyed by position in the list, since the pairs may come from several documents."""
    return {
        (index, index): (str(node.nuclearity), str(node.relation))
        for index, node in enumerate(nodes)
        if node
    }
