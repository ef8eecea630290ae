"""Ways to look into a tree: depths, heads, nuclei and search."""

from collections.abc import Collection
from difflib import get_close_matches

from ..discourse import Branch, Document, Node, Tree
from ..discourse.relations import RELATION_CLASSES, RELATIONS
from ..discourse.transforms import coarse

GUM_NAMES = frozenset({*RELATIONS, *RELATION_CLASSES})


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


def find(document: Document, relation: str) -> list[Branch]:
    """The branches with a relation, or with any relation of a class such as `causal`."""
    wanted = relation.casefold()
    found = [branch for branch in document.tree.branches if wanted in _names(branch.relation)]
    if not found and _is_mistyped(wanted, document):
        raise unknown_relation(relation, relation_names(document))
    return found


def relation_names(document: Document) -> set[str]:
    """The relations and classes that a document uses or declares."""
    labels = {branch.relation for branch in document.tree.branches}
    return set().union(*map(_names, labels.union(name for name, _ in document.relations)))


def unknown_relation(name: str, known: Collection[str]) -> ValueError:
    choices = sorted({*known, *GUM_NAMES})
    wanted = name.casefold()
    containing = [choice for choice in choices if wanted in choice]
    near = list(dict.fromkeys([*get_close_matches(wanted, choices), *containing]))[:5]
    advice = f"did you mean {', '.join(near)}?" if near else f"there are {', '.join(choices)}"
    return ValueError(f"{name!r} is not a relation or a class of relations: {advice}")


def _names(label: str) -> tuple[str, str]:
    return label.casefold(), coarse(label).casefold()


def _is_mistyped(wanted: str, document: Document) -> bool:
    """A tree from another treebank may just lack a relation that its neighbours have."""
    known = relation_names(document)
    if wanted in known or wanted in GUM_NAMES:
        return False
    if not known <= GUM_NAMES:
        return len(document.relations) > len({b.relation for b in document.tree.branches})
    # Other treebanks have labels that are spelt like GUM's classes, but none like its relations.
    is_gum = not known <= RELATION_CLASSES.keys()
    return is_gum or bool(get_close_matches(wanted, GUM_NAMES, cutoff=0.8))
