"""Chunks for retrieval: each section in pieces, and the pieces packed within a budget."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from ..discourse import Document
from ..discourse.blocks import Block
from ..discourse.scripts import CLUSTER, COMBINING, UNSPACED, WIDE_PUNCTUATION
from . import cuts
from .excerpts import Excerpt, check_budget
from .packing import Piece, pack
from .sections import Section, section_at, sections

MAX_TOKENS = 200
TOKEN = re.compile(rf"{CLUSTER}|(?:[^\W{UNSPACED}][{COMBINING}\u200c\u200d]*)+|\S")
_AFTER_PAUSE = re.compile(rf"(?<=[，、；：。！？])[^{WIDE_PUNCTUATION}”’]")
_BEFORE_BLANK = 1e-5
_MOST_OVERLAP = 0.5  # of the budget


class Chunk(Excerpt):
    """An excerpt with its `section`: the headings above it, the outermost first."""

    section: list[str]

    def to_json(self) -> dict[str, Any]:
        start, end, text = self
        return {"start": start, "end": end, "text": text, "section": self.section}


def chunks(
    document: Document,
    max_tokens: int,
    length: Callable[[str], int] | None = None,
    tokens: Sequence[tuple[int, int]] | None = None,
    overlap: int = 0,
) -> list[Chunk]:
    """Consecutive chunks, each of which repeats up to `overlap` sentences from before it.

    A chunk's size is `length` of its text, or else its number of `tokens`. These are character
    ranges, by default of words and punctuation marks.
    """
    check_budget("max_tokens", max_tokens)
    check_budget("overlap", overlap, least=0)
    if not document.blocks:
        return []
    tokens = tokens or [match.span() for match in TOKEN.finditer(document.text)]
    cutter, parts = _Cutter(document, max_tokens, length, tokens), sections(document)
    found = []
    for section, run in groupby(cutter.pieces(parts), lambda piece: section_at(parts, piece.start)):
        pieces = cutter.overlapping(list(run), section, overlap)
        # Of two chunks with one start, the later holds all of the earlier.
        for start, end in dict(pack(pieces, cutter.fits)).items():
            block = cutter.block_before(end)
            if block and block.end > start and not cutter.is_displaced(section, start, end):
                found.append(Chunk(start, end, document.text[start:end]))
                found[-1].section = list(section.headings)
    return [chunk for chunk in found if chunk.text.strip()]


class _Cutter:
    def __init__(
        self,
        document: Document,
        max_tokens: int,
        length: Callable[[str], int] | None,
        tokens: Sequence[tuple[int, int]],
    ):
        self.document, self.text = document, document.text
        self.max_tokens, self.length, self.tokens = max_tokens, length, tokens
        self.starts = [start for start, _ in tokens]
        self.block_starts = [block.start for block in document.blocks]
        self.sentence_starts = cuts.sentence_starts(document).union(self.block_starts)

    def share(self, start: int, end: int) -> float:
        if self.length:
            return self.length(self.text[start:end]) / self.max_tokens
        return (bisect_left(self.starts, end) - bisect_left(self.starts, start)) / self.max_tokens

    def fits(self, start: int, end: int) -> bool:
        return self.share(start, end) <= 1

    def block_before(self, offset: int) -> Block | None:
        index = bisect_left(self.block_starts, offset)
        return self.document.blocks[index - 1] if index else None

    def is_displaced(self, section: Section, start: int, end: int) -> bool:
        """Whether these are headings that a table or code left no room for, and `section` names."""
        if not section.named <= start < end <= section.body:
            return False
        following = self.block_before(section.body + 1)
        return bool(following and not following.is_prose)

    def pieces(self, parts: Sequence[Section]) -> Iterator[Piece]:
        """The stretches between boundaries. One that is too long comes as tokens, or characters."""
        tokens, costs = self.tokens, self._costs()
        firsts = [index for index, start in enumerate(self.starts) if not index or start in costs]
        for first, last in pairwise([*firsts, len(tokens)]):
            start, end = tokens[first][0], tokens[last - 1][1]
            section, share = section_at(parts, start), self.share(start, end)
            block = self.block_before(end)
            # Prose gives way so that its heading can stay with its first words.
            opens = section.start < start == section.body and block and block.is_prose
            is_whole = share <= 1 and not (opens and not self.fits(section.start, end))
            stretches = [(start, end, share, 0.0)] if is_whole else self._split(tokens[first:last])
            for start, end, share, cost in stretches:
                cost = costs.get(start, cost)
                if section.start < start <= section.body:
                    cost += cuts.AFTER_HEADING
                yield Piece(start, end, share, cost, start)

    def overlapping(self, pieces: list[Piece], section: Section, overlap: int) -> list[Piece]:
        """Each sentence reaches back over as many of those before it as leave it room."""
        firsts = [i for i, piece in enumerate(pieces) if piece.start in self.sentence_starts]
        ends = [pieces[index - 1].end for index in [*firsts[1:], len(pieces)]]
        for place, index in enumerate(firsts):
            for earlier in reversed(range(max(place - overlap, 0), place)):
                reach = pieces[firsts[earlier]].start
                block = self.block_before(reach + 1)
                if (
                    reach < section.body
                    or not (block and block.is_prose)
                    or self.share(reach, pieces[index - 1].end) > _MOST_OVERLAP
                    or not self.fits(reach, ends[place])
                    or not self.fits(reach, pieces[index].end)
                ):
                    break
                # A cut before the white space in front of the sentence is the same cut.
                for at in range(index - self._is_blank(pieces[index - 1]), index + 1):
                    pieces[at] = pieces[at]._replace(reach=reach)
        return pieces

    def _is_blank(self, piece: Piece) -> bool:
        return self.text[piece.start : piece.end].isspace()

    def _costs(self) -> dict[int, float]:
        """White space stays with the sentence before it, unless that would break the sentence."""
        costs = cuts.boundary_costs(self.document, self.fits)
        costs[len(self.text)] = cuts.AFTER_LEAD_IN
        sentence = 0
        for (start, end), (following, _) in pairwise([*self.tokens, (len(self.text), 0)]):
            sentence = start if start in self.sentence_starts else sentence
            is_blank = following in costs and self.text[start:end].isspace()
            if is_blank and not self.fits(sentence, end):
                costs[start] = costs[following] + _BEFORE_BLANK
        # Filler between blocks, such as `<br>`, may go to either side.
        edges = [*self.block_starts[1:], len(self.text)]
        for block, following in zip(self.document.blocks, edges, strict=True):
            if self.text[block.end : following].strip():
                index = bisect_left(self.starts, block.end)
                costs |= dict.fromkeys(self.starts[index : index + 1], costs[following])
        return costs

    def _split(self, tokens: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int, float, float]]:
        """The start, end, share and cost of each token, or of its characters if it is too long."""
        for start, end in tokens:
            is_gap = self.text[start - 1].isspace() or _AFTER_PAUSE.match(self.text, start)
            cost = cuts.IN_EDU if is_gap else cuts.IN_WORD
            if (share := self.share(start, end)) <= 1:
                yield start, end, share, cost
                continue
            for offset in range(start, end):
                if (share := self.share(offset, offset + 1)) > 1:
                    raise ValueError(
                        "max_tokens is too small: "
                        f"the character {self.text[offset]!r} alone exceeds it"
                    )
                yield offset, offset + 1, share, cost if offset == start else cuts.IN_TOKEN
