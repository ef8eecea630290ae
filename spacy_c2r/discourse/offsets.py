"""Character ranges over a text."""

from collections.abc import Iterable
from typing import Protocol


class Range(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


def trim(text: str, start: int, end: int) -> tuple[int, int]:
    """Shrink a range until it has no white space at either edge."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def check_ranges(text: str, ranges: Iterable[Range], kind: str) -> None:
    """Raise ValueError unless the ranges are in order, apart, inside the text and trimmed."""
    previous_end = 0
    for number, item in enumerate(ranges, 1):
        start, end = item.start, item.end
        if not 0 <= start <= end <= len(text):
            problem = f"is not a range inside the text, which has {len(text)} characters"
        elif start == end:
            problem = "is blank"
        elif start < previous_end:
            problem = f"starts before the previous one ends, at {previous_end}"
        elif text[start].isspace() or text[end - 1].isspace():
            problem = "has white space at an edge"
        else:
            previous_end = end
            continue
        raise ValueError(f"{kind} {number} (characters {start} to {end}) {problem}")
