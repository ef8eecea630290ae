"""What Enhanced RST adds to a tree: the words that signal a relation, and secondary edges.

Both hang on units, which are EDUs or nodes, given as ranges of EDUs.
"""

from collections.abc import Iterable
from typing import NamedTuple

from .parseval import roles
from .tree import Node, Tree

Extent = tuple[int, int]


class Signal(NamedTuple):
    """What marks the relation that the unit `source` has. `words` are character ranges."""

    source: Extent
    type: str
    subtype: str
    words: tuple[Extent, ...] = ()
    status: str | None = None


class SecondaryEdge(NamedTuple):
    """A relation between two units that the tree has no room for."""

    source: Extent
    target: Extent
    relation: str
    signals: tuple[Signal, ...] = ()


def check_units(tree: Tree, signals: Iterable[Signal], edges: Iterable[SecondaryEdge]) -> None:
    """Raise ValueError unless the tree has every unit that these hang on."""
    units = [(signal.source, "signal") for signal in signals]
    units += [(unit, "secondary edge") for edge in edges for unit in (edge.source, edge.target)]
    for (start, end), kind in units:
        node = Node(tree, start, end)
        if not (node.branch or (node.is_leaf and 0 <= start < len(tree.edus))):
            raise ValueError(f"a {kind} is on EDUs {start}:{end}, which are no node of the tree")


class Move:
    """Takes signals and edges from one tree to another over the same text, where they fit."""

    def __init__(self, old: Tree, new: Tree):
        self._old = old
        self._new = {(node.start_char, node.end_char): node for node in new.walk()}

    def signal(self, signal: Signal) -> Signal | None:
        """Its unit must still be there, with the same nuclearity and relation."""
        node = Node(self._old, *signal.source)
        role = _role(node)
        # A list that is merged into the list round it leaves its signals to its first member.
        while not (found := self._find(node)) and _is_sublist(node):
            node = node.children[0]
        if found and _role(found) == role:
            return signal._replace(source=(found.start, found.end))
        return None

    def edge(self, edge: SecondaryEdge) -> SecondaryEdge | None:
        """Both of its units must still be there."""
        source, target = (self._find(Node(self._old, *unit)) for unit in edge[:2])
        if not (source and target):
            return None
        extent = source.start, source.end
        signals = tuple(signal._replace(source=extent) for signal in edge.signals)
        return SecondaryEdge(extent, (target.start, target.end), edge.relation, signals)

    def _find(self, node: Node) -> Node | None:
        return self._new.get((node.start_char, node.end_char))


def _is_sublist(node: Node) -> bool:
    return node.nuclearity == "NN" and _role(node) == _role(node.children[0])


def _role(node: Node) -> tuple[str, str] | None:
    if not (parent := node.parent) or not (branch := parent.branch):
        return None
    return roles(branch.nuclearity, branch.relation)[node.start != branch.start]


def describe(signals: list[Signal], edges: list[SecondaryEdge]) -> list[str]:
    """How many of each there are and where, for a user, who counts EDUs from 1."""

    def name(unit: Extent) -> str:
        return f"{unit[0] + 1}-{unit[1]}" if unit[1] - unit[0] > 1 else str(unit[1])

    places = {
        "signal": [name(unit) for unit in sorted(signal.source for signal in signals)],
        "secondary edge": [f"{name(edge.source)} to {name(edge.target)}" for edge in edges],
    }
    return [
        f"{len(found)} {kind}{'s' * (len(found) > 1)} (EDUs {', '.join(dict.fromkeys(found))})"
        for kind, found in places.items()
        if found
    ]
