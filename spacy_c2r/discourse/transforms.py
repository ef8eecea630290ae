"""Explicit changes to a tree's shape and labels. Each returns a new tree over the same EDUs."""

from collections.abc import Callable
from dataclasses import replace

from .document import Document
from .label_sets import Classes, classes_of, gum_class, rst_dt_class
from .tree import Branch, Tree


def binarize(tree: Tree) -> Tree:
    """Nest each multinuclear node of three or more members to the right: a (b (c d))."""
    branches = [
        branch._replace(start=start, splits=(split,))
        for branch in tree.branches
        for start, split in branch.parts[:-1]
    ]
    return Tree(tree.text, tree.edus, branches)


def flatten(tree: Tree, keep: Callable[[Branch], bool] = lambda branch: False) -> Tree:
    """Undo `binarize`: merge a multinuclear node with a last member of the same relation.

    A list nested on the left stays nested, because binarising would not bring it back. So does
    one that `keep` is true of.
    """
    unplaced = {(branch.start, branch.end): branch for branch in tree.branches}
    branches: list[Branch] = []
    for branch in tree.branches:
        if unplaced.pop((branch.start, branch.end), None) is None:
            continue
        splits = list(branch.splits)
        while (last := unplaced.get((splits[-1], branch.end))) and _same_list(branch, last):
            if keep(last):
                break
            splits += unplaced.pop((last.start, last.end)).splits
        branches.append(branch._replace(splits=tuple(splits)))
    return Tree(tree.text, tree.edus, branches)


def coarse(label: str) -> str:
    """A label's class, where the label alone tells it: `causal` for GUM's `causal-result`.

    A plain word such as `purpose` is in many label sets, so it is its own class.
    """
    return ("-" in label and (gum_class(label) or rst_dt_class(label))) or label


def coarsen(tree: Tree, classes: Classes | None = None) -> Tree:
    """Replace labels by their `classes`: by default, those of the set that they are all from."""
    classes = classes or classes_of(branch.relation for branch in tree.branches) or _no_class
    branches = [b._replace(relation=classes(b.relation) or b.relation) for b in tree.branches]
    return Tree(tree.text, tree.edus, branches)


def coarsen_document(document: Document, classes: Classes) -> Document:
    """Also replaces the labels of the secondary edges, and those that the source declared."""
    edges = document.secondary_edges
    return replace(
        document,
        tree=coarsen(document.tree, classes),
        relations=frozenset((classes(name) or name, kind) for name, kind in document.relations),
        secondary_edges=tuple(
            e._replace(relation=classes(e.relation) or e.relation) for e in edges
        ),
    )


def _no_class(label: str) -> None:
    return None


def _same_list(parent: Branch, child: Branch) -> bool:
    return parent.nuclearity == child.nuclearity == "NN" and parent.relation == child.relation
