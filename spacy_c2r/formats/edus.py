"""Plain text with one EDU a line."""

from ..discourse import Edu, Tree
from ..discourse.scripts import joints
from .text import one_line, split_lines


def loads(data: str | bytes) -> Tree:
    """A blank line ends a paragraph."""
    lines = [line.strip() for line in split_lines(data)]
    between = iter(joints([line for line in lines if line]))
    pieces, edus, start, gap = [], [], 0, ""
    for line in lines:
        if line:
            joint = next(between)
            gap = gap or joint
            edus.append(Edu(start + len(gap), start + len(gap) + len(line)))
            pieces += [gap, line]
            start, gap = edus[-1].end, ""
        elif edus:
            gap = "\n\n"
    return Tree("".join(pieces), edus)


def dumps(tree: Tree) -> str:
    lines = "".join(f"{one_line(text)}\n" for text in tree.edu_texts)
    # Text that starts like a byte-order mark keeps it only behind a real one.
    return "\ufeff" * lines.startswith("\ufeff") + lines
