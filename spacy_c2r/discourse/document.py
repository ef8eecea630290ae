"""A text with whatever is known of its discourse structure."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from .blocks import Block, find_blocks
from .offsets import check_ranges
from .signals import Move, SecondaryEdge, Signal, describe
from .tree import Tree


class Sentence(NamedTuple):
    """Character offsets of a sentence, and its content type if that is known."""

    start: int
    end: int
    ndp: str | None = None
    confidence: float | None = None


@dataclass(frozen=True)
class Document:
    """What the formats read and write. Raw text has a tree with no EDUs.

    `extra` holds the keys of a JSON record that are not ours, which pass through unchanged.
    `relations` are the (name, is_multinuclear) pairs that the source declared, used or not, and
    `signal_types` its (type, subtype) pairs. `conllu` is the source itself, if that had tokens.
    `dropped` names what the source had that a Document cannot hold, and `orphans` describes the
    signals and secondary edges that a change of tree has cost. `scanned_pages` numbers the pages
    of a PDF that are pictures of text.
    """

    tree: Tree
    sentences: tuple[Sentence, ...] = ()
    id: Any = None
    extra: Mapping[str, Any] = field(default_factory=dict)
    relations: frozenset[tuple[str, bool]] = frozenset()
    dropped: tuple[str, ...] = ()
    signals: tuple[Signal, ...] = ()
    secondary_edges: tuple[SecondaryEdge, ...] = ()
    signal_types: frozenset[tuple[str, str]] = frozenset()
    conllu: str | None = field(default=None, repr=False, compare=False)
    orphans: tuple[str, ...] = ()
    scanned_pages: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        check_ranges(self.text, self.sentences, "sentence")

    @property
    def text(self) -> str:
        return self.tree.text

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        """The headings, paragraphs, list items, quotations, tables and code, found in the text."""
        return find_blocks(self.text)

    def with_tree(self, tree: Tree) -> Document:
        """Another tree over the same text, with the signals and secondary edges that fit it."""
        if not (self.signals or self.secondary_edges):
            return replace(self, tree=tree)
        move = Move(self.tree, tree)
        signals = [(signal, move.signal(signal)) for signal in self.signals]
        edges = [(edge, move.edge(edge)) for edge in self.secondary_edges]
        orphans = describe(
            [signal for signal, moved in signals if not moved],
            [edge for edge, moved in edges if not moved],
        )
        return replace(
            self,
            tree=tree,
            signals=tuple(moved for _, moved in signals if moved),
            secondary_edges=tuple(moved for _, moved in edges if moved),
            orphans=(*self.orphans, *orphans),
        )
