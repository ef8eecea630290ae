"""Documents, trees, labels and scores. Nothing here needs spaCy or a model."""

from .blocks import Block
from .document import Document, Sentence
from .signals import SecondaryEdge, Signal
from .tree import Branch, Edu, Node, Tree

__all__ = [
    "Block",
    "Branch",
    "Document",
    "Edu",
    "Node",
    "SecondaryEdge",
    "Sentence",
    "Signal",
    "Tree",
]
