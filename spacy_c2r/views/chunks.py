"""Chunks for retrieval: the cheapest set of cuts that keeps every chunk within a budget."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..discourse import Document
from ..discourse.layout import paragraph_starts
from .excerpts import UNSPACED, Excerpt, check_budget
from .sentences import sentence_ranges

MAX_TOKENS = 200

TOKEN = re.compile(rf"[^\W{UNSPACED}]+|\S")
# A cut between sentences costs under 1. Each of these is a last resort before the next.
_IN_SENTENCE, _IN_EDU, _IN_WORD, _IN_TOKEN = 1e1, 1e3, 1e5, 1e7
_BETWEEN_TREES, _BEFORE_BLANK = 1e-3, 1e-5
_AT_PARAGRAPH = 0.25  # a factor


class _Piece(NamedTuple):
    """Text that is never cut, and the cost of cutting just before it."""

    start: int
    end: int
    cost: float


def chunks(
    document: Document,
    max_tokens: int,
    length: Callable[[str], int] | None = None,
    tokens: Sequence[tuple[int, int]] | None = None,
) -> list[Excerpt]:
    """Consecutive chunks that hold every token once.

    A chunk's size is `length` of its text, or else its number of `tokens`. These are character
    ranges, by default of words and punctuation marks.
    """
    check_budget("max_tokens", max_tokens)
    text = document.text
    if not text.strip():
        return []
    tokens = tokens or [match.span() for match in TOKEN.finditer(text)]
    starts = [start for start, _ in tokens]

    def fits(start: int, end: int) -> bool:
        if length:
            return length(text[start:end]) <= max_tokens
        return bisect_left(starts, end) - bisect_left(starts, start) <= max_tokens

    pieces = list(_pieces(text, tokens, _boundary_costs(document), fits))
    return [Excerpt(start, end, text[start:end]) for start, end in _pack(pieces, fits)]


def _boundary_costs(document: Document) -> dict[int, float]:
    """The cost of a cut before each EDU and sentence, by character offset."""
    tree = document.tree
    costs = [_BETWEEN_TREES] * len(tree.edus)
    for branch in tree.branches:
        for split in branch.splits:
            costs[split] = (branch.end - branch.start) ** -0.5
    opening = {start for start, _ in sentence_ranges(document)}
    by_offset = dict.fromkeys((sentence.start for sentence in document.sentences), 1.0) | {
        edu.start: cost + (0 if index in opening else _IN_SENTENCE)
        for index, (edu, cost) in enumerate(zip(tree.edus, costs, strict=True))
    }
    for start in by_offset.keys() & paragraph_starts(document.text):
        by_offset[start] *= _AT_PARAGRAPH
    return by_offset


def _pieces(
    text: str,
    tokens: Sequence[tuple[int, int]],
    costs: dict[int, float],
    fits: Callable[[int, int], bool],
) -> Iterator[_Piece]:
    """The stretches between boundaries. One that is too long comes as tokens, or as characters."""
    # A token of white space may go to either side of its boundary.
    costs = costs | {
        start: costs[following] + _BEFORE_BLANK
        for (start, end), (following, _) in pairwise(tokens)
        if following in costs and text[start:end].isspace()
    }
    firsts = [index for index, (start, _) in enumerate(tokens) if not index or start in costs]
    for first, last in pairwise([*firsts, len(tokens)]):
        whole = tokens[first][0], tokens[last - 1][1]
        for start, end in [whole] if fits(*whole) else tokens[first:last]:
            cost = costs.get(start, _IN_EDU if text[start - 1].isspace() else _IN_WORD)
            if fits(start, end):
                yield _Piece(start, end, cost)
                continue
            for offset in range(start, end):
                if not fits(offset, offset + 1):
                    raise ValueError(
                        f"max_tokens is too small: the character {text[offset]!r} alone exceeds it"
                    )
                yield _Piece(offset, offset + 1, cost if offset == start else _IN_TOKEN)


def _pack(pieces: Sequence[_Piece], fits: Callable[[int, int], bool]) -> list[tuple[int, int]]:
    """Group the pieces at the least total cost, in linear time."""
    totals = [0.0]  # for the first n pieces
    firsts = []  # where the best chunk that ends with each piece starts
    # The starts still in reach, cheapest first. Only a chunk that was measured is ever chosen,
    # because a tokenizer may find more tokens in a part than in the whole.
    reachable: deque[tuple[float, int]] = deque()
    for index, piece in enumerate(pieces):
        total = totals[index] + piece.cost
        while reachable and reachable[-1][0] >= total:
            reachable.pop()
        reachable.append((total, index))
        while reachable[0][1] < index and not fits(pieces[reachable[0][1]].start, piece.end):
            reachable.popleft()
        totals.append(reachable[0][0])
        firsts.append(reachable[0][1])
    ranges, last = [], len(pieces) - 1
    while last >= 0:
        ranges.append((pieces[firsts[last]].start, pieces[last].end))
        last = firsts[last] - 1
    return ranges[::-1]
