"""Where a text's paragraphs start, however its lines were broken."""

import re
from itertools import pairwise
from typing import NamedTuple

_LINE = re.compile(r"\S(?:[^\n\r\v\u2028\u2029]*\S)?")
_LINE_END = re.compile(r"\r\n|[\n\r\v\u2028\u2029]")
_LIST_MARKER = re.compile(r"[•◦▪‣●]|(?:[-*+]|#{1,6}|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)])\s")
_CLOSED = re.compile(r"[.!?:…。！？][\"'’”)\]]*$")
_WIDEST_WRAP = 160


class _Line(NamedTuple):
    start: int
    text: str
    after_blank: bool

    @property
    def is_closed(self) -> bool:
        return bool(_CLOSED.search(self.text[-8:]))


def paragraph_starts(text: str) -> list[int]:
    """The offset of the first character of each paragraph, heading and list item.

    A blank line always ends a paragraph. A single line break does too, unless the line was only
    wrapped: it is full, or its sentence plainly goes on.
    """
    lines: list[_Line] = []
    end = 0
    for match in _LINE.finditer(text):
        breaks = len(_LINE_END.findall(text, end, match.start()))
        lines.append(_Line(match.start(), match[0], breaks > 1 or not lines))
        end = match.end()
    width = _wrap_width(lines)
    starts = [line.start for line in lines[:1]]
    opening = lines[0] if lines else None
    for previous, line in pairwise(lines):
        in_list = opening is not None and bool(_LIST_MARKER.match(opening.text))
        if line.after_blank or _ends_paragraph(previous, line, width, in_list):
            starts.append(line.start)
            opening = line
    return starts


def _ends_paragraph(line: _Line, following: _Line, width: int | None, in_list: bool) -> bool:
    wrapped = width is not None and _is_full(line, following, width)
    if _LIST_MARKER.match(following.text):
        return in_list or line.is_closed or not wrapped
    goes_on = following.text[0].islower() and not line.is_closed
    return not (wrapped or goes_on or (line.text.endswith(",") and len(line.text) > 30))


def _is_full(line: _Line, following: _Line, width: int) -> bool:
    # The slack allows for proportional fonts, and for wrapping that evens out the lines.
    return len(line.text) + 1 + len(following.text.split(maxsplit=1)[0]) > 0.85 * width


def _wrap_width(lines: list[_Line]) -> int | None:
    """The width that the text was wrapped to, if it was."""
    broken = [(line, after) for line, after in pairwise(lines) if not after.after_blank]
    lengths = sorted(len(line.text) for line, _ in broken if " " in line.text)
    if not lengths:
        return None
    width = lengths[len(lengths) * 95 // 100]
    full = [(line, after) for line, after in broken if _is_full(line, after, width)]
    open_ended = [after for line, after in full if not line.is_closed]
    # A heading or a list item may fill a line too, but the next one does not go on in lower case.
    continued = sum(not after.text[0].isupper() and not _LIST_MARKER.match(after.text)
                    for after in open_ended)  # fmt: skip
    evidence = continued >= len(full) / 4 or (len(open_ended) > len(full) / 2 and width >= 60)
    return width if full and evidence and width <= _WIDEST_WRAP else None
