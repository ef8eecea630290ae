"""The boundaries that layout and typography settle, whatever the segmenter's network says."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..discourse import Block
from ..discourse.layout import LIST_MARKER
from ..discourse.scripts import HAN_AND_KANA
from .words import Mask, Words

_OPENING_MARKS = re.compile(rf"(?:>\s*)*(?:#{{1,6}}\s+)?(?:{LIST_MARKER.pattern})?\s*")
_EMOJI = r"[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]|[:;](?<=\s.)-?[()DP](?!\S)"
_EMOJI_RUN = re.compile(rf"(?:{_EMOJI})(?:[ \ufe0f\u200d\U000e0020-\U000e007f]|{_EMOJI})*")
_SPACED_ELLIPSIS = re.compile(r"\.(?:[ \xa0]\.){2,}")
_DOT_IN_NAME = re.compile(r"\.(?<=\w\.)[A-Za-z]")
_IN_WORD = re.compile(r"(?<=[A-Za-z])['’]?[A-Za-z]")
_BULLET = re.compile(r"(?<!\S)[•‣⁃▪▫■□●○◦◆▸►➢➤\uf0a7\uf0b7] +(?=\w)")
_QUOTE_MARKS = re.compile(r"\n[ \t]*(>[> \t]*)")
_INLINE_CODE = re.compile(r"`(?<![`\w]`)[^`\s][^`\n]{0,200}(?<=\S)`(?!`)")
_LINK_TARGET = re.compile(r"\](?:\([^\s()\]]+\)|\[[^\[\]\n]{0,100}\])")
_UNDERLINE = re.compile(r"\n\s*[=-]+$")
_NUMBER = re.compile(
    r"(?<!\S)(\(?(?:\d{1,3}\.){0,4})(\d{1,3}|[a-z])([.)]|(?<=\.\d))\s+(?=[“\"]?[A-Z])"
)
_AFTER_SENTENCE = re.compile(r"(?:(?:[a-z]{2}|\d|[)\]])[.!?][\"”]?|:)\s+$")
_AFTER_CITATION = re.compile(r"\b(?:figs?|eqn?s?|vols?|nos?|art|sect?|ch|para|pp?)\.\s+$", re.I)
# American news puts the day straight after the verb, where it reads like the start of the clause.
_SAID_ON_DAY = re.compile(
    r"(?:said|announced|reported|confirmed|warned|acknowledged|told \w+)"
    r"(\s+(?:late |early )?(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day(?: morning| night)?\s+)"
    r"(?=(?:that|the|an?|he|she|it|they|his|her|its|their|there)\s+[^\W\d])"
)
# These stops end nothing but sentences, unlike a full stop.
_PLAIN_STOP = re.compile(rf"(?:。(?=[{HAN_AND_KANA}“「『])|[।॥۔։።។။]\s+(?=[^\W\d]))")
_NEVER_FIRST = re.compile(
    r"[，。、；：！？）」』】》〉〕؟،؛۔।॥։።፣፤។။ぁぃぅぇぉっゃゅょァィゥェォッャュョー々]|»(?<=\s»)(?!\w)"
)
_NEVER_LAST = re.compile(r"[（「『【《〈〔]|«(?<!\S«)\s")

Extent = tuple[int, int]


class Boundaries(NamedTuple):
    """For each word, whether it must start a sentence, must start an EDU, or can start neither.

    `enclosed` words are inside a table or code.
    """

    sentences: Mask
    edus: Mask
    barred: Mask
    enclosed: Mask


def find_boundaries(words: Words) -> Boundaries:
    text, blocks = words.text, words.blocks
    block_starts = [block.start for block in blocks]
    markers = [*_inline_markers(text, block_starts), *_inline_bullets(text, blocks)]
    starts = [start for start, _ in markers]
    days = [match.span(1) for match in _SAID_ON_DAY.finditer(text)] if "day" in text else []

    # No unit starts inside these ranges, after their first character.
    unbroken = [*days, *_markup(text, blocks), *((start, end + 1) for start, end in markers)]
    unbroken += [(dots.start() - 1, dots.end()) for dots in _SPACED_ELLIPSIS.finditer(text)]
    run_ons = {run_on.start for run_on in words.run_ons}
    unbroken += [dot.span() for dot in _DOT_IN_NAME.finditer(text) if dot.end() - 1 not in run_ons]
    for start, end in (run.span() for run in _EMOJI_RUN.finditer(text)):
        before = text[max(0, start - 2) : start].rstrip()
        # After a comma it is an icon for what follows, such as a telephone number.
        unbroken.append((start if before.endswith(",") else start - 1, end))
        if before.endswith((".", "!", "?")) and text[end : end + 1].isalnum():
            starts.append(end)
    if not text.isascii():
        starts += [stop.end() for stop in _PLAIN_STOP.finditer(text)]
        unbroken += [(mark.start() - 1, mark.end()) for mark in _NEVER_FIRST.finditer(text)]
        unbroken += [(mark.start(), mark.end() + 1) for mark in _NEVER_LAST.finditer(text)]

    enclosed = _inside(words, (block[:2] for block in blocks if not block.is_prose))
    sentences = words.mask([0, *block_starts]) | (words.mask(starts) & ~enclosed)
    edus = sentences | (words.mask(end for _, end in days) & ~enclosed)
    barred = (enclosed | _inside(words, unbroken) | _in_contraction(words)) & ~edus
    return Boundaries(sentences, edus, barred, enclosed & ~sentences)


def _inside(words: Words, extents: Iterable[Extent]) -> Mask:
    """The words that start after the first character of a range and before its end."""
    depth = np.zeros(len(words.tokens) + 1, np.int64)
    starts, ends = np.array([*extents], np.int64).reshape(-1, 2).T
    np.add.at(depth, np.searchsorted(words.starts, starts, side="right"), 1)
    np.add.at(depth, np.searchsorted(words.starts, ends), -1)
    return depth.cumsum()[:-1] > 0


def _in_contraction(words: Words) -> Mask:
    """spaCy makes two tokens of `I'm`, `im` and `gonna`."""
    mask = np.zeros(len(words.tokens), bool)
    for index in np.flatnonzero(words.starts[1:] == words.ends[:-1]) + 1:
        mask[index] = bool(_IN_WORD.match(words.text, words.starts[index]))
    return mask


def _markup(text: str, blocks: Iterable[Block]) -> Iterator[Extent]:
    """Bullets and Markdown's marks, each with the words that it belongs to."""
    for start, end, kind, _ in blocks:
        if marks := _OPENING_MARKS.match(text, start, end):
            yield start, marks.end() + 1
        if kind == "quotation":
            yield from ((m.start(1), m.end() + 1) for m in _QUOTE_MARKS.finditer(text, start, end))
        elif kind == "heading" and (underline := _UNDERLINE.search(text, start, end)):
            yield underline.span()
    yield from (code.span() for code in _INLINE_CODE.finditer(text))
    yield from ((link.start() - 1, link.end()) for link in _LINK_TARGET.finditer(text))


