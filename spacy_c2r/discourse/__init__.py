"""Trees, labels and scores, on the standard library alone."""

from .document import Document, Sentence
from .tree import Branch, Edu, Node, Tree

__all__ = ["Branch", "Document", "Edu", "Node", "Sentence", "Tree"]
