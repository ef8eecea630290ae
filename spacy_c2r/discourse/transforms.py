"""Explicit changes to a tree's shape and labels. Each returns a new tree over the same EDUs."""

from .tree import Branch, Tree


def binarize(tree: Tree) -> Tree:
    """Nest each multinuclear node of three or more members to the right: a (b (c d))."""
    branches = [
        branch._replace(start=start, splits=(split,))
        for branch in tree.branches
        for start, split in branch.parts[:-1]
    ]
    return Tree(tree.text, tree.edus, branches)


def flatten(tree: Tree) -> Tree:
    """Undo `binarize`: merge a multinuclear node with a last member of the same relation.

    A list nested on the left stays nested, because binarising would not bring it back.
    """
    unplaced = {(branch.start, branch.end): branch for branch in tree.branches}
    branches: list[Branch] = []
    for branch in tree.branches:
        if unplaced.pop((branch.start, branch.end), None) is None:
            continue
        splits = list(branch.splits)
        while (last := unplaced.get((splits[-1], branch.end))) and _same_list(branch, last):
            splits += unplaced.pop((last.start, last.end)).splits
        branches.append(branch._replace(splits=tuple(splits)))
    return Tree(tree.text, tree.edus, branches)


def coarse(label: str) -> str:
    """The class of a GUM relation: the part before the hyphen. `same-unit` is its own class."""
    return label if label.lower() == "same-unit" else label.partition("-")[0] or label


def coarsen(tree: Tree) -> Tree:
    branches = [branch._replace(relation=coarse(branch.relation)) for branch in tree.branches]
    return Tree(tree.text, tree.edus, branches)


def _same_list(parent: Branch, child: Branch) -> bool:
    return parent.nuclearity == child.nuclearity == "NN" and parent.relation == child.relation
