"""Ways to look into a tree: depths, heads, nuclei and search."""

from ..discourse import Node, Tree
from ..discourse.transforms import coarse


def depths(tree: Tree) -> dict[tuple[int, int], int]:
    """How far below its root each node is, by its range of EDUs."""
    depth = {(root.start, root.end): 0 for root in tree.roots}
    for branch in tree.branches:
        depth.update(dict.fromkeys(branch.parts, depth[branch.start, branch.end] + 1))
    return depth


def heads(tree: Tree) -> dict[tuple[int, int], int]:
    """The EDU that each node's first nuclei lead down to, by its range of EDUs."""
    head = {(index, index + 1): index for index in range(len(tree.edus))}
    for branch in reversed(tree.branches):
        head[branch.start, branch.end] = head[branch.parts[branch.nuclearity.index("N")]]
    return head


def nuclei(node: Node) -> list[Node]:
    """The EDUs that remain of a node when every satellite in it is dropped, in text order."""
    found, stack = [], [node]
    while stack:
        node = stack.pop()
        if node.is_leaf:
            found.append(node)
        stack += [child for child in reversed(node.children) if child.role == "N"]
    return found


def find(tree: Tree, relation: str) -> list[Node]:
    """The nodes with a relation, or with any relation of a class such as `causal`."""
    wanted = relation.casefold()
    return [
        Node(tree, branch.start, branch.end)
        for branch in tree.branches
        if wanted in (branch.relation.casefold(), coarse(branch.relation).casefold())
    ]