def _inline_bullets(text: str, blocks: Iterable[Block]) -> Iterator[Extent]:
    """Those of a list that has lost its line breaks, and not those of `Home • News • Sport`."""
    for block in () if text.isascii() else blocks:
        found = [match.span() for match in _BULLET.finditer(text, block.start, block.end)]
        if len(found) > 1:
            first = found[0][0]
            if first == block.start or _AFTER_SENTENCE.search(text, max(0, first - 8), first):
                yield from found


def _inline_markers(text: str, block_starts: list[int]) -> Iterator[Extent]:
    """Numbers such as `2.1.` or `(b)` that open sentences, unlike the 2 of `in room 2. Then`.

    They count up within a block, from one that stands where a sentence can start.
    """
    series: list[list[tuple[Extent, bool]]] = []
    awaited: dict[tuple[int, str, int, str], list[tuple[Extent, bool]]] = {}
    for match in _NUMBER.finditer(text):
        start, (prefix, count, ending) = match.start(), match.groups()
        block, before = bisect_right(block_starts, start) - 1, text[max(0, start - 8) : start]
        if block < 0 or _AFTER_CITATION.search(before):
            continue
        number = int(count) if count.isdigit() else ord(count)
        opens = start == block_starts[block] or bool(_AFTER_SENTENCE.search(before))
        members = awaited.pop((block, prefix, number, ending), [])
        if members or opens:
            if not members:
                series.append(members)
            members.append((match.span(), opens or ending == ")"))
            awaited[block, prefix, number + 1, ending] = members
        if opens and "." in prefix and ending == ".":
            yield match.span()
    for members in series:
        if len(members) > 2 or (len(members) == 2 and members[1][1]):
            yield from (extent for extent, _ in members)
