"""The RST tree. It is stored flat, so nothing here recurses, however deep the tree."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from .offsets import check_ranges
from .scripts import joints, one_line

NUCLEARITIES = ("NS", "SN", "NN")
_MAX_INDENT = 40


class Edu(NamedTuple):
    """Character offsets of a discourse unit, and the probability that one starts there."""

    start: int
    end: int
    confidence: float | None = None


class Branch(NamedTuple):
    """An internal node over EDUs `start` to `end`, whose children meet at `splits`."""

    start: int
    end: int
    splits: tuple[int, ...]
    nuclearity: str
    relation: str
    confidence: float | None = None

    @property
    def parts(self) -> list[tuple[int, int]]:
        return list(pairwise((self.start, *self.splits, self.end)))

    def shifted(self, by: int) -> Branch:
        splits = tuple(split + by for split in self.splits)
        return self._replace(start=self.start + by, end=self.end + by, splits=splits)


class Tree:
    """An immutable RST tree over a text. EDUs that no branch joins make it a forest.

    Trees are equal when their EDUs have the same words and their branches the same extent and
    labels. Confidences and the white space between EDUs do not count.
    """

    text: str
    edus: tuple[Edu, ...]
    branches: tuple[Branch, ...]  # parents first, then left to right
    _branch_at: dict[tuple[int, int], Branch]
    _parent_of: dict[tuple[int, int], Branch]
    _roots: tuple[tuple[int, int], ...]
    _span_at: Callable[[int, int], Any] | None = None

    def __init__(self, text: str, edus: Iterable[Edu] = (), branches: Iterable[Branch] = ()):
        edus = tuple(edus)
        check_ranges(text, edus, "EDU")
        ordered = tuple(sorted(branches, key=lambda branch: (branch.start, -branch.end)))
        branch_at = _index_branches(ordered, len(edus))
        parent_of = {part: branch for branch in ordered for part in branch.parts}
        vars(self).update(
            text=text,
            edus=edus,
            branches=ordered,
            _branch_at=branch_at,
            _parent_of=parent_of,
            _roots=_find_roots(ordered, parent_of, len(edus)),
        )

    @classmethod
    def from_texts(cls, texts: Iterable[str], branches: Iterable[Branch] = ()) -> Tree:
        """Build a tree whose text is the EDUs' texts, trimmed and spaced as its script is."""
        trimmed = [text.strip() for text in texts]
        pieces: list[str] = []
        edus, end = [], 0
        for joint, text in zip(joints(trimmed), trimmed, strict=True):
            end += len(joint) + len(text)
            edus.append(Edu(end - len(text), end))
            pieces += joint, text
        return cls("".join(pieces), edus, branches)

    def with_spans(self, span_at: Callable[[int, int], Any]) -> Tree:
        """The same tree, whose nodes get their `span` from character offsets by `span_at`."""
        tree = copy.copy(self)
        vars(tree)["_span_at"] = span_at
        return tree

    @property
    def roots(self) -> tuple[Node, ...]:
        return tuple(Node(self, *extent) for extent in self._roots)

    @property
    def root(self) -> Node | None:
        """The top node, or None for an empty text."""
        if len(self._roots) > 1:
            raise ValueError(f"this is a forest of {len(self._roots)} trees: use `roots`")
        return Node(self, *self._roots[0]) if self._roots else None

    @property
    def nodes(self) -> tuple[Node, ...]:
        """The internal nodes, parents first."""
        return tuple(Node(self, branch.start, branch.end) for branch in self.branches)

    @property
    def leaves(self) -> tuple[Node, ...]:
        return tuple(Node(self, index, index + 1) for index in range(len(self.edus)))

    @property
    def edu_texts(self) -> tuple[str, ...]:
        return tuple(self.text[edu.start : edu.end] for edu in self.edus)

    def walk(self) -> Iterator[Node]:
        """Every node, leaves included, parents first."""
        for root in self.roots:
            yield from root.walk()

    def _identity(self) -> tuple[Any, ...]:
        words = tuple(map(one_line, self.edu_texts))
        return words, tuple(branch[:-1] for branch in self.branches)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tree):
            return NotImplemented
        return self is other or self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("a Tree is immutable")

    def __delattr__(self, name: str) -> None:
        raise AttributeError("a Tree is immutable")

    def __getstate__(self) -> dict[str, Any]:
        # The link to a Doc would drag the Doc and its vocabulary into the pickle.
        return {name: value for name, value in vars(self).items() if name != "_span_at"}

    def __repr__(self) -> str:
        return f"<Tree of {len(self.edus)} EDUs and {len(self.branches)} relations>"

    def __str__(self) -> str:
        return "\n".join(map(str, self.roots)) or "(empty tree)"


