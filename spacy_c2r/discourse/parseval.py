"""Segmentation F1 and both Parsevals, over binary trees.

Positions count only the characters that are not white space, so two trees over the same text can
be scored whatever their tokenisation and segmentation.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from .tree import Tree

PARSEVAL_METRICS = ("span", "nuclearity", "relation", "full")
Extent = tuple[int, int]
Constituents = Mapping[Extent, tuple[str, str]]


@dataclass(frozen=True)
class Counts:
    correct: int = 0
    predicted: int = 0
    gold: int = 0

    def __add__(self, other: Counts) -> Counts:
        return Counts(
            self.correct + other.correct, self.predicted + other.predicted, self.gold + other.gold
        )

    @property
    def precision(self) -> float:
        return self.correct / (self.predicted or 1)

    @property
    def recall(self) -> float:
        return self.correct / (self.gold or 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.predicted + self.gold or 1)


def edu_extents(tree: Tree) -> list[Extent]:
    extents = []
    position = previous_end = 0
    for edu in tree.edus:
        start = position + _solid_length(tree.text[previous_end : edu.start])
        position = start + _solid_length(tree.text[edu.start : edu.end])
        extents.append((start, position))
        previous_end = edu.end
    return extents


def original_constituents(tree: Tree) -> Constituents:
    """The internal nodes, root included, each with its NS, SN or NN and its relation."""
    edus = edu_extents(tree)
    return {
        (edus[branch.start][0], edus[branch.end - 1][1]): (branch.nuclearity, branch.relation)
        for branch in tree.branches
    }


def rst_constituents(tree: Tree) -> Constituents:
    """The nodes under the root, leaves included, each with its N or S and its relation."""
    edus = edu_extents(tree)
    constituents = {}
    for branch in tree.branches:
        sides = roles(branch.nuclearity, branch.relation)
        for start, end in branch.parts:
            constituents[edus[start][0], edus[end - 1][1]] = sides[start != branch.start]
    return constituents


def roles(nuclearity: str, relation: str) -> list[tuple[str, str]]:
    """The N or S and the relation of a node's left part, and of its right part."""
    return [
        (role, "span" if role == "N" and nuclearity != "NN" else relation) for role in nuclearity
    ]


def parseval(gold: Constituents, predicted: Constituents) -> dict[str, Counts]:
    pairs = [(gold[extent], label) for extent, label in predicted.items() if extent in gold]
    correct = (
        len(pairs),
        sum(expected[0] == found[0] for expected, found in pairs),
        sum(expected[1] == found[1] for expected, found in pairs),
        sum(expected == found for expected, found in pairs),
    )
    return {
        metric: Counts(count, len(predicted), len(gold))
        for metric, count in zip(PARSEVAL_METRICS, correct, strict=True)
    }


def segmentation(gold: Tree, predicted: Tree) -> Counts:
    """Matches between the trees' EDU starts."""
    expected, found = ({start for start, _ in edu_extents(tree)} for tree in (gold, predicted))
    return Counts(len(expected & found), len(found), len(expected))


def tree_counts(gold: Tree, predicted: Tree) -> dict[str, Counts]:
    """`segmentation`, then `original_` and `rst_` with each of the four Parseval metrics."""
    counts = {"segmentation": segmentation(gold, predicted)}
    for name, constituents in (("original", original_constituents), ("rst", rst_constituents)):
        for metric, count in parseval(constituents(gold), constituents(predicted)).items():
            counts[f"{name}_{metric}"] = count
    return counts


def total(per_document: Iterable[Mapping[str, Counts]]) -> dict[str, Counts]:
    totals: dict[str, Counts] = {}
    for counts in per_document:
        for name, count in counts.items():
            totals[name] = totals.get(name, Counts()) + count
    return totals


def _solid_length(text: str) -> int:
    return sum(map(len, text.split()))
