"""Where direct quotations start and end."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from ..discourse import Document
from ..discourse.scripts import is_solid

Range = tuple[int, int]

_CLOSERS = {
    "„": '“”"',
    "‚": "‘’",
    "«": "»",
    "»": "«»",
    "‹": "›",
    "”": "”“",
    "「": "」",
    "『": "』",
    "〝": "〞〟",
    "＂": "＂",
    "‘": "’'",
    "'": "’'",
}
_MARK = re.compile(f"``|''|[“{''.join(_CLOSERS)}{''.join(_CLOSERS.values())}]")
_STRAIGHT = ('"', "''")
_DOUBLE_CLOSERS = ('"', "”", "''")
_OPENERS = ("``", "''", '"', "“", *_CLOSERS)


class Quotations:
    """The outermost quotations, marks included.

    One that is still open at the end of a paragraph goes on if the next paragraph opens with a
    mark, as is the custom for a long speech, and otherwise is taken for a stray mark.
    """

    def __init__(self, document: Document):
        self.ranges = list(_ranges(document))
        self._starts = [start for start, _ in self.ranges]

    def around(self, offset: int) -> Range | None:
        index = bisect_right(self._starts, offset) - 1
        return self.ranges[index] if index >= 0 and offset < self.ranges[index][1] else None


def _ranges(document: Document) -> Iterator[Range]:
    text, start, opener = document.text, None, ""
    for block in document.blocks:
        position = block.start
        if start is not None and text.startswith(opener, position):
            position += len(opener)
        else:
            start = None
        for mark in _MARK.finditer(text, position, block.end):
            before = text[mark.start() - 1] if mark.start() > block.start else " "
            after = text[mark.end()] if mark.end() < block.end else " "
            # With no spaces around it, only its turn shows whether a mark opens or closes.
            is_unspaced = is_solid(before) or is_solid(after)
            if start is None:
                if _opens(mark[0], " " if is_unspaced else before, after):
                    start, opener = mark.start(), mark[0]
            elif _closes(opener, mark[0], before, " " if is_unspaced else after):
                yield start, mark.end()
                start = None
            elif (
                mark[0] == opener
                and opener in ("“", *_STRAIGHT)
                and (is_unspaced or not before.isalpha())
            ):
                start = mark.start()  # The one before was never closed.


def _opens(mark: str, before: str, after: str) -> bool:
    if mark in ("'", "‘"):
        return not before.isalnum() and before not in ".,!?" and after.isalpha()
    if mark in ("»", "”"):  # They open in German and Swedish, and are otherwise stray.
        return before.isspace() and after.isalnum()
    return mark in _OPENERS and not (mark in _STRAIGHT and (before.isalnum() or before in ".!?"))


def _closes(opener: str, mark: str, before: str, after: str) -> bool:
    if mark not in _CLOSERS.get(opener, _DOUBLE_CLOSERS):
        return False
    if opener in ("'", "‘"):
        # "The workers' union" and "don't" close nothing.
        return not after.isalnum() and not before.isspace() and (before != "s" or after != " ")
    # Hebrew writes abbreviations with a straight mark inside them.
    is_inside = before.isspace() or before.isalpha()
    return mark not in _STRAIGHT or not (is_inside and after.isalnum())
