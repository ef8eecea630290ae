"""What it costs to cut a text at each place, by its blocks, its sentences and its tree."""

import re
from bisect import bisect_left
from collections.abc import Callable
from itertools import pairwise

from ..discourse import Document
from ..discourse.blocks import Block
from ..discourse.scripts import is_closed
from .sentences import sentence_ranges

# A cut between sentences costs 1 at most. Each of these is a last resort before the next.
AFTER_LEAD_IN, IN_SENTENCE, IN_EDU, IN_WORD, AFTER_HEADING, IN_TOKEN = 2.0, 1e1, 1e3, 1e4, 1e5, 1e7
_BETWEEN_TREES, _WITHOUT_TREE = 1e-3, 0.25
_AT_BLOCK = 0.25  # a factor
_LONGEST_TITLE = 100  # characters
_LINE = re.compile(r"\S[^\n\r]*")


def boundary_costs(document: Document, fits: Callable[[int, int], bool]) -> dict[int, float]:
    """By character offset. A table or code has boundaries only if it does not fit: its lines."""
    text, blocks = document.text, document.blocks
    costs, opening = _tree_costs(document), sentence_starts(document)
    costs = dict.fromkeys((sentence.start for sentence in document.sentences), 1.0) | costs
    offsets = sorted(costs)
    found: dict[int, float] = {}
    for block in blocks:
        found[block.start] = costs.get(block.start, 1.0) * _AT_BLOCK
        if block.is_prose:
            inside = offsets[
                bisect_left(offsets, block.start + 1) : bisect_left(offsets, block.end)
            ]
            found |= {at: costs[at] + IN_SENTENCE * (at not in opening) for at in inside}
        elif not fits(block.start, block.end):
            found |= _line_costs(text, block)
    found[blocks[0].start] = AFTER_LEAD_IN  # only white space or filler is before it
    for block, following in pairwise(blocks):
        found[following.start] += AFTER_LEAD_IN * _leads_in(text, block)
    return found


def sentence_starts(document: Document) -> set[int]:
    return {document.tree.edus[start].start for start, _ in sentence_ranges(document)}


def _tree_costs(document: Document) -> dict[int, float]:
    """The larger the span that splits before an EDU, the less a cut there separates."""
    edus = document.tree.edus
    unjoined = _BETWEEN_TREES if document.tree.branches else _WITHOUT_TREE
    costs = dict.fromkeys((edu.start for edu in edus), unjoined)
    for branch in document.tree.branches:
        for split in branch.splits:
            costs[edus[split].start] = (branch.end - branch.start) ** -0.5
    return costs


def _line_costs(text: str, block: Block) -> dict[int, float]:
    """A table's header or a fence is no use alone, and code parts best after a blank line."""
    lines = list(_LINE.finditer(text, block.start, block.end))
    n_opening = 2 if block.kind == "table" else 1
    return {
        line.start(): IN_SENTENCE
        + IN_SENTENCE * (index < n_opening or not line[0].strip("`~"))
        + (text.count("\n", before.end(), line.start()) < 2)
        for index, (before, line) in enumerate(pairwise(lines))
    }


def _leads_in(text: str, block: Block) -> bool:
    """Whether it ends in a colon, or looks like a heading in a text that does not mark them."""
    words = text[block.start : block.end]
    is_short = block.kind == "paragraph" and len(words) <= _LONGEST_TITLE
    is_title = is_short and any(map(str.isalnum, words)) and not is_closed(words)
    return is_title or (block.is_prose and words.endswith((":", "：")))
