"""The spans that the parser trains on, and the split and label that it should give each."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .decoding import Span

NO_LABEL = -1
# What stands for the label of a node that has a nuclearity and no relation.
NUCLEARITY_ONLY = {"NS": -2, "SN": -3, "NN": -4}


class GoldNode(NamedTuple):
    start: int
    split: int
    end: int
    label: int

    def shifted(self, by: int) -> GoldNode:
        return GoldNode(self.start + by, self.split + by, self.end + by, self.label)


def explore(
    nodes: Sequence[GoldNode], own_splits: Callable[[list[Span]], list[int]], rate: float
) -> list[GoldNode]:
    """The dynamic oracle: go down from the roots, taking the model's own split at this rate.

    Each span aims for the boundary that comes first in the gold tree's breadth-first order.
    """
    node_at = {(node.start, node.end): node for node in nodes}
    children = {part for node in nodes for part in (node[:2], node[1:3])}
    frontier = [(span, node) for span, node in node_at.items() if span not in children]
    targets = []
    while frontier:
        strays = [span for span, _ in frontier if random.random() < rate]
        own = dict(zip(strays, own_splits(strays), strict=True)) if strays else {}
        parts = []
        for (start, end), node in frontier:
            # The highest gold node that splits inside the span is unique.
            while not start < node.split < end:
                node = node_at[node[:2] if node.split >= end else node[1:3]]
            targets.append(GoldNode(start, node.split, end, node.label))
            split = own.get((start, end), node.split)
            parts += [((start, split), node), ((split, end), node)]
        frontier = [(span, node) for span, node in parts if span[1] - span[0] > 1]
    return targets
