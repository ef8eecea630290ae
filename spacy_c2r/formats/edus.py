"""Plain text with one EDU a line."""

from ..discourse import Edu, Tree
from .text import one_line, split_lines


def loads(data: str | bytes) -> Tree:
    """A blank line ends a paragraph."""
    pieces, edus, start, gap = [], [], 0, ""
    for line in map(str.strip, split_lines(data)):
        if line:
            edus.append(Edu(start + len(gap), start + len(gap) + len(line)))
            pieces += [gap, line]
            start, gap = edus[-1].end, " "
        elif edus:
            gap = "\n\n"
    return Tree("".join(pieces), edus)


def dumps(tree: Tree) -> str:
    lines = "".join(f"{one_line(text)}\n" for text in tree.edu_texts)
    # Text that starts like a byte-order mark keeps it only behind a real one.
    return "\ufeff" * lines.startswith("\ufeff") + lines
