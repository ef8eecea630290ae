"""The boundaries that layout and typography settle, whatever the segmenter's network says."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..discourse.layout import LIST_MARKER
from .words import Mask, Words

_OPENING_MARKS = re.compile(rf"(?:>\s*)*(?:#{{1,6}}\s+)?(?:{LIST_MARKER.pattern})?\s*")
_EMOJI = r"[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]"
_EMOJI_RUN = re.compile(rf"{_EMOJI}(?:[ \ufe0f\u200d\U000e0020-\U000e007f]|{_EMOJI})*")
_SPACED_ELLIPSIS = re.compile(r"\.(?:[ \xa0]\.){2,}(\s+[a-z])?")
_DOTTED_NAME = re.compile(r"\.(?<=\w\.)\w")
_INLINE_MARKER = re.compile(
    r"(?<!\S)(\(?(?:\d{1,3}\.){0,4})(\d{1,3}|[a-z])([.)]|(?<=\.\d))\s+(?=[“\"]?[A-Z])"
)
_BEFORE_MARKER = re.compile(r"(?:(?:[a-z]{3}|\d|[)\]])[.!?][\"”]?|:)\s+$")
_CITES_NUMBER = re.compile(r"\b(?:figs?|eqn?s?|vols?|art|sect?|chap|para|tab|ref)\.\s+$", re.I)

Extent = tuple[int, int]


class Boundaries(NamedTuple):
    """The words that start a sentence, those that start no unit, and those in a table or code."""

    certain: Mask
    barred: Mask
    enclosed: Mask


def find_boundaries(words: Words) -> Boundaries:
    text, blocks = words.text, words.blocks
    starts = [block.start for block in blocks]
    markers = list(_inline_markers(text, starts))
    after_emoji = []
    # In each of these ranges no unit starts, but at its first character.
    kept = [(start, end + 1) for start, end in markers]
    for block in blocks:
        marks = _OPENING_MARKS.match(text, block.start, block.end)
        kept.append((block.start, marks.end() + 1 if marks else block.start))
    for run in () if text.isascii() else _EMOJI_RUN.finditer(text):
        kept.append((run.start() - 1, run.end()))
        before, after = text[max(0, run.start() - 2) : run.start()], text[run.end() : run.end() + 1]
        if before.rstrip().endswith((".", "!", "?")) and after.isalnum():
            after_emoji.append(run.end())
    kept += [(dots.start() - 1, dots.end()) for dots in _SPACED_ELLIPSIS.finditer(text)]
    run_ons = {run_on.start for run_on in words.run_ons}
    kept += [
        dot.span()
        for dot in _DOTTED_NAME.finditer(text)
        if dot.end() - 1 not in run_ons and dot[0].isascii()
    ]
    enclosed = _inside(words, (block[:2] for block in blocks if not block.is_prose))
    openings = words.mask([0, *starts])
    certain = openings | (words.mask([*after_emoji, *(start for start, _ in markers)]) & ~enclosed)
    return Boundaries(certain, (enclosed | _inside(words, kept)) & ~certain, enclosed & ~openings)


def _inside(words: Words, extents: Iterable[Extent]) -> Mask:
    """The words that start after the first character of a range and before its end."""
    depth = np.zeros(len(words.tokens) + 1, np.int64)
    starts, ends = np.array([*extents], np.int64).reshape(-1, 2).T
    np.add.at(depth, np.searchsorted(words.starts, starts, side="right"), 1)
    np.add.at(depth, np.searchsorted(words.starts, ends), -1)
    return depth.cumsum()[:-1] > 0


def _inline_markers(text: str, block_starts: list[int]) -> Iterator[Extent]:
    """Numbers such as `2.1.` or `(b)` that open sentences, and count up within one block."""
    previous: dict[tuple[int, str, str], tuple[int, Extent]] = {}
    for match in _INLINE_MARKER.finditer(text):
        start, (prefix, count, ending) = match.start(), match.groups()
        block, before = bisect_right(block_starts, start) - 1, text[max(0, start - 8) : start]
        if block < 0 or _CITES_NUMBER.search(before):
            continue
        if start == block_starts[block] or _BEFORE_MARKER.search(before):
            number, series = int(count) if count.isdigit() else ord(count), (block, prefix, ending)
            if series in previous and number == previous[series][0] + 1:
                yield from (previous[series][1], match.span())
            previous[series] = number, match.span()
