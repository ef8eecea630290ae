"""A document's EDUs as clauses: their words, their sentences and the nodes over them."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import chain
from math import exp, log
from operator import itemgetter

from ..discourse import Branch, Document
from ..discourse.scripts import CLUSTER, PAUSES, STOPS, UNSPACED
from . import cues
from .excerpts import Excerpt
from .quotations import Quotations
from .sentences import sentence_ranges
from .structure import heads

Extent = tuple[int, int]
# To `re`, the vowel signs of Hebrew, Arabic and India's scripts are no letters.
_SIGNS = "\u0300-\u036f\u0591-\u05bd\u0610-\u061a\u064b-\u065f\u0900-\u0963\u0971-\u0dff"
_LETTERS = rf"[^\W{UNSPACED}]"
WORD = re.compile(rf"{_LETTERS}+(?:[{_SIGNS}]{_LETTERS}*)*+(?:['’]t\b)?|{CLUSTER}")

_SETS_OFF = re.compile(rf"[{STOPS}{PAUSES}()\[\]（）—–]|--")
# English prose has about three times this share of `cues.ONLY_ENGLISH`.
_ENGLISH_SHARE, _LONG_SENTENCE = 0.05, 12
_QUALIFIERS = cues.REPORTING | cues.CONDITION


class Clauses:
    """What summaries and rows look up again and again. An extent is a range of EDUs."""

    def __init__(self, document: Document):
        self.document, self.text, self.edus = document, document.text, document.tree.edus
        self.branches = document.tree.branches
        self.texts = document.tree.edu_texts
        self.words: list[list[str]] = [
            WORD.findall(text.casefold().replace("’", "'")) for text in self.texts
        ]
        self.sentences = sentence_ranges(document)
        self.sentence_of = [extent for extent in self.sentences for _ in range(*extent)]

    @cached_property
    def branch_at(self) -> dict[Extent, Branch]:
        return {(branch.start, branch.end): branch for branch in self.branches}

    @cached_property
    def head(self) -> dict[Extent, int]:
        return heads(self.document.tree)

    @cached_property
    def unit_around(self) -> dict[Extent, Extent]:
        """The whole `same-unit` that a node is a piece of, within a sentence."""
        around: dict[Extent, Extent] = {}
        for branch in self.branches:
            extent = branch.start, branch.end
            if is_same_unit(branch) and self.in_one_sentence(*extent):
                around.update(dict.fromkeys(branch.parts, around.get(extent, extent)))
        return around

    @cached_property
    def quotations(self) -> Quotations:
        return Quotations(self.document)

    @cached_property
    def is_english(self) -> list[bool]:
        """For each EDU, whether the cues can be trusted to cover it. In doubt they are not."""
        every = list(chain.from_iterable(self.words))
        if sum(map(cues.ONLY_ENGLISH.__contains__, every)) < _ENGLISH_SHARE * len(every):
            return [False] * len(self.edus)
        flags = []
        for start, end in self.sentences:
            words = self.words_in(start, end)
            is_short = len(words) < _LONG_SENTENCE and all(map(str.isascii, words))
            flags += [is_short or not cues.COMMON.isdisjoint(words)] * (end - start)
        return flags

    def words_in(self, start: int, end: int) -> list[str]:
        return list(chain.from_iterable(self.words[start:end]))

    def index(self, offset: int) -> int:
        """The last EDU to start at or before a character, or else the first."""
        return max(bisect_right(self.edus, offset, key=itemgetter(0)) - 1, 0)

    def is_set_off(self, index: int) -> bool:
        """Whether punctuation parts an EDU from the one before it."""
        return bool(_SETS_OFF.search(self.texts[index - 1][-2:] + self.texts[index][0]))

    def is_qualifier(self, index: int) -> bool:
        """Whether an EDU's words may give the source or the condition of another clause."""
        return not _QUALIFIERS.isdisjoint(self.words[index])

    def in_one_sentence(self, start: int, end: int) -> bool:
        return end <= self.sentence_of[start][1]

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        return self.edus[start].start, self.edus[end - 1].end

    def excerpt(self, start: int, end: int) -> Excerpt:
        return self.characters(*self.offsets(start, end))

    def characters(self, start: int, end: int) -> Excerpt:
        return Excerpt(start, end, self.text[start:end])

    def main_words(self, extent: Extent) -> list[str]:
        """The words of a node's head, with the other pieces if it is part of a `same-unit`."""
        words, stack = [], [extent]
        while stack:
            extent = stack.pop()
            if (branch := self.branch_at.get(extent)) is None:
                words += self.words[extent[0]]
            elif is_same_unit(branch):
                stack += reversed(branch.parts)
            else:
                stack.append(branch.parts[branch.nuclearity.index("N")])
        return words


def is_same_unit(branch: Branch) -> bool:
    return branch.relation.casefold() in ("same-unit", "same_unit", "sameunit")


def satellite_and_nucleus(branch: Branch) -> tuple[Extent, Extent]:
    left, right = branch.parts
    return (left, right) if branch.nuclearity == "SN" else (right, left)


def log_odds(probability: float | None) -> float:
    """An annotated tree has no confidences, and counts as all but certain."""
    bounded = 0.99 if probability is None else min(max(probability, 0.01), 0.99)
    return log(bounded / (1 - bounded))


def probability(odds: float) -> float:
    """The inverse of `log_odds`, rounded as records are."""
    return round(1 / (1 + exp(-odds)), 3)
