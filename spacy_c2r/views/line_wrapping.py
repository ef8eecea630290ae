"""Text measured and wrapped without a font, since SVG cannot wrap and the reader's is unknown."""

import re
import unicodedata
from collections import Counter
from functools import cache
from html import escape

from ..formats.rs3_xml import NOT_XML
from ..formats.text import printable

_NEVER_FIRST = (
    ",.;:?!)，。、；：？！）》」』】”’…»〉〕・ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョะาำๆ"
)
_NEVER_LAST = "（《「『【“‘«〈〔เแโใไ"


def displayable(value: object) -> str:
    """One line, with only characters that XML allows."""
    return NOT_XML.sub("\ufffd", printable(value))


def displayable_lines(text: str) -> list[str]:
    """With no-break spaces for indentation and columns, which HTML and SVG would close up."""
    lines = text.expandtabs(4).splitlines()
    return [displayable(re.sub("(?<![^ ]) ", "\xa0", line)) for line in lines]


def escaped(value: object) -> str:
    return escape(displayable(value))


def width(text: str, font_size: float) -> float:
    """A slight overestimate of the text's width in a sans-serif font."""
    return sum(map(_ems, text)) * font_size


def wrap(text: str, max_width: float, font_size: float) -> list[str]:
    """Break after spaces and between ideographs, and inside a word only if it fills a line."""
    text = displayable(text)
    lines: list[str] = []
    start = opportunity = 0
    used = 0.0
    for index, character in enumerate(text):
        if index and _may_break(text[index - 1], character):
            opportunity = index
        used += _ems(character) * font_size
        while used > max_width and character != " " and index > start:
            end = opportunity if opportunity > start else _letter_start(text, start, index)
            lines.append(text[start:end].rstrip())
            start, used = end, width(text[end : index + 1], font_size)
    return [*lines, text[start:]]


def is_right_to_left(text: str, default: bool = False) -> bool:
    """By most of its letters, so that a foreign name at the start does not decide."""
    directions = Counter(map(unicodedata.bidirectional, text[:2000]))
    excess = directions["R"] + directions["AL"] - directions["L"]
    return excess > 0 if excess else default


def _letter_start(text: str, first: int, index: int) -> int:
    """The last place up to `index` that parts no letter from its vowels or marks."""
    for place in range(index, max(first, index - 6), -1):
        is_mark = unicodedata.category(text[place])[0] == "M" or text[place] in _NEVER_FIRST
        if not is_mark and text[place - 1] not in _NEVER_LAST:
            return place
    return index


def _may_break(before: str, after: str) -> bool:
    if after in _NEVER_FIRST or before in _NEVER_LAST or after == " ":
        return False
    return before == " " or _is_wide(before) or _is_wide(after)


@cache
def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


@cache
def _ems(character: str) -> float:
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):
        return 0.0
    if category == "So":
        return 1.3
    if _is_wide(character) or character in "MW@—…":
        return 1.02
    if character in " ijlftI.,:;!'|/[]":
        return 0.3
    if character in "r()-":
        return 0.36
    if character in "mw%":
        return 0.9
    if category == "Lu" or character == "&":
        return 0.78
    return 0.58 if character.isascii() or unicodedata.bidirectional(character) == "AL" else 0.7
