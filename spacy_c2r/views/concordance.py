"""Each use of a relation: its two sides, and the text around them."""

from itertools import pairwise
from typing import NamedTuple

from ..discourse import Document
from .excerpts import Excerpt
from .structure import find

CONTEXT_EDUS = 2
# Whole sides would make the lines of a deep tree quadratic in the length of its text.
MAX_SIDE_EDUS = 50


class Line[Piece](NamedTuple):
    """`nuclearity` gives the roles of `left` and `right`. At a text's edge, a context is None."""

    relation: str
    nuclearity: str
    before: Piece | None
    left: Piece
    right: Piece
    after: Piece | None
    confidence: float | None


def concordance(document: Document, relation: str) -> list[Line[Excerpt]]:
    """A line for each place where two children of such a node meet, in text order."""
    text, edus = document.text, document.tree.edus

    def excerpt(start: int, end: int) -> Excerpt:
        first, last = edus[max(start, 0)].start, edus[min(end, len(edus)) - 1].end
        return Excerpt(first, last, text[first:last])

    lines = []
    for branch in find(document, relation):
        for (start, split), (_, end) in pairwise(branch.parts):
            start, end = max(start, split - MAX_SIDE_EDUS), min(end, split + MAX_SIDE_EDUS)
            line = Line(
                branch.relation,
                branch.nuclearity,
                excerpt(start - CONTEXT_EDUS, start) if start else None,
                excerpt(start, split),
                excerpt(split, end),
                excerpt(end, end + CONTEXT_EDUS) if end < len(edus) else None,
                branch.confidence,
            )
            lines.append(line)
    return sorted(lines, key=lambda line: line.right.start_char)
