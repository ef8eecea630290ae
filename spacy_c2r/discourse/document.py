"""A text with whatever is known of its discourse structure."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .offsets import check_ranges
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
    `relations` are the (name, is_multinuclear) pairs that the source declared, used or not.
    `dropped` names what the source had that a Document cannot hold, such as signals.
    """

    tree: Tree
    sentences: tuple[Sentence, ...] = ()
    id: Any = None
    extra: Mapping[str, Any] = field(default_factory=dict)
    relations: frozenset[tuple[str, bool]] = frozenset()
    dropped: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_ranges(self.text, self.sentences, "sentence")

    @property
    def text(self) -> str:
        return self.tree.text
