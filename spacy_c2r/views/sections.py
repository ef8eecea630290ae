"""The parts of a text that its headings open."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from ..discourse import Document
from ..discourse.blocks import heading_text


class Section(NamedTuple):
    """It opens with its headings, and `body` is the offset of what follows them.

    Those from `named` on are all among `headings`, as one with nothing under it is not.
    """

    start: int
    named: int
    body: int
    headings: tuple[str, ...]  # the outermost first


def sections(document: Document) -> list[Section]:
    """They cover the text. Headings with nothing between them open one section together."""
    found = [Section(0, 0, 0, ())]
    above: dict[int, str] = {}
    blocks = document.blocks
    for index, block in enumerate(blocks):
        if block.kind != "heading":
            continue
        above = {level: title for level, title in above.items() if level < block.level}
        above[block.level] = heading_text(document.text, block)
        joins = not index or blocks[index - 1].kind == "heading"
        body = blocks[index + 1].start if index + 1 < len(blocks) else len(document.text)
        start, named = found.pop()[:2] if joins else (block.start, block.start)
        if index and blocks[index - 1].level >= block.level:
            named = block.start
        found.append(Section(start, named, body, tuple(above.values())))
    return found


def section_at(found: Sequence[Section], offset: int) -> Section:
    return found[bisect_right(found, offset, key=lambda section: section.start) - 1]
