"""Sentences that speak of their neighbours: "He denied the following." and "That is false"."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..discourse.blocks import Block
from . import cues
from .clauses import Clauses, Extent

_FORWARD = re.compile(
    r"\b(?:the following(?: \w+){0,2}|as follows|what follows|the \w+ below)$"
    r"|^(?:(?:\w+ ){0,2}the following|what follows) "
)
_FALSE = r"(?:false|untrue|not (?:true|so|the case)|a (?:myth|lie|hoax)|wrong|incorrect|baseless)"
_BACKWARD = re.compile(
    rf"\b(?:this|that|it|these|those|the (?:claim|report|story|rumou?r)s?)(?: \w+){{0,2}} "
    rf"(?:is|was|s|are|were|proved|turned out to be)(?: \w+ly)? {_FALSE}$"
    r"|\b(?:denie[sd]|deny|dispute[sd]?) (?:this|that|it|the (?:claim|report)s?)$"
    r"|\bnone of (?:this|that|it) (?:is|was) true$"
)
_DISOWNING = cues.word_set("myth myths lie lies misconception misconceptions wrong fake")


def announcements(clauses: Clauses) -> Iterator[tuple[Extent, Extent]]:
    """Each sentence that may report, deny or suppose what comes next, and what that is.

    It is the rest of the paragraph, or else the next paragraph or the whole of a list.
    """
    blocks = clauses.document.blocks
    ends, place = _block_ends(blocks), 0
    announcing = [extent for extent in clauses.sentences[:-1] if _announces(clauses, extent)]
    for extent, (limit, _) in pairwise([*announcing, (len(clauses.edus), 0)]):
        start = extent[1]
        while place + 1 < len(blocks) and blocks[place].end <= clauses.edus[start].start:
            place += 1
        end = clauses.sentence_of[clauses.index(ends[place] - 1)][1]
        yield extent, (start, max(min(end, limit), clauses.sentence_of[start][1]))


def retractions(clauses: Clauses) -> Iterator[tuple[Extent, Extent]]:
    """Each sentence that calls the one before it false, and that one."""
    for before, extent in pairwise(clauses.sentences):
        if _BACKWARD.search(" ".join(clauses.words[extent[1] - 1][-12:])):
            yield extent, before


def _announces(clauses: Clauses, extent: Extent) -> bool:
    last = extent[1] - 1
    has_colon = clauses.texts[last].rstrip("*_").endswith((":", "："))
    if not (has_colon or any("follow" in t or "below" in t for t in clauses.texts[slice(*extent)])):
        return False
    words = clauses.words_in(*extent)
    is_qualified = any(map(clauses.is_qualifier, range(*extent))) or any(
        word in _DISOWNING or cues.is_negation(word) for word in words
    )
    if has_colon:
        return is_qualified or not clauses.is_english[last]
    return is_qualified and bool(_FORWARD.search(" ".join(words)))


def _block_ends(blocks: tuple[Block, ...]) -> list[int]:
    """Where each block ends, or for an item, where its list does."""
    ends = [block.end for block in blocks]
    for place in reversed(range(len(blocks) - 1)):
        if blocks[place].kind == blocks[place + 1].kind == "list_item":
            ends[place] = ends[place + 1]
    return ends
