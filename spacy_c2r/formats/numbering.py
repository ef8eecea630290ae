"""The numbers by which rs4 and rsd files refer to a signal's words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import Self

from ..discourse import Tree
from ..discourse.offsets import trim
from ..discourse.scripts import WRAP
from .nesting import Extent
from .text import one_line


class Numbering:
    """rstWeb counts from 1 through the EDUs, and splits at each space and at nothing else."""

    def __init__(self, words: list[Extent]):
        self._words = words

    @classmethod
    def as_read(cls, tree: Tree) -> Self:
        words = []
        for edu, text in zip(tree.edus, tree.edu_texts, strict=True):
            start = edu.start
            for word in text.split(" "):
                words.append(trim(tree.text, start, start + len(word)))
                start += len(word) + 1
        return cls(words)

    @classmethod
    def as_written(cls, tree: Tree) -> Self:
        """The writers turn each run of tabs, spaces and line breaks into one space."""
        unwrapped = WRAP.sub(lambda match: "_" * len(match[0]), tree.text)
        spaced = re.sub(r"\s", lambda match: one_line(match[0]), unwrapped)
        word = re.compile("[^ ]+")
        return cls([m.span() for edu in tree.edus for m in word.finditer(spaced, *edu[:2])])

    def words(self, numbers: Iterable[int]) -> tuple[Extent, ...]:
        words = []
        for number in numbers:
            if not 1 <= number <= len(self._words):
                raise ValueError(f"names word {number}, and the text has {len(self._words)}")
            words.append(self._words[number - 1])
        return tuple((start, end) for start, end in dict.fromkeys(words) if start < end)

    def numbers(self, words: Iterable[Extent]) -> list[int]:
        """Those of the words that these ranges overlap."""
        numbers: list[int] = []
        for start, end in words:
            first = bisect_right(self._words, start, key=lambda word: word[1])
            last = bisect_left(self._words, end, key=lambda word: word[0])
            numbers += range(first + 1, last + 1)
        return list(dict.fromkeys(numbers))
