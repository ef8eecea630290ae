"""A tree as dependencies between EDUs, by the conventions of GUM's .rsd files."""

from typing import NamedTuple

from .tree import Tree


class Dependency(NamedTuple):
    """What an EDU attaches to. A root has no head and no relation.

    `depth` counts the nodes that the head already leads when this EDU's subtree joins it, which is
    all it takes to get the tree back.
    """

    head: int | None = None
    relation: str | None = None
    multinuclear: bool = False
    depth: int = 0


def dependencies(tree: Tree) -> list[Dependency]:
    """One for each EDU. A node's head is that of its nucleus, or of the first of several."""
    links = [Dependency()] * len(tree.edus)
    heads = {(index, index + 1): (index, 0) for index in range(len(tree.edus))}
    for branch in reversed(tree.branches):
        parts = branch.parts
        head, depth = heads[parts.pop(branch.nuclearity.index("N"))]
        for part in parts:
            dependent, _ = heads[part]
            links[dependent] = Dependency(head, branch.relation, branch.nuclearity == "NN", depth)
        heads[branch.start, branch.end] = head, depth + 1
    return links
