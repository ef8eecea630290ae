"""A text's blocks: its headings, paragraphs, list items, quotations, tables and code."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from .layout import Line, find_lines, find_wrapping, paragraphs
from .markdown import Construct, Kind, constructs


class Block(NamedTuple):
    """Character offsets of a block, its marks included.

    `level` is 1 to 6 for a heading, the depth of a list item or quotation, and otherwise 0.
    """

    start: int
    end: int
    kind: Kind = "paragraph"
    level: int = 0

    @property
    def is_prose(self) -> bool:
        """False for a table or code, which is one unit."""
        return self.kind not in ("table", "code")


def find_blocks(text: str) -> tuple[Block, ...]:
    """The blocks in order. Between them is only white space, and filler such as `<br>`."""
    runs = [(fixed, list(run)) for fixed, run in groupby(_marked_lines(text), _fixed_construct)]
    wrapping = find_wrapping([line for fixed, run in runs if not fixed for line, _ in run])
    # Markdown that leaves blank lines between its paragraphs may have a sentence to a line.
    is_markdown = any(fixed and fixed.kind != "paragraph" for fixed, _ in runs)
    is_spaced = any(line.after_blank for fixed, run in runs if not fixed for line, _ in run[1:])
    style, blocks = wrapping._replace(soft_breaks=is_markdown and is_spaced), []
    for fixed, run in runs:
        if fixed:
            blocks.append(Block(run[0][0].start, run[-1][0].end, fixed.kind, fixed.level))
            continue
        construct_of = dict(run)
        for first, last in paragraphs([line for line, _ in run], style):
            blocks.append(Block(first.start, last.end, *_kind(first, construct_of[first])))
    return tuple(blocks)


def heading_text(text: str, block: Block) -> str:
    """A heading's words, without its Markdown marks."""
    source = text[block.start : block.end]
    return next((construct.title for construct in constructs(source)), "")


def _marked_lines(text: str) -> Iterator[tuple[Line, Construct | None]]:
    found = iter(constructs(text))
    construct = next(found, None)
    for line in find_lines(text):
        while construct and construct.end <= line.start:
            construct = next(found, None)
        yield line, construct if construct and construct.start <= line.start else None


def _fixed_construct(marked: tuple[Line, Construct | None]) -> Construct | None:
    """Markdown alone sets the edges of these. In prose, a line break may end a paragraph too."""
    _, construct = marked
    return construct if construct and construct.kind not in ("list_item", "quotation") else None


def _kind(line: Line, construct: Construct | None) -> tuple[Kind, int]:
    # CommonMark counts an unmarked line after a list or quotation as part of it.
    if construct and (line.is_item or line.is_indented or line.quote_depth):
        return construct.kind, construct.level
    return ("list_item", 1) if line.is_item else ("paragraph", 0)
