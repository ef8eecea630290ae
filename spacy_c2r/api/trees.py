"""Searching a tree, and its other shapes."""

from typing import TYPE_CHECKING

from ..discourse import Node, Tree
from ..discourse import dependencies as _dependencies
from ..views import sentences, structure
from ..views.structure import nuclei as nuclei
from ..views.table import HEADER, Row, csv_rows, rows
from .arguments import Stored, document_of, with_spans

if TYPE_CHECKING:
    from spacy.tokens import Doc


def sentence_tree(doc: Doc | Stored) -> Tree:
    """The tree whose leaves are sentences."""
    return with_spans(doc, sentences.sentence_tree(document_of(doc)))


def find(doc: Doc | Stored, relation: str) -> list[Node]:
    """The nodes with a relation such as `causal-cause`, or any of a class such as `causal`."""
    document = document_of(doc)
    tree = with_spans(doc, document.tree)
    return [Node(tree, branch.start, branch.end) for branch in structure.find(document, relation)]


def dependencies(doc: Doc | Stored) -> list[_dependencies.Dependency]:
    """For each EDU, the index of its head and the relation to it."""
    return _dependencies.dependencies(document_of(doc).tree)


def table(doc: Doc | Stored) -> list[Row]:
    """A dictionary for each EDU, ready for `pandas.DataFrame`."""
    return rows(document_of(doc))


def to_csv(doc: Doc | Stored) -> str:
    """The table as CSV that is safe to open in a spreadsheet."""
    return HEADER + csv_rows(document_of(doc))