@dataclass(frozen=True, slots=True, repr=False)
class Node:
    """A view of the subtree over EDUs `start` to `end`. A leaf has no nuclearity or relation."""

    tree: Tree = field(hash=False)
    start: int
    end: int

    @property
    def is_leaf(self) -> bool:
        return self.end - self.start == 1

    @property
    def branch(self) -> Branch | None:
        return self.tree._branch_at.get((self.start, self.end))

    @property
    def nuclearity(self) -> str | None:
        """NS, SN or NN: the roles of this node's children."""
        return branch.nuclearity if (branch := self.branch) else None

    @property
    def relation(self) -> str | None:
        """The relation between this node's children."""
        return branch.relation if (branch := self.branch) else None

    @property
    def confidence(self) -> float | None:
        return (self.branch or self.tree.edus[self.start]).confidence

    @property
    def children(self) -> tuple[Node, ...]:
        parts = branch.parts if (branch := self.branch) else ()
        return tuple(Node(self.tree, *part) for part in parts)

    @property
    def parent(self) -> Node | None:
        branch = self.tree._parent_of.get((self.start, self.end))
        return Node(self.tree, branch.start, branch.end) if branch else None

    @property
    def role(self) -> str | None:
        """N or S: what this node is to its parent. None for a root."""
        branch = self.tree._parent_of.get((self.start, self.end))
        return branch.nuclearity[self.start != branch.start] if branch else None

    @property
    def edus(self) -> tuple[Edu, ...]:
        return self.tree.edus[self.start : self.end]

    @property
    def start_char(self) -> int:
        return self.tree.edus[self.start].start

    @property
    def end_char(self) -> int:
        return self.tree.edus[self.end - 1].end

    @property
    def text(self) -> str:
        return self.tree.text[self.start_char : self.end_char]

    @property
    def span(self) -> Any:
        """The spaCy Span of this node, in a tree that came from `Doc._.rst`."""
        if self.tree._span_at is None:
            raise ValueError("this tree has no Doc: use `text`, or `start_char` and `end_char`")
        return self.tree._span_at(self.start_char, self.end_char)

    def walk(self) -> Iterator[Node]:
        """This node and all below it, parents first."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))

    def __repr__(self) -> str:
        label = "" if self.is_leaf else f" {self.nuclearity} {self.relation}"
        return f"<Node {self.start}:{self.end}{label}>"

    def __str__(self) -> str:
        lines = []
        stack = [(self, "", "")]
        while stack:
            node, lead, indent = stack.pop()
            if node.is_leaf:
                lines.append(f"{lead}[{node.start + 1}] {_printable(node.text)}")
                continue
            confidence = "" if node.confidence is None else f" {node.confidence:.2f}"
            lines.append(f"{lead}{_printable(node.relation or '')} ({node.nuclearity}){confidence}")
            # Unbounded indentation would make a deep tree's printout quadratic in size.
            if len(indent) > 3 * _MAX_INDENT:
                indent = "…  " + indent[6:]
            for index, child in enumerate(reversed(node.children)):
                fork, rail = ("├─", "│  ") if index else ("└─", "   ")
                stack.append((child, f"{indent}{fork} {child.role} ", indent + rail))
        return "\n".join(lines)


def _printable(text: str) -> str:
    """One line, with no control character for a terminal to act on."""
    return one_line(text).translate(dict.fromkeys([*range(32), *range(127, 160)], "\ufffd"))


def _index_branches(branches: Iterable[Branch], n_edus: int) -> dict[tuple[int, int], Branch]:
    branch_at = {}
    for branch in branches:
        if branch.start < 0 or branch.end > n_edus:
            problem = f"is outside the {n_edus} EDUs"
        elif not branch.splits or any(start >= end for start, end in branch.parts):
            problem = f"needs splits in order inside it, and has {list(branch.splits)}"
        elif branch.nuclearity not in NUCLEARITIES:
            problem = f"has nuclearity {branch.nuclearity!r}, not NS, SN or NN"
        elif branch.nuclearity != "NN" and len(branch.splits) > 1:
            problem = "has several splits, which only a multinuclear (NN) node may"
        elif not branch.relation:
            problem = "has no relation"
        elif (branch.start, branch.end) in branch_at:
            problem = "is given twice"
        else:
            branch_at[branch.start, branch.end] = branch
            continue
        raise ValueError(f"the node over EDUs {branch.start}:{branch.end} {problem}")
    for branch in branch_at.values():
        for start, end in branch.parts:
            if end - start > 1 and (start, end) not in branch_at:
                raise ValueError(
                    f"the node over EDUs {branch.start}:{branch.end} has a child over "
                    f"{start}:{end} that is missing"
                )
    return branch_at


def _find_roots(
    branches: Iterable[Branch], parent_of: dict[tuple[int, int], Branch], n_edus: int
) -> tuple[tuple[int, int], ...]:
    extents = [branch[:2] for branch in branches] + [(i, i + 1) for i in range(n_edus)]
    roots = sorted(extent for extent in extents if extent not in parent_of)
    for (start, end), (next_start, next_end) in pairwise(roots):
        if next_start < end:
            raise ValueError(
                f"the nodes over EDUs {start}:{end} and {next_start}:{next_end} overlap"
            )
    return tuple(roots)
