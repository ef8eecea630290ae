"""Plain text with one EDU a line."""

from itertools import pairwise

from ..discourse import Tree
from . import segments
from .text import split_lines


def loads(data: str | bytes) -> Tree:
    """A blank line ends a paragraph."""
    lines = [line.strip() for line in split_lines(data)]
    breaks = ["" if following else "\n\n" for line, following in pairwise([*lines, ""]) if line]
    return Tree(*segments.joined([line for line in lines if line], breaks))


def dumps(tree: Tree) -> str:
    lines = "".join(f"{text}\n" for text in segments.written(tree))
    # Text that starts like a byte-order mark keeps it only behind a real one.
    return "\ufeff" * lines.startswith("\ufeff") + lines
