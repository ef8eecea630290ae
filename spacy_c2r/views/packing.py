"""Groups consecutive pieces of a text at the least total cost."""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

# A chunk costs this, its cut, and the square of the share of the budget that it fills. One vector
# describes a short passage better than a long one, so a good boundary is worth a cut before the
# budget forces one.
PER_CHUNK = 0.1
_MOST_COMPARED = 32


class Piece(NamedTuple):
    """Text that is never cut, with its `share` of the budget and the `cost` of a cut before it.

    A chunk that opens with it starts at `reach`, which is earlier if chunks overlap.
    """

    start: int
    end: int
    share: float
    cost: float
    reach: int


def pack(pieces: Sequence[Piece], fits: Callable[[int, int], bool]) -> list[tuple[int, int]]:
    """The chunks' character offsets, in linear time. Every piece must fit by itself."""
    filled = [0.0, *accumulate(piece.share for piece in pieces)]
    if filled[-1] <= 2 and fits(pieces[0].start, pieces[-1].end):
        return [(pieces[0].start, pieces[-1].end)]
    best = 0.0  # the cost of the pieces so far
    firsts = []  # where the best chunk that ends with each piece starts
    # A start that loses to a later one never wins again, so these are few, and cheapest first.
    starts: deque[tuple[float, int]] = deque()
    for index, piece in enumerate(pieces):
        total = best + piece.cost + PER_CHUNK
        while starts and starts[-1][0] >= total:
            starts.pop()
        starts.append((total, index))
        while True:
            best, first = min(
                (cost + (filled[index + 1] - filled[start]) ** 2, start)
                for cost, start in islice(starts, _MOST_COMPARED)
            )
            while starts[0][1] < first:
                starts.popleft()
            # Shares are only a guide: a tokenizer may find more in the whole than in its parts.
            if first == index or fits(pieces[first].reach, piece.end):
                break
            starts.popleft()
        firsts.append(first)
    ranges, last = [], len(pieces) - 1
    while last >= 0:
        ranges.append((pieces[firsts[last]].reach, pieces[last].end))
        last = firsts[last] - 1
    return ranges[::-1]
